"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Engine = Annotated[
    Literal["native", "pracmln"], Option(help="Ours, or pracmln after `mln setup-pracmln`.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Data = Annotated[str, Argument(help="A file of pairs, - for standard input, or a set: rte3-test.")]
ModelName = Annotated[
    str,
    Option(
        "--model",
        "-m",
        help="full, hybrid, hybrid-large, svm, baseline, relational, backoff or a path.",
    ),
]
Rules = Annotated[list[Path] | None, Option(help="A .mln file of formulas to add, untrained.")]
Facts = Annotated[list[Path] | None, Option(help="A table of your own entailments and antonyms.")]
Predicates = Annotated[list[Path] | None, Option(help="A Python file that defines predicates.")]
Encoder = Annotated[str | None, Option(help="For hybrid: an NLI model's name or folder.")]
Threshold = Annotated[float, Option(min=0, max=1, help="The least probability that entails.")]
CheckThreshold = Annotated[
    float | None,
    Option(min=0, max=1, help="The least probability that supports. Default: the model's own."),
]
Format = Annotated[str | None, Option(help="The input's format, if its extension does not say.")]
Encoding = Annotated[str, Option(help="The input's encoding.")]
Output = Annotated[Path, Option("--output", "-o", help="The file to write.")]
Html = Annotated[Path | None, Option(help="Also draw the result as this one HTML file.")]
Jobs = Annotated[int, Option(min=1, help="Processes that share the work.")]
Scheduler = Annotated[str | None, Option(help="The address of a Dask scheduler.")]
Column = Annotated[str | None, Option(help="This column's name, if it is not a usual one.")]
Labels = Annotated[str | None, Option(help="What labels mean: 0=entailment,1=not_entailment.")]
MaybeOutput = Annotated[Path | None, Option("--output", "-o", help="Write to this file.")]
Evidence = Annotated[Path | None, Option(help="Also write the evidence atoms to this .db file.")]
GraphPath = Annotated[Path | None, Option("--graph", help="A graph. Default: the shipped one.")]


def comma_list(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]

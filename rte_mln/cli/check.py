"""The command that checks an answer against its sources."""

import logging
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text
from typer import Argument, Option

import rte_mln
from rte_common.io.files import check_output
from rte_mln.cli import options
from rte_mln.cli.groups import Additions, with_groups
from rte_mln.cli.terminal import console, printable, report
from rte_mln.errors import Source

if TYPE_CHECKING:
    from rte_mln.prediction import Claim, Prediction

_log = logging.getLogger(__name__)
app = typer.Typer()
GATE_FAILED = 3
_COLOURS = {
    "supported": "green",
    "unsupported": "yellow",
    "contradicted": "red",
    "doubtful": "cyan",
}


class Failure(StrEnum):
    UNSUPPORTED = "unsupported"
    CONTRADICTED = "contradicted"
    MISCITED = "miscited"


@dataclass
class BestModel(Additions):
    model: options.ModelName = "hybrid"
    rules: options.Rules = None

    @property
    def files(self) -> list[Source | None]:
        return [*super().files, self.model, *(self.rules or ())]

    def load(self) -> "rte_mln.Model":
        return rte_mln.load(self.model, rules=self.rules, **self.keywords())


@app.command()
@with_groups
def check(
    answer: Annotated[str, Argument(help="The answer's file, or - for standard input.")],
    sources: Annotated[
        list[Path],
        Option("--source", "-s", help="Text, Markdown, HTML, JSON, .docx or PDF. Repeatable."),
    ],
    chosen: BestModel,
    question: Annotated[str, Option(help="What was asked, if the answer is a bare reply.")] = "",
    fail_on: Annotated[
        list[Failure] | None,
        Option(help="Exit with 3 if the answer is not supported, or if a claim is so. Repeatable."),
    ] = None,
    threshold: options.CheckThreshold = None,
    html: options.Html = None,
    as_json: options.Json = False,
) -> None:
    """Check each claim of an answer against its sources, and mark the words at fault."""
    check_output(html, [answer, *sources, *chosen.files])
    texts = {str(path): rte_mln.read_document(path, chosen.encoding) for path in sources}
    claimed = rte_mln.read_document(answer, chosen.encoding)
    prediction = chosen.load().check(claimed, texts, question=question, threshold=threshold)
    for warning in prediction.warnings:
        _log.warning("warning: %s", warning)
    if html:
        prediction.save_html(html)
    report(prediction.to_dict(), as_json, lambda _: show_review(prediction))
    labels = {prediction.label, *(claim.label for claim in prediction.claims)}
    failures = {
        Failure.UNSUPPORTED: not prediction.entails,
        Failure.CONTRADICTED: "contradiction" in labels,
        Failure.MISCITED: any(claim.miscited for claim in prediction.claims),
    }
    if any(failures[kind] for kind in fail_on or ()):
        raise typer.Exit(GATE_FAILED)


def show_review(prediction: "Prediction") -> None:
    from rte_mln.reports.segments import verdict

    screen, claims = console(), prediction.claims
    lines = [(one.start, _claim_lines(one)) for one in claims]
    lines += [
        (one.start, Text(f"- {printable(one.text)} (no claim)", "dim"))
        for one in prediction.skipped
        if any(map(str.isalpha, one.text))
    ]
    for _, text in sorted(lines, key=lambda line: line[0]):
        screen.print(text)
    supported, word = sum(claim.entails for claim in claims), verdict(prediction)[1]
    summary = (
        f"{supported} of {len(claims)} claims supported, probability {prediction.probability:.2f}"
    )
    if claims:
        screen.print(
            f"\n{word} ({summary}, model {prediction.model})", style=f"bold {_COLOURS[word]}"
        )
    else:
        screen.print("\nThe answer makes no claim.", style="bold")


def _claim_lines(claim: "Claim") -> Text:
    """Brackets mark the words at fault, so that a log shows them too."""
    from rte_mln.reports.segments import marked_pieces, place_of, verdict
    from rte_mln.reports.wording import causes

    sign, word = verdict(claim)
    text = Text.assemble((f"{sign} {claim.probability:.2f} ", _COLOURS[word]))
    for words, is_faulty in marked_pieces(claim):
        text.append(
            *(
                (f"[[{printable(words)}]]", "bold underline red")
                if is_faulty
                else (printable(words),)
            )
        )
    for cause in causes(claim):
        text.append(f"\n    {printable(cause)}")
    for quotation in claim.evidence:
        text.append(f"\n    {place_of(quotation)}: {printable(quotation.reading)}", "dim")
    return text

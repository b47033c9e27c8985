"""The command that checks an answer against its sources."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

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
_COLOURS = {"supported": "green", "unsupported": "yellow", "contradicted": "red"}
_REASONS_SHOWN = 3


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
        Literal["unsupported", "contradicted"] | None,
        Option(help="Exit with 3 if the answer is not supported, or if a claim is contradicted."),
    ] = None,
    threshold: options.Threshold = 0.5,
    html: options.Html = None,
    as_json: options.Json = False,
) -> None:
    """Check each claim of an answer against its sources, and mark the words at fault."""
    check_output(html, [answer, *sources, *chosen.files])
    texts = {str(path): rte_mln.read_document(path, chosen.encoding) for path in sources}
    claimed = rte_mln.read_document(answer, chosen.encoding)
    _warn_of_blank(texts)
    prediction = chosen.load().check(claimed, texts, question=question, threshold=threshold)
    if html:
        prediction.save_html(html)
    report(prediction.to_dict(), as_json, lambda _: show_review(prediction))
    labels = {prediction.label, *(claim.label for claim in prediction.claims)}
    if (fail_on == "unsupported" and labels != {"entailment"}) or (
        fail_on == "contradicted" and "contradiction" in labels
    ):
        raise typer.Exit(GATE_FAILED)


def _warn_of_blank(sources: dict[str, str]) -> None:
    """A page that a script fills in is saved with none of its words."""
    from rte_mln.text.units import read_units

    for name, text in sources.items():
        if not read_units(text):
            _log.warning("warning: %s: this source has no words outside its markup.", name)


def show_review(prediction: "Prediction") -> None:
    from rte_mln.reports.segments import verdict

    screen, claims = console(), prediction.claims
    lines = [(one.start, _claim_lines(one)) for one in claims]
    lines += [
        (one.start, Text(f"- {printable(one.text)} (no claim)", "dim"))
        for one in prediction.skipped
    ]
    for _, text in sorted(lines, key=lambda line: line[0]):
        screen.print(text)
    supported, word = sum(claim.entails for claim in claims), verdict(prediction)[1]
    summary = (
        f"{supported} of {len(claims)} claims supported, probability {prediction.probability:.2f}"
    )
    screen.print(f"\n{word} ({summary}, model {prediction.model})", style=f"bold {_COLOURS[word]}")
    if not claims:
        screen.print("The answer makes no claim.")
    elif supported == len(claims) and not prediction.entails:
        screen.print("No claim is rejected, but the doubts add up.")


def _claim_lines(claim: "Claim") -> Text:
    """Brackets mark the words at fault, so that a log shows them too."""
    from rte_mln.reports.segments import marked_pieces, verdict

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
    causes = [effect.reason for effect in claim.effects]
    if not claim.entails:
        against = [one.reason for one in claim.reasons if one.weight < 0 and one.formula]
        causes += against[:_REASONS_SHOWN]
    for cause in causes:
        text.append(f"\n    {printable(cause)}")
    for quotation in claim.evidence:
        text.append(f"\n    {quotation.source_name}: {printable(quotation.reading)}", "dim")
    return text

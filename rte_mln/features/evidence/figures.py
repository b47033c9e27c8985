"""Evidence on the numbers and times of the hypothesis."""

from collections.abc import Iterator

from rte_mln.features.evidence.aligned_pair import AlignedPair, Mention
from rte_mln.features.evidence.registry import Atoms, evidence
from rte_mln.features.semantics.figure_judging import CALCULATED, STATED, TIMED, Judgement
from rte_mln.features.semantics.figures.bounds import EXCLUDED, IMPLIED
from rte_mln.features.semantics.figures.quantities import Quantity
from rte_mln.features.semantics.figures.working_choice import chance_of


def figure_mention(pair: AlignedPair, judged: Judgement) -> Mention:
    tokens = judged.figure.tokens
    return pair.mention(f"N{tokens[0].index}", judged.counterpart, tokens, judged.working)


def figure_kind(judged: Judgement) -> str:
    return "number" if isinstance(judged.figure, Quantity) else "date"


def _unimplied(pair: AlignedPair) -> Iterator[tuple[Mention, Judgement]]:
    failing = (one for one in pair.figures if one.verdict != IMPLIED and not one.meets_rule)
    return ((figure_mention(pair, one), one) for one in failing)


@evidence("UnsupportedFigure", "wid", "pid", "figure")
def unsupported_figures(pair: AlignedPair) -> Atoms:
    """The text does not imply this number or date. Both are compared as intervals."""
    return ((wid, pair.pid, figure_kind(judged)) for wid, judged in _unimplied(pair))


@evidence("ConflictingFigure", "wid", "pid", "figure")
def conflicting_figures(pair: AlignedPair) -> Atoms:
    """The text gives a number of the same unit, or a date, that rules this one out."""
    for wid, judged in _unimplied(pair):
        if judged.verdict == EXCLUDED and (judged.chosen or not judged.is_in_doubt):
            yield wid, pair.pid, figure_kind(judged)


@evidence("FigureTie", "wid", real=True)
def figure_ties(pair: AlignedPair) -> Atoms:
    """How surely the text's figure is of the same thing, by the share of the claim's words with
    it and by the chance of the working."""
    return ((figure_mention(pair, one), one.tie**2 * one.sureness) for one in pair.figures)


@evidence("MisplacedFigure", "wid", "pid")
def misplaced_figures(pair: AlignedPair) -> Atoms:
    """The text has this value, but for another thing, time or part of a change."""
    return ((wid, pair.pid) for wid, judged in _unimplied(pair) if judged.is_misplaced)


@evidence("CalculatedFigure", "wid", "pid")
def calculated_figures(pair: AlignedPair) -> Atoms:
    """The number follows from others by arithmetic, which `{w.why}` shows."""
    for judged in pair.figures:
        if judged.verdict == IMPLIED and judged.method in (CALCULATED, TIMED):
            yield figure_mention(pair, judged), pair.pid


@evidence("FigureFollows", "wid", "pid", real=True)
def figures_that_follow(pair: AlignedPair) -> Atoms:
    """The chance that the claim asks for a working or a conversion that gives this number."""
    for judged in pair.figures:
        if judged.verdict == IMPLIED and judged.method != STATED and judged.choices:
            yield figure_mention(pair, judged), pair.pid, chance_of(IMPLIED, judged.choices)


@evidence("FigureFails", "wid", "pid", real=True)
def figures_that_fail(pair: AlignedPair) -> Atoms:
    """The chance that the claim asks for a figure or a working that gives another number."""
    for wid, judged in _unimplied(pair):
        if judged.choices:
            yield wid, pair.pid, chance_of(EXCLUDED, judged.choices)


@evidence("AbsentFigure", "wid", "pid", "figure")
def absent_figures(pair: AlignedPair) -> Atoms:
    """The evidence does not imply this number or date, and no source has it anywhere."""
    index = pair.setting.sources.index
    for wid, judged in _unimplied(pair):
        figure = judged.figure
        is_there = all(
            index.has(token.word) for token in figure.tokens if token.pos in ("NUM", "PROPN")
        )
        if isinstance(figure, Quantity):
            is_there = any(numeral.value == figure.value for numeral in index.numerals)
        if not (is_there or judged.is_misplaced):
            yield wid, pair.pid, figure_kind(judged)


@evidence("WithinLimit", "wid", "pid")
def within_limit(pair: AlignedPair) -> Atoms:
    """The text sets a limit or a condition, `{w.text}`, and this one value meets it."""
    return (
        (figure_mention(pair, one), pair.pid)
        for one in pair.figures
        if one.meets_rule and one.verdict != IMPLIED
    )


@evidence("BeyondLimit", "wid", "pid")
def beyond_limit(pair: AlignedPair) -> Atoms:
    """The text sets a limit or a condition, `{w.text}`, and this one value does not meet it."""
    return ((wid, pair.pid) for wid, judged in _unimplied(pair) if judged.meets_rule is False)

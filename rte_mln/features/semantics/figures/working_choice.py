"""Which working a claim asks for, by a learned model that never sees the claim's value.

The value is compared only afterwards, so no working is chosen because it happens to fit.
"""

import json
import lzma
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from scipy.special import softmax

from mln_models import FOLDER
from rte_mln.features.semantics.figures.arithmetic import (
    ELAPSED,
    PERCENT_GAP,
    SAME,
    Working,
    quantity_of,
)
from rte_mln.features.semantics.figures.bounds import EXCLUDED, IMPLIED, OPEN, compare
from rte_mln.features.semantics.figures.meaning import Meaning
from rte_mln.features.semantics.figures.measures import PERCENT
from rte_mln.features.semantics.figures.working_cues import Cues, Wording, asking_cue
from rte_mln.text.passage import Token

SHIPPED_WORKINGS = FOLDER / "workings.json.xz"
# A word with this weight for an operation asks for it, as "altogether" asks for a sum.
_ASKS = 0.3
_LOOSELY = Fraction(1, 30)


class Choice(NamedTuple):
    # None stands for all that no working gives.
    working: Working | None
    cues: Sequence[Cues]
    # What its result says of the claim's figure.
    verdict: str
    chance: float


@cache
def shipped_weights() -> Mapping[str, Mapping[str, float]]:
    """By prefix, and then by cue."""
    return dict(json.loads(lzma.decompress(SHIPPED_WORKINGS.read_bytes())))


def asks_for(word: Token, working: Working) -> bool:
    return shipped_weights().get(working.operation, {}).get(asking_cue(word), 0) >= _ASKS


def _verdict(working: Working | None, claim: Meaning, wording: Wording) -> str:
    if working is None or wording.is_of_another_thing(working):
        return OPEN
    if working.operation == SAME:
        return compare(working.grounds[0], claim)
    asked, result = quantity_of(claim), working.result
    if result.implies(asked):
        return IMPLIED
    slack = _slack(working)
    around = result._replace(value=result.value - slack, top=result.value + slack, bound="range")
    is_excluded = (around if slack else result).excludes(asked)
    return EXCLUDED if is_excluded and not _is_loosely_in_points(working, claim) else OPEN


def _slack(working: Working) -> Fraction:
    """How far from the result a claim may lie without being surely wrong."""
    value, unit = working.result.bare
    if working.operation == ELAPSED and unit != "minute":
        # Someone may count both the first day and the last, and months differ in length.
        return max(Fraction(1), value * _LOOSELY)
    is_rounded = value.denominator > 1 and not working.result.bound
    return abs(value) * _LOOSELY if is_rounded else Fraction(0)


def _is_loosely_in_points(working: Working, claim: Meaning) -> bool:
    """From 3% to 5% is often called "up 2%"."""
    if working.operation != PERCENT_GAP or quantity_of(working.grounds[0]).unit != PERCENT:
        return False
    return working.values[0] - working.values[1] == quantity_of(claim).value


def choices(claim: Meaning, workings: Sequence[Working], wording: Wording) -> list[Choice]:
    """The likeliest first."""
    weights = shipped_weights()

    @cache
    def weight(group: Cues) -> float:
        own = weights.get(group[0], {})
        return sum(own.get(cue, 0) for cue in group[1])

    options = [None, *workings]
    cues = list(map(wording.cues, options))
    chances = softmax([sum(map(weight, groups)) for groups in cues]).tolist()
    found = (
        Choice(working, groups, _verdict(working, claim, wording), chance)
        for working, groups, chance in zip(options, cues, chances, strict=True)
    )
    return sorted(found, key=lambda one: -one.chance)


def chance_of(verdict: str, found: Sequence[Choice]) -> float:
    return sum(one.chance for one in found if one.verdict == verdict)

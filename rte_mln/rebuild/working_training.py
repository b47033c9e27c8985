"""Learn which working a claim asks for, from claims that are only labelled true or false.

A true claim asks for some working that gives its figure, and a false one for none of those.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from rte_common.io.batching import batches
from rte_mln.errors import progress
from rte_mln.features.semantics.figure_judging import Judgement
from rte_mln.features.semantics.figures.bounds import IMPLIED, is_bounded
from rte_mln.features.semantics.figures.working_choice import Choice
from rte_mln.pipeline.stages import Pipeline
from rte_mln.rebuild.detector_data import Example

# These were chosen by cross-validation.
_PENALTY, _FEWEST_USES = 5.0, 3
# What "no working" counts for as an account of a true claim. A working may fit it by chance.
_UNEXPLAINED = 0.05
_STEPS, _BATCH, _LEAST_WEIGHT = 150, 200, 0.005


class Lesson(NamedTuple):
    choices: Sequence[Choice]
    is_true: bool


def lessons_in(pipeline: Pipeline, claims: Sequence[Example]) -> Iterator[Lesson]:
    for batch in batches(progress(claims, "Examining", unit=" claims"), lambda _: 1, _BATCH):
        aligned = pipeline.align([one.retrieved for one in batch if one.retrieved])
        for claim, pair in zip(batch, aligned, strict=True):
            yield from lessons_of(claim, pair.figures)


def lessons_of(claim: Example, figures: Sequence[Judgement]) -> list[Lesson]:
    """A false claim teaches only where one figure surely holds its fault."""
    # Too many workings fit a bound by chance.
    asked = [one for one in figures if one.choices and not is_bounded(one.figure)]
    if claim.is_faulty and claim.marks and claim.retrieved:
        marked = {start - len(claim.retrieved.setting.topic) for start, _ in claim.marks}
        asked = [one for one in asked if any(t.offset in marked for t in one.figure.tokens)]
    if claim.is_faulty and len(asked) > 1:
        return []
    return [Lesson(one.choices, not claim.is_faulty) for one in asked]


def _ones(rows: Iterable[Sequence[int]], width: int) -> Any:
    columns, starts = list[int](), [0]
    for row in rows:
        columns += row
        starts.append(len(columns))
    return csr_matrix((np.ones(len(columns)), columns, starts), (len(starts) - 1, width))


def _account(choice: Choice, is_true: bool) -> float:
    """How well this choice would account for the label."""
    if choice.working is None:
        return _UNEXPLAINED if is_true else 1
    return float((choice.verdict == IMPLIED) == is_true)


def fit_workings(lessons: Sequence[Lesson]) -> dict[str, dict[str, float]]:
    """The weights, by prefix and then by cue."""
    options = [choice for lesson in lessons for choice in lesson.choices]
    groups = {group: n for n, group in enumerate({g: 0 for one in options for g in one.cues})}
    uses = Counter(cue for lesson in lessons for cue in _cues_of(lesson))
    cues = {cue: n for n, cue in enumerate(sorted(c for c in uses if uses[c] >= _FEWEST_USES))}
    of_options = _ones(([groups[group] for group in one.cues] for one in options), len(groups))
    of_groups = _ones(
        ([cues[prefix, cue] for cue in own if (prefix, cue) in cues] for prefix, own in groups),
        len(cues),
    )
    sizes = [len(lesson.choices) for lesson in lessons]
    starts = np.cumsum([0, *sizes[:-1]])
    accounts = np.array([_account(one, own.is_true) for own in lessons for one in own.choices])

    def loss(weights: Any) -> tuple[float, Any]:
        scores = of_options @ (of_groups @ weights)
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        total, fitting = (np.add.reduceat(one, starts) for one in (odds, odds * accounts))
        slopes = odds / np.repeat(total, sizes) - odds * accounts / np.repeat(fitting, sizes)
        value = np.log(total / fitting).sum() + _PENALTY * weights @ weights / 2
        return value, of_groups.T @ (of_options.T @ slopes) + _PENALTY * weights

    found = minimize(
        loss, np.zeros(len(cues)), method="L-BFGS-B", jac=True, options={"maxiter": _STEPS}
    )
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    for (prefix, cue), weight in zip(cues, found.x.tolist(), strict=True):
        if abs(weight) >= _LEAST_WEIGHT:
            weights[prefix][cue] = round(weight, 3)
    return weights


def _cues_of(lesson: Lesson) -> set[tuple[str, str]]:
    groups = {group for choice in lesson.choices for group in choice.cues}
    return {(prefix, cue) for prefix, cues in groups for cue in cues}

"""Scores of a model's answers, with intervals and a paired test."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from scipy.stats import binomtest

from rte_common.io.tables import column_key
from rte_mln import __version__
from rte_mln.pairs import CONTRADICTION, ENTAILMENT, NEUTRAL, NOT_ENTAILMENT, Pair
from rte_mln.prediction import Prediction

CALIBRATION_BINS = 10
_TASK_COLUMNS = ("task", "phenomenon", "heuristic", "genre")


@dataclass(frozen=True)
class Outcome:
    pair: Pair
    prediction: Prediction

    @property
    def correct(self) -> bool:
        return self.prediction.entails == (self.pair.label == ENTAILMENT)

    @property
    def task(self) -> str:
        row = {column_key(name): value for name, value in self.pair.row.items()}
        return next((str(row[name]) for name in _TASK_COLUMNS if row.get(name)), "")


def accuracy(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Two-way accuracy, with Wilson's 95% interval."""
    correct = sum(outcome.correct for outcome in outcomes)
    low, high = binomtest(correct, len(outcomes)).proportion_ci(method="wilson")
    return {
        "accuracy": correct / len(outcomes),
        "pairs": len(outcomes),
        "interval": [float(low), float(high)],
    }


def by_task(outcomes: Sequence[Outcome]) -> dict[str, dict[str, Any]]:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.task].append(outcome)
    return {task or "none": accuracy(groups[task]) for task in sorted(groups) if any(groups)}


def confusion(outcomes: Sequence[Outcome]) -> dict[str, dict[str, int]]:
    """Counts by gold label, then by answer. Three-way only where both the data and model are."""
    cells = Counter((str(one.pair.label), one.prediction.label) for one in outcomes)
    is_two_way = (
        any(NOT_ENTAILMENT in cell for cell in cells)
        or NEUTRAL not in outcomes[0].prediction.probabilities
    )
    labels = [ENTAILMENT, NOT_ENTAILMENT] if is_two_way else [ENTAILMENT, NEUTRAL, CONTRADICTION]
    table = {gold: dict.fromkeys(labels, 0) for gold in labels}
    for cell, count in cells.items():
        gold, answer = (label if label in labels else NOT_ENTAILMENT for label in cell)
        table[gold][answer] += count
    return table


def calibration(outcomes: Sequence[Outcome]) -> list[dict[str, float]]:
    """In bins of equal width, the mean probability of entailment and the share that entails."""
    bins = defaultdict(list)
    for outcome in outcomes:
        number = min(int(outcome.prediction.probability * CALIBRATION_BINS), CALIBRATION_BINS - 1)
        bins[number].append(outcome)
    return [
        {
            "probability": fmean(one.prediction.probability for one in members),
            "observed": fmean(one.pair.label == ENTAILMENT for one in members),
            "pairs": len(members),
        }
        for _, members in sorted(bins.items())
    ]


def calibration_error(bins: Sequence[dict[str, float]]) -> float:
    gaps = [abs(row["probability"] - row["observed"]) for row in bins]
    return fmean(gaps, [row["pairs"] for row in bins])


def mcnemar(first: Sequence[bool], second: Sequence[bool]) -> float:
    """The exact two-sided p-value that two systems, scored on the same pairs, are as good."""
    wins = [one for one, other in zip(first, second, strict=True) if one != other]
    return float(binomtest(sum(wins), len(wins)).pvalue) if wins else 1.0


def signature(**settings: object) -> str:
    return "|".join(f"{key}:{value}" for key, value in {**settings, "version": __version__}.items())

"""Adapt a trained model to some dozens of the user's own labels."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Context
from functools import partial
from typing import Any

import numpy as np

from rte_mln.errors import BadInputError, Source, progress
from rte_mln.mln.grounding.arrays import Bools, Floats
from rte_mln.model.adapting import FOLDS, are_faithful, folds_of, held_out, probabilities, roc_auc
from rte_mln.model.loading import load
from rte_mln.model.model import Model, markov
from rte_mln.model.teaching import examples_of
from rte_mln.pairs import Pair, with_gold_labels
from rte_mln.pipeline.batches import in_batches
from rte_mln.readers import Data, all_pairs

_log = logging.getLogger(__name__)
# How far the weights may move, as shares of their priors' deviations. At 0 only the bias does.
_FREEDOMS = (0.0, 0.05, 0.2)
# A freer fit must lower the loss by this many standard errors.
_CLEARLY = 1.0
_SUREST = 1e-4
_BATCH = 8


@dataclass(frozen=True)
class Calibration:
    """The adapted `model`, and what cross-validation found before and after."""

    model: Model
    _report: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        """The object that `calibrate --json` prints."""
        return dict(self._report)


def _losses(faithful: Bools, chances: Floats) -> Floats:
    return np.asarray(-np.log(np.clip(np.where(faithful, chances, 1 - chances), _SUREST, 1)))


def _is_better(faithful: Bools, new: Floats, old: Floats) -> bool:
    gains = _losses(faithful, old) - _losses(faithful, new)
    return bool(gains.mean() > _CLEARLY * gains.std(ddof=1) / np.sqrt(len(gains)))


def threshold_for(faithful_chances: Floats, false_alarms: float) -> float:
    """That below which a new faithful answer falls at this rate, as far as these can tell."""
    exact = np.quantile(faithful_chances, false_alarms, method="weibull")
    # Rounded up, it could reach 1 and reject everything.
    return float(Context(prec=4, rounding=ROUND_FLOOR).create_decimal(repr(float(exact))))


def _scores(faithful: Bools, chances: Floats, thresholds: Floats | float) -> dict[str, float]:
    rejected = chances < thresholds
    return {
        "roc_auc": roc_auc(faithful, chances),
        "caught": float(rejected[~faithful].mean()),
        "false_alarms": float(rejected[faithful].mean()),
    }


def _examine(model: Model, pairs: Sequence[Pair], jobs: int) -> list[Any]:
    work = partial(examples_of, model._checker(None))
    return list(in_batches(work, progress(pairs, "Examining", unit=" rows"), _BATCH, jobs))


def calibrate(
    data: Data, model: Model | Source = "hybrid", *, false_alarms: float = 0.2, jobs: int = 1
) -> Calibration:
    """Move a model's weights as far as labelled answers warrant, and choose its threshold.

    Args:
        data: Labelled answers or claims: a file, or `Pair`s. Each class needs five.
        model: A `Model`, or the name or path of one.
        false_alarms: The share of faithful answers that `check` may reject.
        jobs: The number of processes.

    Returns:
        A report with the adapted `model`, and `to_dict()`.

    Example:
        >>> calibrate("datasets/samples/pairs.csv", "full").to_dict()["rows"]
        12
    """
    if not 0 < false_alarms < 1:
        raise BadInputError(f"`false_alarms=` is a share between 0 and 1, not {false_alarms}.")
    model = model if isinstance(model, Model) else load(model)
    start = markov(model._classifier, "weights to calibrate")
    if model.aligned_only:
        raise BadInputError("this model decides aligned pairs alone. Choose `model='hybrid'`.")
    pairs = with_gold_labels(all_pairs(data))
    examined = _examine(model, pairs, jobs)
    answers = list(filter(None, examined))
    if unclaiming := len(pairs) - len(answers):
        _log.warning("%d rows make no claim, and are left out.", unclaiming)
    faithful = are_faithful(answers)
    if min(faithful.sum(), len(answers) - faithful.sum()) < FOLDS:
        raise BadInputError(
            f"calibrating needs {FOLDS} faithful rows and {FOLDS} faulty ones, "
            f"and {faithful.sum()} "
            f"of these {len(answers)} are faithful. Label some more."
        )
    folds = folds_of([pair for pair, claims in zip(pairs, examined, strict=True) if claims])
    best = before = probabilities(start, answers)
    chosen = None
    for freedom in _FREEDOMS:
        chances = held_out(partial(start.fit, freedom=freedom), answers, folds)
        ranks_as_well = not freedom or roc_auc(faithful, chances) > roc_auc(faithful, before)
        if ranks_as_well and _is_better(faithful, chances, best):
            best, chosen = chances, freedom
    claims = [claim for own in answers for claim in own]
    classifier = start if chosen is None else start.fit(claims, chosen)
    threshold = threshold_for(best[faithful], false_alarms)
    # Each fold is scored at the threshold that the others would have chosen.
    others = (best[faithful & (folds != fold)] for fold in folds)
    thresholds = np.array(
        [threshold_for(one, false_alarms) if len(one) else threshold for one in others]
    )
    old, new = _scores(faithful, before, model.threshold), _scores(faithful, best, thresholds)
    # The rate is a ceiling. False alarms that catch nothing more are no gain.
    if (
        old["false_alarms"] <= min(false_alarms, new["false_alarms"])
        and old["caught"] >= new["caught"]
    ):
        classifier, threshold, chosen, new = start, model.threshold, None, old
    if faithful.sum() < (needed := math.ceil(1 / false_alarms) - 1):
        _log.warning("warning: a rate as low as that takes %d faithful rows to measure.", needed)
    report = {
        "rows": len(answers),
        "before": old,
        "after": new,
        "threshold": threshold,
        "moved": {None: "nothing", 0.0: "bias"}.get(chosen, "weights"),
    }
    contents = replace(model._contents, classifier=classifier, threshold=threshold)
    return Calibration(Model(contents), report)

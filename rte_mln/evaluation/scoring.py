"""Score a trained model on labelled pairs, or an untrained one by cross-validation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from rte_common.io.progress import progress
from rte_mln.errors import BadInputError, Source
from rte_mln.evaluation import detection, metrics
from rte_mln.evaluation.metrics import Outcome
from rte_mln.model.loading import load
from rte_mln.model.model import Model
from rte_mln.pairs import ENTAILMENT, Pair, with_gold_labels
from rte_mln.readers import Data, all_pairs
from rte_mln.reports.pages import Picture


@dataclass(frozen=True)
class Evaluation(Picture):
    """A model's answers on labelled pairs. Each outcome has a `pair` and a `prediction`."""

    model: str
    data: str
    outcomes: Sequence[Outcome] = field(repr=False)
    _aligned_only: bool = field(repr=False)
    _settings: Mapping[str, object] = field(repr=False)
    _unlabelled: int = field(default=0, repr=False)
    _template = "evaluation.html"

    def _scored(self) -> list[Outcome]:
        return [one for one in self.outcomes if one.prediction.aligned or not self._aligned_only]

    @property
    def errors(self) -> list[Outcome]:
        """The wrong answers, the most confident first."""
        wrong = (outcome for outcome in self._scored() if not outcome.correct)
        threshold = float(str(self._settings.get("threshold", 0.5)))

        def confidence(outcome: Outcome) -> float:
            """The distance from the threshold, as a share of the room on that side."""
            gap = outcome.prediction.probability - threshold
            return abs(gap) / ((1 - threshold if gap > 0 else threshold) or 1)

        return sorted(wrong, key=lambda outcome: -confidence(outcome))

    def to_dict(self) -> dict[str, Any]:
        """The object that `evaluate --json` prints."""
        if not (scored := self._scored()):
            raise BadInputError(
                f"{self.model} is scored on aligned pairs, and none aligns. Use backoff."
            )
        subset = "aligned" if self._aligned_only else "all"
        confusion, bins = metrics.confusion(scored), metrics.calibration(scored)
        three_way = sum(row[label] for label, row in confusion.items()) / len(scored)
        return {
            **metrics.accuracy(scored),
            **({"three_way_accuracy": three_way} if len(confusion) == 3 else {}),
            **detection.ranking(scored),
            **detection.marking(scored),
            "subset": subset,
            "aligned": sum(one.prediction.aligned for one in self.outcomes) / len(self.outcomes),
            "unlabelled": self._unlabelled,
            "calibration_error": metrics.calibration_error(bins),
            "calibration": bins,
            "confusion": confusion,
            "tasks": metrics.by_task(scored),
            "signature": metrics.signature(
                data=self.data,
                subset=subset,
                model=self.model,
                **self._settings,
                metric="two-way accuracy",
            ),
        }


def _outcomes(model: Model, pairs: Sequence[Pair], threshold: float, jobs: int) -> list[Outcome]:
    counted = progress(pairs, f"Scoring {model.name}", unit=" pairs")
    return list(map(Outcome, pairs, model.predict_many(counted, threshold=threshold, jobs=jobs)))


def evaluate(
    model: Model | Source, data: Data, *, threshold: float = 0.5, name: str = "", jobs: int = 1
) -> Evaluation:
    """Score a model on a file, a named set or pairs.

    Args:
        model: A `Model`, or the name or path of one.
        data: Labelled pairs: a file, a named set such as "rte3-test", or `Pair`s.
        threshold: The least probability that counts as entailment.
        name: What the report calls the data.
        jobs: The number of processes.

    Returns:
        A report with `outcomes`, `errors`, `to_dict()` and `save_html(path)`.

    Example:
        >>> evaluate("full", [("Rain fell.", "Rain fell.", True)]).to_dict()["accuracy"]
        1.0
    """
    model = model if isinstance(model, Model) else load(model)
    name = name or (Path(data).name if isinstance(data, str | PathLike) else "pairs")
    pairs = all_pairs(data)
    labelled = with_gold_labels(pairs, name)
    settings = {**model._signature(), "threshold": threshold}
    outcomes = _outcomes(model, labelled, threshold, jobs)
    unlabelled = len(pairs) - len(labelled)
    return Evaluation(model.name, name, outcomes, model.aligned_only, settings, unlabelled)


def cross_validate(
    train: Callable[[list[Pair]], Model], pairs: list[Pair], folds: int, name: str, jobs: int = 1
) -> Evaluation:
    """Each labelled pair is answered by a model that learned from the other folds."""
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

    entails = [pair.label == ENTAILMENT for pair in pairs]
    if (fewest := min(sum(entails), len(pairs) - sum(entails))) < folds:
        problem = f"{folds} folds need {folds} pairs of both classes, and one has {fewest}."
        raise BadInputError(f"{problem} Add pairs, or lower `folds=`.", name)
    answers: dict[int, Outcome] = {}
    # Rows of one group share a source, and so stay in one fold.
    groups = [str(pair.row.get("group") or f"\0{n}") for n, pair in enumerate(pairs)]
    splitter = StratifiedGroupKFold if folds <= len(set(groups)) < len(pairs) else StratifiedKFold
    grouped = [groups] if splitter is StratifiedGroupKFold else []
    for seen, held in splitter(folds, shuffle=True, random_state=0).split(
        entails, entails, *grouped
    ):
        model = train([pairs[n] for n in seen])
        outcomes = _outcomes(model, [pairs[n] for n in held], 0.5, jobs)
        answers.update(zip(held, outcomes, strict=True))
    uses = {key: value for key, value in model._signature().items() if key != "checksum"}
    in_order = [answers[n] for n in range(len(pairs))]
    return Evaluation(model.name, name, in_order, model.aligned_only, {**uses, "folds": folds})

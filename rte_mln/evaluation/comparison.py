"""Train several models on the same data, and score them beside the SVM and the paper's tables."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from mln_models import NAMES, WITHOUT_ENCODER
from rte_mln.errors import BadInputError, Source
from rte_mln.evaluation.metrics import accuracy, mcnemar, signature
from rte_mln.evaluation.scoring import Evaluation, cross_validate, evaluate
from rte_mln.model.loading import load, unknown_model
from rte_mln.model.model import Model
from rte_mln.model.training import train
from rte_mln.pairs import Pair, with_gold_labels
from rte_mln.readers import read_pairs
from rte_mln.reports.pages import Picture

_log = logging.getLogger(__name__)
CHALLENGES = ("rte1", "rte2", "rte3")
# Sports has no dev set, and ANT's is the nearest in kind.
_SPLITS = {
    **{name: (f"{name}-dev", f"{name}-test") for name in (*CHALLENGES, "ant", "levy-holt")},
    "sports": ("ant-dev", "sports"),
}
PAPER = {
    "all": {
        "svm": (0.49, 0.53, 0.57),
        "baseline": (0.56, 0.54, 0.51),
        "backoff": (0.57, 0.49, 0.55),
        "best entry": (0.70, 0.75, 0.80),
        "mean entry": (0.55, 0.59, 0.61),
    },
    "aligned": {"svm": (0.50, 0.51, 0.56), "relational": (0.57, 0.55, 0.78)},
}


def paper_accuracy(model: str, dataset: str, subset_name: str) -> float | None:
    return dict(zip(CHALLENGES, PAPER[subset_name].get(model, ()), strict=False)).get(dataset)


@dataclass(frozen=True)
class Comparison(Picture):
    """An evaluation for each data set and model."""

    evaluations: Sequence[Evaluation]
    _rows: Sequence[dict[str, Any]] = field(repr=False)
    _signature: str = field(repr=False)
    _template = "comparison.html"

    def to_dict(self) -> dict[str, Any]:
        """The object that `compare --json` prints."""
        return {"results": list(self._rows), "signature": self._signature}


def compare(
    models: Sequence[Source] = WITHOUT_ENCODER,
    datasets: Sequence[Source] = CHALLENGES,
    *,
    folds: int = 5,
    read: Callable[[Source], Iterable[Pair]] = read_pairs,
    graph: Source | None = None,
    encoder: Source | None = None,
    jobs: int = 1,
) -> Comparison:
    """Score several models on the same data, and test each against the SVM.

    Args:
        models: Names and rule files, which are trained here, or paths of trained models.
        datasets: A challenge, such as "rte1", is learned from its dev set and scored on its test
            set. Any other data is cross-validated.
        folds: The number of folds for that.
        read: The function that reads your files.
        graph: An entailment graph in place of the shipped one.
        encoder: An NLI model's name or folder, for "hybrid".
        jobs: The number of processes.

    Returns:
        A report with `evaluations`, `to_dict()` and `save_html(path)`.

    Example:
        >>> len(compare(["svm"], ["datasets/samples/pairs.csv"], folds=2).evaluations)
        1
    """
    models, datasets = ([x] if isinstance(x, str | PathLike) else x for x in (models, datasets))
    if not all(isinstance(one, str | PathLike) for one in (*models, *datasets)):
        raise BadInputError("compare takes its models and its data by name or by path.")
    names = list(dict.fromkeys(map(str, models)))
    if not (names and datasets):
        raise BadInputError("name at least one model and one data set.")
    for name in names:
        if name not in NAMES and not Path(name).exists():
            raise unknown_model(name, "the path of a rule file or a trained model")
    own = {str(data): list(read(data)) for data in datasets if data not in _SPLITS}

    def learn(name: str, pairs: list[Pair]) -> Model:
        chosen = encoder if name == "hybrid" else None
        if name in NAMES or name.endswith(".mln"):
            return train(pairs, name, graph=graph, encoder=chosen, jobs=jobs)
        return load(name, graph=graph)

    def score(name: str, data: str) -> Evaluation:
        _log.info("%s on %s", name, data)
        if data in own:
            scored = cross_validate(partial(learn, name), own[data], folds, data, jobs)
        else:
            dev, test = _SPLITS[data]
            scored = evaluate(learn(name, list(read_pairs(dev))), test, name=data, jobs=jobs)
        return replace(scored, model=name)

    own = {data: with_gold_labels(pairs, data) for data, pairs in own.items()}
    evaluations, rows = [], list[dict[str, Any]]()
    for data in map(str, datasets):
        svm = score("svm", data)
        for name in names:
            evaluations.append(svm if name == "svm" else score(name, data))
            rows += _rows(evaluations[-1], svm)
    learned = ({"train": "dev"} if len(own) < len(datasets) else {}) | (
        {"folds": str(folds)} if own else {}
    )
    method = {"metric": "two-way accuracy", "interval": "Wilson 95%", "test": "exact McNemar"}
    return Comparison(evaluations, rows, signature(**learned, **method))


def _rows(ours: Evaluation, svm: Evaluation) -> Iterator[dict[str, Any]]:
    both = list(zip(ours.outcomes, svm.outcomes, strict=True))
    for subset in ["aligned"] if ours._aligned_only else ["all", "aligned"]:
        if kept := [pair for pair in both if subset == "all" or pair[0].prediction.aligned]:
            p = mcnemar([one.correct for one, _ in kept], [other.correct for _, other in kept])
            yield {
                "model": ours.model,
                "dataset": ours.data,
                "subset": subset,
                **accuracy([one for one, _ in kept]),
                "p_against_svm": None if ours is svm else p,
                "paper": paper_accuracy(ours.model, ours.data, subset),
            }

"""A shipped model on the test sets: `python benchmarks/accuracy.py DATA MODEL [MOST [SET...]]`.

MOST is how many pairs to draw from each set, or 0 for all.
"""

import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import experiments as ex
import numpy as np
from sklearn.metrics import balanced_accuracy_score, f1_score, roc_auc_score

from rte_mln.evaluation.detection import marking
from rte_mln.evaluation.metrics import Outcome


def balanced_accuracy(gold: np.ndarray, chances: np.ndarray) -> float:
    return 100 * balanced_accuracy_score(gold, chances >= 0.5)


def show_row(title: str, names: tuple[str, ...], scored: dict, measure, digits: int = 1) -> None:
    values = {name: measure(*scored[name]) for name in names if name in scored}
    cells = ", ".join(f"{name} {value:.{digits}f}" for name, value in values.items())
    if values:
        print(f"{title}: {cells}; mean {fmean(values.values()):.{digits}f}", flush=True)


def show_proofs(title: str, gold: Sequence[bool], found: list[ex.Result]) -> None:
    right = [
        entails == (name == "ProvedBy")
        for entails, (_, claims) in zip(gold, found, strict=True)
        for name in ("ProvedBy", "RefutedBy")
        if any(claim.atoms[name] for claim in claims)
    ]
    print(f"{title}: proofs on {len(right)} of {len(gold)} pairs, right on {sum(right)}")


def show_ragtruth(scored: dict, threshold: float) -> None:
    """The F1 of the faulty answers, at the threshold of `check`."""
    parts = {name: scored[name] for name in ex.RAGTRUTH if name in scored}
    if parts:
        parts["all"] = tuple(map(np.concatenate, zip(*parts.values(), strict=True)))
    for name, (gold, chances) in parts.items():
        f1, area = f1_score(~gold, chances < threshold), roc_auc_score(gold, chances)
        print(f"RAGTruth, {name}: F1 {100 * f1:.1f}, AUC {area:.3f}, faulty {np.mean(~gold):.0%}")


def main() -> None:
    data, model, scores = Path(sys.argv[1]), sys.argv[2], defaultdict(dict)
    predicting, checking = ex.pipeline_of(model), ex.pipeline_of(model, as_check=True)
    most = int((sys.argv[3:] or [0])[0])
    for name in sys.argv[4:] or (*ex.RTE, *ex.LOGIC, "prose", *ex.CLAIMS, *ex.RAGTRUTH):
        pairs = ex.labelled(data, name, most=most)
        found = list(ex.results(checking if name in ex.RAGTRUTH else predicting, pairs))
        for part, chances in ex.chances(model, found).items():
            scores[part][name] = ex.gold(pairs), chances
        if name == "prose":
            show_proofs(name, ex.gold(pairs), found)
        if name.startswith(("cliff", "ragtruth")):
            outcomes = [Outcome(pair, one) for pair, (one, _) in zip(pairs, found, strict=True)]
            print(f"marks on {name}: {marking(outcomes)['span_f1_in_rejected']:.3f}")
    show_ragtruth(scores[model], checking.threshold)
    for part, scored in scores.items():
        for names in (ex.RTE, ex.LOGIC, ("prose",)):
            show_row(f"{part}, accuracy", names, scored, ex.accuracy)
        show_row(f"{part}, AUC", ex.CLAIMS, scored, roc_auc_score, 3)
        show_row(f"{part}, balanced accuracy", ex.CLAIMS, scored, balanced_accuracy)


if __name__ == "__main__":
    main()

"""Score a classifier on labelled answers that it did not learn from."""

import random
from collections.abc import Callable, Sequence
from itertools import compress, islice
from typing import TypeAlias

import numpy as np

from rte_mln.classifiers.examples import Example
from rte_mln.classifiers.markov import MarkovClassifier
from rte_mln.mln.grounding.arrays import Bools, Floats, Ints
from rte_mln.pairs import ENTAILMENT, Pair

# The claims of each answer. None is empty.
Answers: TypeAlias = Sequence[Sequence[Example]]
FOLDS = 5


def are_faithful(answers: Answers) -> Bools:
    return np.array([bool(claims[-1].all_entailed) for claims in answers])


def probabilities(classifier: MarkovClassifier, answers: Answers) -> Floats:
    decisions = iter(classifier.decide([claim.findings for claims in answers for claim in claims]))
    return np.array(
        [
            min(one.probabilities[ENTAILMENT] for one in islice(decisions, len(own)))
            for own in answers
        ]
    )


def folds_of(pairs: Sequence[Pair]) -> Ints:
    """Answers that share their sources stay in one fold, unless there are too few sources."""
    groups: list[object] = [pair.row.get("group") or pair.text for pair in pairs]
    if len(set(groups)) < FOLDS:
        groups = list(range(len(pairs)))
    distinct = list(dict.fromkeys(groups))
    random.Random(0).shuffle(distinct)
    folds = {group: number % FOLDS for number, group in enumerate(distinct)}
    return np.array([folds[group] for group in groups])


def held_out(
    learn: Callable[[list[Example]], MarkovClassifier], answers: Answers, folds: Ints
) -> Floats:
    """Each answer's probability, under what was learned from the other folds."""
    chances = np.zeros(len(answers))
    for fold in set(folds.tolist()):
        seen = [claim for claims in compress(answers, folds != fold) for claim in claims]
        chances[folds == fold] = probabilities(learn(seen), list(compress(answers, folds == fold)))
    return chances


def roc_auc(faithful: Bools, chances: Floats) -> float:
    from sklearn.metrics import roc_auc_score

    return float(roc_auc_score(faithful, chances))

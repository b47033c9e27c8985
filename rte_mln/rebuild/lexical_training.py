"""Learn the parts of `combined`, and `judged`."""

import random
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.utils.class_weight import compute_sample_weight

from entgraph.evaluation.datasets import SUBSETS, Example
from entgraph.graph.pooling import PooledGraph, Verdict
from entgraph.induction.candidates import Candidate, stored_verdicts
from entgraph.induction.sentences import edge_sentences
from entgraph.induction.verification import types_for
from entgraph.predicates import readings
from rte_mln.features.encoders.checkpoints import DEFAULT_ENCODER
from rte_mln.features.encoders.judged import Case, judged_features
from rte_mln.features.encoders.scores import encoder_chances
from rte_mln.features.lexicons.graph import benchmark, open_graph
from rte_mln.features.lexicons.lexicon import Lexicon, load_lexicon
from rte_mln.features.lexicons.predicate_scorer import (
    LexicalScorer,
    direction_inputs,
    shipped_parts,
    student_inputs,
)
from rte_mln.features.lexicons.predictors import Ensemble, Network

_UNRELATED_PAIRS = 8000
_SHARES = {"ant-dev": 1, "levy-holt-dev": 2, "sports_style": 0.3}
# Of the encoder's own log-odds in `judged`. Chosen by cross-validation.
_SHARE_OF_MARGIN = 1 / 3
_LEAST_SPREAD = 0.05
_SUREST = 1 / 128


def predicate_pair(example: Example, lexicon: Lexicon) -> frozenset[str]:
    """The two predicates, in any order and any inflection."""
    return frozenset(readings(words, lexicon)[:2][-1].predicate for words in example.predicates[:2])


def judgements(graph: PooledGraph) -> dict[Candidate, Verdict]:
    """The graph's verdicts, which are on related predicates, and the encoder's on random pairs."""
    names = list(graph.graph.file.pooled_rows)
    draw = random.Random(0)
    unrelated = [
        Candidate(draw.choice(names), draw.choice(names), draw.random() < 0.3)
        for _ in range(_UNRELATED_PAIRS)
    ]
    opened = graph.graph
    said = [edge_sentences(*one, types_for(opened, one), opened.wordnet) for one in unrelated]
    chances = encoder_chances(DEFAULT_ENCODER, said, remember=True)
    return dict(zip(unrelated, map(Verdict._make, chances), strict=True)) | stored_verdicts(graph)


def fit_student(scorer: LexicalScorer, verdicts: Mapping[Candidate, Verdict]) -> Network:
    inputs = np.array(
        [
            student_inputs(scorer.entry(premise), scorer.entry(hypothesis), swapped)
            for premise, hypothesis, swapped in verdicts
        ]
    )
    odds = logit(np.clip(list(verdicts.values()), _SUREST, 1 - _SUREST)).astype(np.float32)
    scaler = StandardScaler(copy=False)
    network = MLPRegressor(
        hidden_layer_sizes=256,
        alpha=0.3,
        batch_size=256,
        learning_rate_init=5e-4,
        early_stopping=True,
        validation_fraction=0.03,
        n_iter_no_change=3,
        random_state=0,
    )
    network.fit(scaler.fit_transform(inputs), odds)
    # The scaling goes into the first layer.
    inner = network.coefs_[0] / scaler.scale_[:, None]
    inner_bias = network.intercepts_[0] - scaler.mean_ @ inner
    parts = inner, inner_bias, network.coefs_[1], network.intercepts_[1]
    return Network(*(part.astype(np.float32) for part in parts))


def feature_rows(scorer: LexicalScorer, examples: Sequence[Example]) -> NDArray[np.float32]:
    rows = [list(scorer.features(*example.predicates).values()) for example in examples]
    return np.array(rows, np.float32)


def fit_judge(
    rows: Sequence[NDArray[np.float32]], labels: Sequence[Sequence[bool]], shares: Sequence[float]
) -> Ensemble:
    """The mean of a logistic regression and boosted trees, which together cross-validate best.

    Each set counts for its share of the whole, and its two classes count the same.
    """
    weights = np.concatenate(
        [
            compute_sample_weight("balanced", part) * share / len(part)
            for part, share in zip(labels, shares, strict=True)
        ]
    )
    inputs, targets, weights = (
        np.concatenate(rows),
        np.concatenate(labels),
        weights / weights.mean(),
    )
    scaler = StandardScaler().fit(inputs)
    linear = LogisticRegression(C=0.03, max_iter=1000).fit(
        scaler.transform(inputs), targets, weights
    )
    slopes = linear.coef_[0] / scaler.scale_
    boosted = GradientBoostingClassifier(
        init="zero",
        learning_rate=0.05,
        n_estimators=300,
        max_depth=4,
        min_samples_leaf=20,
        max_features=0.2,
        random_state=0,
    ).fit(inputs, targets, weights)
    trees = [one.tree_ for (one,) in boosted.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])], dtype=np.int32)

    def onward(side: str) -> NDArray[np.int32]:
        parts = (
            root
            + np.where(getattr(tree, side) < 0, np.arange(tree.node_count), getattr(tree, side))
            for root, tree in zip(roots, trees, strict=True)
        )
        return np.concatenate(list(parts), dtype=np.int32)

    return Ensemble(
        slopes=slopes / 2,
        bias=(linear.intercept_[0] - slopes @ scaler.mean_) / 2,
        roots=roots,
        feature=np.concatenate([np.maximum(tree.feature, 0) for tree in trees], dtype=np.int32),
        threshold=np.concatenate([tree.threshold for tree in trees]),
        lower=onward("children_left"),
        higher=onward("children_right"),
        value=np.concatenate([tree.value.ravel() for tree in trees]) * boosted.learning_rate / 2,
    )


def dev_examples(data: Path | None, lexicon: Lexicon) -> dict[str, list[Example]]:
    """The dev sets, less every pair of predicates that a test set has."""
    held_out = {
        predicate_pair(example, lexicon)
        for name in ("ant-test", "levy-holt-test", "sports")
        for example in benchmark(name).examples
    }
    sets = {name: benchmark(name) for name in ("ant-dev", "levy-holt-dev")}
    if data:
        sets["sports_style"] = benchmark(next(data.glob("sports_style/*.t*")), "sports")
    return {
        name: [one for one in own.examples if predicate_pair(one, lexicon) not in held_out]
        for name, own in sets.items()
    }


def fit_direction(scorer: LexicalScorer, examples: Sequence[Example]) -> NDArray[np.float32]:
    """On entailments against their reversals alone."""
    directional = [one for one in examples if one.kind in SUBSETS["directional"]]
    inputs = np.array([direction_inputs(scorer.features(*one.predicates)) for one in directional])
    spread = inputs.std(axis=0) + _LEAST_SPREAD
    model = LogisticRegression(C=0.03, fit_intercept=False, max_iter=1000)
    model.fit(inputs / spread, [one.entails for one in directional])
    return np.asarray(model.coef_[0] / spread, np.float32)


def train_combined(data: Path | None, *, keep_student: bool = False) -> dict[str, Any]:
    """The arrays of all parts, by their names in the shipped file."""
    lexicon, graph = load_lexicon(), PooledGraph(open_graph())
    if keep_student:
        student = shipped_parts()[0]
    else:
        student = fit_student(LexicalScorer(lexicon, graph), judgements(graph))
    scorer, sets = LexicalScorer(lexicon, graph, student), dev_examples(data, lexicon)
    judge = fit_judge(
        [feature_rows(scorer, examples) for examples in sets.values()],
        [[one.entails for one in examples] for examples in sets.values()],
        [_SHARES[name] for name in sets],
    )
    parts = {"student": student._asdict(), "judge": judge._asdict()}
    arrays = {f"{name}_{key}": array for name, own in parts.items() for key, array in own.items()}
    return arrays | {
        "direction": fit_direction(scorer, [one for own in sets.values() for one in own])
    }


def train_judged(keeps: Callable[[str], bool] = lambda _: True, every: int = 1) -> Ensemble:
    """`keeps` chooses the features by name. It learns from one pair in `every`."""
    lexicon = load_lexicon()
    scorer, sets = LexicalScorer(lexicon, PooledGraph(open_graph())), dev_examples(None, lexicon)
    sets = {name: examples[::every] for name, examples in sets.items()}
    found = [
        judged_features(scorer, list(map(Case.of, own)), remember=True) for own in sets.values()
    ]
    rows = [
        np.array([[one[name] for name in one if keeps(name)] for one in own], np.float32)
        for own in found
    ]
    labels = [[one.entails for one in examples] for examples in sets.values()]
    judge = fit_judge(rows, labels, [_SHARES[name] for name in sets])
    return leaning_on(judge, list(filter(keeps, found[0][0])).index("encoder_forward_margin"))


def leaning_on(judge: Ensemble, feature: int) -> Ensemble:
    """A mean of the two. Among so many features, the judge gives the best one too little say."""
    kept = 1 - _SHARE_OF_MARGIN
    slopes = kept * judge.slopes
    slopes[feature] += _SHARE_OF_MARGIN
    return judge._replace(slopes=slopes, bias=kept * judge.bias, value=kept * judge.value)

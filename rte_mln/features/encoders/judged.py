"""`judged`: the encoder reads two predicates both ways, and a model weighs that with the graph."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from entgraph.evaluation.datasets import Example
from entgraph.graph.lookup import Graph, Types, without_arguments
from entgraph.graph.pooling import PooledGraph
from entgraph.induction.candidates import Candidate
from entgraph.induction.sentences import edge_sentences
from entgraph.induction.verification import types_for
from mln_models import FOLDER
from rte_common.io.batching import batches
from rte_mln.errors import progress
from rte_mln.features.encoders.checkpoints import DEFAULT_ENCODER
from rte_mln.features.encoders.scores import encoder_odds
from rte_mln.features.lexicons.lexicon import load_lexicon
from rte_mln.features.lexicons.predicate_scorer import LexicalScorer
from rte_mln.features.lexicons.predictors import Ensemble

SHIPPED_JUDGE = FOLDER / "judged.npz"
_BATCH = 100


class Case(NamedTuple):
    # The premise's, the hypothesis's, and whether the arguments are swapped.
    predicates: tuple[str, str, bool]
    sentences: tuple[str, str]

    @classmethod
    def of(cls, example: Example) -> "Case":
        return cls(example.predicates, (example.premise.sentence, example.hypothesis.sentence))


def judged_features(
    scorer: LexicalScorer, cases: Sequence[Case], *, remember: bool
) -> list[dict[str, float]]:
    found = []
    for batch in batches(progress(cases, "Judging", unit=" pairs"), lambda _: 1, _BATCH):
        both = [way for case in batch for way in (case.sentences, case.sentences[::-1])]
        odds = iter(encoder_odds(DEFAULT_ENCODER, both, remember=remember))
        for case in batch:
            features = scorer.features(*case.predicates)
            for way in ("forward", "backward"):
                entails, contradicts = next(odds)
                margin = entails - float(np.logaddexp(contradicts, 0))
                read = {"entails": entails, "contradicts": contradicts, "margin": margin}
                features |= {f"encoder_{way}_{name}": value for name, value in read.items()}
            found.append(features)
    return found


@cache
def _shipped() -> Ensemble:
    with np.load(SHIPPED_JUDGE) as arrays:
        return Ensemble(*(arrays[part] for part in Ensemble._fields))


def probability(features: Mapping[str, float]) -> float:
    return float(expit(_shipped()(np.array(list(features.values()), np.float32))))


def judged_pair(graph: Graph, premise: str, hypothesis: str, types: Types | None) -> float:
    """For `graph query`, which has no arguments but their types."""
    scorer = LexicalScorer(load_lexicon(), PooledGraph(graph))
    (given, reverses), (claimed, reverses_too) = map(without_arguments, (premise, hypothesis))
    first, second = scorer.entry(given).reading, scorer.entry(claimed).reading
    swapped = reverses != reverses_too
    edge = Candidate(first.predicate, second.predicate, swapped ^ first.swapped ^ second.swapped)
    if types and reverses != first.swapped:
        types = types[::-1]
    sentences = edge_sentences(*edge, types or types_for(graph, edge), graph.wordnet)
    (features,) = judged_features(
        scorer, [Case((given, claimed, swapped), sentences)], remember=False
    )
    return probability(features)

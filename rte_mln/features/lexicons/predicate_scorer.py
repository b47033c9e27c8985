"""`combined`: does one predicate entail another, by the graph, the lexicons and word vectors?

A small network has learned to guess the encoder's verdict on any pair of predicates. An ensemble
weighs that guess with what the graph has on the pair, or on the nearest pairs that it knows.
Between two bare verbs, a model that learned nothing but direction has a say too.
"""

import math
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from entgraph.graph.lookup import Graph, without_arguments
from entgraph.graph.pooling import PooledGraph
from entgraph.predicates import Reading
from mln_models import FOLDER
from rte_mln.features.lexicons.lexicon import Lexicon, load_lexicon
from rte_mln.features.lexicons.predicate_features import Entry, PredicateFeatures, pair_features
from rte_mln.features.lexicons.predictors import Ensemble, Network
from rte_mln.features.lexicons.stand_ins import StandIns

SHIPPED_WEIGHTS = FOLDER / "combined.npz"
_LOPSIDED = 1.5
# In cross-validation, half of the lead gains most of what all of it does, at a quarter of the cost.
_SHARE_OF_LEAD = 0.5
# How sharply a nearer stand-in is preferred, and the weight that counts as one that knows nothing.
_SHARPNESS, _IGNORANCE = 6, 0.05


@cache
def shipped_parts() -> tuple[Network, Ensemble]:
    with np.load(SHIPPED_WEIGHTS) as arrays:
        student = Network(*(arrays[f"student_{part}"] for part in Network._fields))
        return student, Ensemble(*(arrays[f"judge_{part}"] for part in Ensemble._fields))


@cache
def _direction_slopes() -> NDArray[np.float32]:
    with np.load(SHIPPED_WEIGHTS) as arrays:
        return np.asarray(arrays["direction"])


def direction_inputs(features: Mapping[str, float]) -> NDArray[np.float32]:
    """What the premise has more of than the hypothesis. They change sign with the direction."""
    names = [name.removeprefix("premise_") for name in features if name.startswith("premise_")]
    leads = [features[f"premise_{name}"] - features[f"hypothesis_{name}"] for name in names]
    return np.array(leads, np.float32)


def _are_bare_verbs(features: Mapping[str, float]) -> bool:
    """Between phrases, a lead more often parts two paraphrases than it finds a direction."""
    marks = (
        f"{side}_{mark}"
        for side in ("premise", "hypothesis")
        for mark in ("is_state", "has_preposition")
    )
    return bool(features["plain_bias"]) and not any(features[mark] for mark in ("swapped", *marks))


def student_inputs(given: Entry, claimed: Entry, swapped: bool) -> NDArray[np.float32]:
    features = list(pair_features(given, claimed, swapped).values())
    vectors = given.vector, claimed.vector, given.vector * claimed.vector
    return np.concatenate([features, *vectors], dtype=np.float32)


class LexicalScorer:
    def __init__(
        self, lexicon: Lexicon, graph: PooledGraph, student: Network | None = None
    ) -> None:
        self._graph, self._student = graph, student
        self.entry = PredicateFeatures(lexicon, graph).entry
        self._stand_ins = StandIns(graph)
        self.probability = lru_cache(20_000)(self._probability)

    def _probability(
        self, premise: str, hypothesis: str, swapped: bool = False, *, is_wary: bool = False
    ) -> float:
        """`swapped` says that the hypothesis has the premise's arguments in the other order.

        Of two unrelated verbs too, one has the lead. To the wary, a lead can only count against.
        """
        features = self.features(premise, hypothesis, swapped)
        odds = shipped_parts()[1](np.array(list(features.values()), np.float32))
        if _are_bare_verbs(features):
            lead = float(direction_inputs(features) @ _direction_slopes())
            odds += min(lead, 0) if is_wary else _SHARE_OF_LEAD * lead
        return float(expit(odds))

    def lenders(self, phrase: str) -> list[str]:
        """The predicates that it borrows from, if the graph lacks it."""
        predicate = self.entry(phrase).reading.predicate
        if predicate in self._graph:
            return []
        return [one.predicate for one in self._stand_ins.of(predicate)]

    def is_covered(self, phrase: str) -> bool:
        """Whether the graph knows the predicate, or one near it."""
        return bool(self._stand_ins.of(self.entry(phrase).reading.predicate))

    def features(self, premise: str, hypothesis: str, swapped: bool = False) -> dict[str, float]:
        given, claimed = self.entry(premise), self.entry(hypothesis)
        swapped ^= given.reading.swapped ^ claimed.reading.swapped
        features = pair_features(given, claimed, swapped)
        student = self._student or shipped_parts()[0]
        for side, one, other in (("premise", given, claimed), ("hypothesis", claimed, given)):
            entails, contradicts = student(student_inputs(one, other, swapped)).tolist()
            directed = {"guess_entails": entails, "guess_contradicts": contradicts}
            directed |= self._by_graph(one.reading.predicate, other.reading.predicate, swapped)
            features |= {f"{side}_{name}": value for name, value in directed.items()}
        # Different plain verbs entail each other for other reasons than phrases do.
        are_single_words = features["premise_words"] == 1 and features["hypothesis_words"] == 1
        is_plain = are_single_words and given.head != claimed.head
        return features | {f"plain_{name}": value * is_plain for name, value in features.items()}

    def _by_graph(self, premise: str, hypothesis: str, swapped: bool) -> dict[str, float]:
        graph = self._graph
        straight, crossed = (
            math.sqrt(graph.edge(premise, hypothesis, order).strength)
            for order in (swapped, not swapped)
        )
        verdict = graph.verdicts(premise).get(Reading(hypothesis, swapped))
        return {
            "in_news": math.log1p(graph.per_million(premise)),
            "graph": straight,
            # Both orders mark a symmetric predicate, such as "play"; a converse has only one.
            "graph_both_orders": min(straight, crossed) * (crossed < _LOPSIDED * straight),
            "verified": verdict.entails - 0.5 if verdict else 0,
            "contradicts": verdict.contradicts - 0.5 if verdict else 0,
            **self._borrowed(premise, hypothesis, swapped),
        }

    def _borrowed(self, premise: str, hypothesis: str, swapped: bool) -> dict[str, float]:
        """The mean over pairs of stand-ins. It is near 0 where the graph has none of them."""
        read = entails = contradicts = shared = total = 0.0
        for given, claimed in product(*map(self._stand_ins.of, (premise, hypothesis))):
            weight = (given.likeness * claimed.likeness) ** _SHARPNESS
            reading = Reading(claimed.predicate, swapped)
            total += weight
            shared += weight * math.sqrt(self._graph.edge(given.predicate, *reading).strength)
            if verdict := self._graph.verdicts(given.predicate).get(reading):
                read += weight
                entails += weight * (verdict.entails - 0.5)
                contradicts += weight * (verdict.contradicts - 0.5)
        return {
            "borrowed_verified": entails / (read + _IGNORANCE),
            "borrowed_contradicts": contradicts / (read + _IGNORANCE),
            "borrowed_graph": shared / (total + _IGNORANCE),
        }


def combined_answer(graph: Graph, premise: str, hypothesis: str) -> dict[str, Any]:
    """For `graph query`: the score, and the known predicates that stood in for unknown ones."""
    scorer = LexicalScorer(load_lexicon(), PooledGraph(graph))
    (given, reverses), (claimed, reverses_too) = map(without_arguments, (premise, hypothesis))
    lenders = {words: scorer.lenders(words) for words in (given, claimed)}
    return {
        "combined": scorer.probability(given, claimed, reverses != reverses_too),
        "borrowed": {words: names for words, names in lenders.items() if names},
    }

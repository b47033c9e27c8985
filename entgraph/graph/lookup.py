"""Ask a graph about predicates given in plain words."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np

from entgraph.graph.slots import is_swapped, row_of, slot_of, turned
from entgraph.graph.storage import (
    CONTRADICTS,
    POOLED_MEASURES,
    SMOOTHED,
    VERIFIED,
    GraphFile,
    Mention,
)
from entgraph.predicates import NEGATION, Reading, main_verb, plain_name, readings
from entgraph.wordnet import WordNet
from rte_common.errors import BadInputError, Source, suggestion

Types = tuple[str, str]
# The first of these that a graph has ranks its edges. entGraph's BInc is `binc_pmi`.
_USUAL_MEASURES = (
    VERIFIED,
    "temporal_smoothed",
    "temporal_binc_count",
    "binc_pmi",
    "binc",
    "global",
)
# With this many mentions under some types, their own graph weighs as much as the pooled one.
_POOLED_MENTIONS = 10_000
_LENDERS = 50
# Opposites have at least this BInc, of which at most this share is left when dates must overlap.
_MANY_ARGUMENTS, _FEW_DATES = 0.03, 0.35
_SURE = 0.9
_NAMED = re.compile(r"\s*([XY])\s+(.+?)\s+(?!\1)[XY]\s*", re.IGNORECASE)


class Question(NamedTuple):
    """Does the premise entail the hypothesis? Both are predicates in normal form."""

    premise: str
    hypothesis: str
    swapped: bool = False
    # The types of the premise's arguments, if they are known.
    types: Types | None = None


class SharedPair(NamedTuple):
    premise: list[Mention]
    hypothesis: list[Mention]


def without_arguments(words: str) -> tuple[str, bool]:
    """The words between X and Y, if those are named, and whether Y comes first."""
    named = _NAMED.fullmatch(words) or _NAMED.fullmatch(plain_name(words))
    return (named[2], named[1].upper() == "Y") if named else (words, False)


def overlaps(one: Mention, other: Mention) -> bool:
    gap = max((one.start - other.end).days, (other.start - one.end).days)
    return gap <= one.window + other.window


class Graph:
    def __init__(self, path: Source, wordnet: WordNet) -> None:
        self.file = GraphFile(path)
        self.measures = self.file.measures
        self.wordnet = wordnet

    def check_measure(self, measure: str | None) -> str:
        """The measure, or the graph's usual one."""
        if measure is None:
            return next(
                name for name in (*_USUAL_MEASURES, *self.measures) if name in self.measures
            )
        measure = measure if measure in self.measures else measure.lower()
        if measure not in self.measures:
            raise BadInputError(
                f"unknown measure {measure!r}. This graph has {', '.join(self.measures)}."
            )
        return measure

    def find(self, words: str) -> Reading | None:
        """The predicate for "lost to", "was beaten by" or "Y lose to X", if the graph has it."""
        phrase, reverses = without_arguments(words)
        for predicate, swapped in readings(phrase, self.wordnet):
            if predicate in self.file.rows_of:
                return Reading(predicate, swapped != reverses)
        return None

    def require(self, words: str) -> Reading:
        if found := self.find(words):
            return found
        raise BadInputError(self.unknown(words))

    def unknown(self, words: str) -> str:
        hint = suggestion(words.lower(), list(self.file.rows_of))
        return f"the graph does not know the predicate {words!r}.{hint}"

    def question(
        self, premise: str, hypothesis: str, types: Types | None = None
    ) -> Question | None:
        """None if either is unknown. `types` are those of X and Y."""
        first, second = self.find(premise), self.find(hypothesis)
        if first is None or second is None:
            return None
        ordered = types[::-1] if types and first.swapped else types
        return Question(first.predicate, second.predicate, first.swapped != second.swapped, ordered)

    def typed_pairs(
        self, premise: str, hypothesis: str, swapped: bool
    ) -> dict[Types, tuple[int, int]]:
        """The two rows in each typed graph that holds both predicates, by the premise's types."""
        nodes, rows_of = self.file.nodes, self.file.rows_of
        step = -1 if swapped else 1
        others = {nodes[row][1:][::step]: row for row in rows_of.get(hypothesis, ())}
        own = {nodes[row][1:]: row for row in rows_of.get(premise, ())}
        return {types: (row, others[types]) for types, row in own.items() if types in others}

    def row_pairs(self, question: Question) -> list[tuple[int, int]]:
        """The rows of the typed graph if the edge is there, and else of all that hold both."""
        holding = self.typed_pairs(*question[:3])
        typed = holding.get(question.types) if question.types else None
        if typed and self.file.edge_scores(*typed, question.swapped):
            return [typed]
        return list(holding.values())

    def scores(self, question: Question | None) -> dict[str, float]:
        """A predicate entails itself, and an unknown one nothing."""
        if question is None:
            return dict.fromkeys(self.measures, 0.0)
        if question.premise == question.hypothesis and not question.swapped:
            return {name: float(name != CONTRADICTS) for name in self.measures}
        edges = [
            self.file.edge_scores(*rows, question.swapped) for rows in self.row_pairs(question)
        ]
        means = {
            name: fmean(edge[name] if edge else 0 for edge in edges or [None])
            for name in self.measures
        }
        scores = means | self._pooled_scores(question) if self.file.pooled_rows else means
        if scores.get(CONTRADICTS) and not self._could_be_opposites(question, scores):
            scores[CONTRADICTS] = 0.0
        return scores

    def _could_be_opposites(self, question: Question, scores: Mapping[str, float]) -> bool:
        """An NLI model calls any two unrelated events a contradiction, so it needs a second sign.

        Opposites share their arguments and not their dates. Where the news is too thin to show
        that, WordNet, a negation, or the same relation the other way round may.
        """
        premise, hypothesis = sides = question[:2]
        verbs = frozenset(map(main_verb, sides))
        if premise.removeprefix(f"{NEGATION} ") == hypothesis.removeprefix(f"{NEGATION} "):
            return True
        if verbs in self._antonyms or frozenset(sides) in self._antonyms:
            return True
        shared, together = (scores.get(name, 0) for name in ("binc_count", "temporal_binc_count"))
        is_apart = shared >= _MANY_ARGUMENTS and together <= _FEW_DATES * shared
        if is_apart:
            return True
        turned = question._replace(swapped=not question.swapped)
        return self._pooled_scores(turned).get(VERIFIED, 0) >= _SURE

    @cached_property
    def _antonyms(self) -> set[frozenset[str]]:
        return set(map(frozenset, self.wordnet.verb_antonyms()))

    def _pooled_scores(self, question: Question) -> dict[str, float]:
        """Given types, a smoothed score leans on their own graph as far as that has mentions."""
        file = self.file
        row, other = map(file.pooled_rows.get, question[:2])
        edge = (
            None if row is None or other is None else file.edge_scores(row, other, question.swapped)
        )
        scores = {
            name: edge[name] if edge else 0.0 for name in POOLED_MEASURES if name in self.measures
        }
        if row is not None and other is not None and not edge:
            for name in scores.keys() & SMOOTHED:
                scores[name] = self._estimate_of_cut(row, slot_of(other, question.swapped), name)
        if question.types and (typed := self.typed_pairs(*question[:3]).get(question.types)):
            own = file.edge_scores(*typed, question.swapped) or {}
            share = float(file.counts[typed[0]] / (file.counts[typed[0]] + _POOLED_MENTIONS))
            for name in scores.keys() & SMOOTHED:
                scores[name] += share * (own.get(SMOOTHED[name], 0) - scores[name])
        return scores

    def _estimate_of_cut(self, row: int, slot: int, measure: str) -> float:
        """A full row has lost its weakest edges. Its best neighbours may still have one."""
        file = self.file
        lenders, shares = file.neighbours(row, measure)
        if len(lenders) < file.header["settings"].get("max_neighbours", math.inf):
            return 0.0
        lent = 0.0
        for lender, share in zip(lenders[:_LENDERS].tolist(), shares.tolist(), strict=False):
            slots, scores = file.neighbours(row_of(lender), measure)
            lent += share * float(scores[slots == turned(slot, is_swapped(lender))].sum())
        # It was cut, so it lies below the mean of the last few that were kept.
        return lent / (float(shares[:_LENDERS].sum()) or 1) * float(shares[-_LENDERS:].mean())

    def neighbours(self, predicate: str, measure: str, *, incoming: bool = False) -> list[Reading]:
        """Those that it has an edge to, or from, under any types."""
        file, rows = self.file, self.file.rows_of[predicate]
        if measure in POOLED_MEASURES and predicate in file.pooled_rows:
            rows = [file.pooled_rows[predicate]]
        if incoming:
            slots = file.premises(rows)
        else:
            slots = np.concatenate(
                [np.empty(0, int), *(file.neighbours(row, measure)[0] for row in rows)]
            )
        found = (
            Reading(file.nodes[row_of(slot)].predicate, bool(is_swapped(slot)))
            for slot in slots.tolist()
        )
        return [reading for reading in dict.fromkeys(found) if reading != (predicate, False)]

    def shared_pairs(self, question: Question) -> Iterator[SharedPair]:
        """The mentions of both predicates, for each argument pair that they share."""
        for row, other in self.row_pairs(question):
            pairs: dict[tuple[str, ...], SharedPair] = defaultdict(lambda: SharedPair([], []))
            for mention in self.file.mentions(row):
                pairs[mention[:2]].premise.append(mention)
            for mention in self.file.mentions(other):
                pairs[mention[:2][:: -1 if question.swapped else 1]].hypothesis.append(mention)
            yield from (pair for pair in pairs.values() if pair.premise and pair.hypothesis)

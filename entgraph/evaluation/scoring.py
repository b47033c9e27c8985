"""Score a benchmark with each measure of a graph."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from entgraph.evaluation.datasets import Benchmark, Example
from entgraph.evaluation.metrics import Scores, areas, bootstrap_p
from entgraph.evaluation.separation import separation
from entgraph.extraction.noun_types import noun_type
from entgraph.graph.lookup import Graph, Question, Types
from entgraph.wordnet import WordNet
from rte_common.errors import BadInputError

_TEAMS = ("organization", "organization")


def _types(example: Example, wordnet: WordNet) -> Types:
    words = [(argument.lower().split() or [""])[-1] for argument in example.premise[::2]]
    first, second = (noun_type(wordnet.base_form(word, "n") or word, wordnet) for word in words)
    return first, second


def questions(graph: Graph, benchmark: Benchmark, wordnet: WordNet) -> list[Question | None]:
    return [
        graph.question(
            f"X {example.premise.predicate} Y",
            ("Y {} X" if example.swapped else "X {} Y").format(example.hypothesis.predicate),
            _TEAMS if benchmark.format == "sports" else _types(example, wordnet),
        )
        for example in benchmark.examples
    ]


def graph_scores(graph: Graph, asked: list[Question | None]) -> dict[str, Scores]:
    scores = {question: graph.scores(question) for question in dict.fromkeys(asked)}
    return {
        name: np.array([scores[question][name] for question in asked]) for name in graph.measures
    }


def results(benchmark: Benchmark, scores: Mapping[str, Scores]) -> list[dict[str, Any]]:
    """A row for each subset and measure. A temporal measure is tested against its twin."""
    if not (subsets := benchmark.subsets()):
        raise BadInputError("scoring needs both entailments and non-entailments.")
    rows = []
    for subset, positions in subsets.items():
        labels = np.array([benchmark.examples[n].entails for n in positions])
        cap = benchmark.recall_cap(subset)
        for measure, values in scores.items():
            row = {"measure": measure, "subset": subset, "pairs": len(positions)}
            row |= areas(labels, values[positions], cap)
            if (twin := measure.removeprefix("temporal_")) != measure and twin in scores:
                row["p_against_twin"] = bootstrap_p(
                    labels, values[positions], scores[twin][positions], cap
                )
            rows.append(row)
    return rows


def time_analysis(
    graph: Graph, benchmark: Benchmark, asked: list[Question | None]
) -> dict[str, Any]:
    """Empty for a graph that does not keep its mentions."""
    subsets = benchmark.subsets()
    base = [(asked[n], benchmark.examples[n].entails) for n in subsets.get("base", subsets["all"])]
    return separation(graph, ((question, entails) for question, entails in base if question))

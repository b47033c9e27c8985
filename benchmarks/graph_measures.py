"""What the graph adds to `judged`, and how often `contradicts` fires.

`python benchmarks/graph_measures.py [EVERY]` uses one pair in EVERY of the dev and test sets.
"""

import random
import sys
from dataclasses import replace

import numpy as np

from entgraph.evaluation import scoring
from entgraph.evaluation.datasets import ANTONYM
from entgraph.graph.lookup import Question
from entgraph.graph.pooling import PooledGraph
from rte_mln.features.encoders.judged import Case, judged_features, probability
from rte_mln.features.lexicons.graph import benchmark, open_graph
from rte_mln.features.lexicons.lexicon import load_lexicon
from rte_mln.features.lexicons.predicate_scorer import LexicalScorer
from rte_mln.rebuild.lexical_training import train_judged

# The guesses are the graph's too: they were distilled from its verdicts.
OF_THE_GRAPH = ("graph", "verified", "in_news", "borrowed", "guess", "_contradicts")
COMMON_VERBS, RANDOM_PAIRS = 300, 1000


def is_not_the_graphs(name: str) -> bool:
    return name.startswith("encoder") or not any(part in name for part in OF_THE_GRAPH)


def judged(scorer: LexicalScorer, every: int) -> None:
    whole, without = train_judged(every=every), train_judged(is_not_the_graphs, every)
    for name in ("ant-test", "levy-holt-test"):
        pairs = benchmark(name)
        drawn = random.Random(0).sample(pairs.examples, len(pairs.examples) // every)
        pairs = replace(pairs, examples=drawn)
        found = judged_features(scorer, list(map(Case.of, pairs.examples)), remember=True)
        rows = np.array([[one[key] for key in one if is_not_the_graphs(key)] for one in found])
        scores = {
            "combined": [scorer.probability(*one.predicates) for one in pairs.examples],
            "judged": list(map(probability, found)),
            "learned anew": [whole(np.array(list(one.values()))) for one in found],
            "learned anew without the graph": list(map(without, rows)),
            "encoder": [one["encoder_forward_margin"] for one in found],
        }
        for row in scoring.results(pairs, {key: np.array(own) for key, own in scores.items()}):
            areas = f"{row['average_precision']:.3f} / {row['area_above_half_precision']:.3f}"
            print(name, row["subset"], row["measure"], areas, flush=True)


def contradicts(pooled: PooledGraph) -> None:
    graph, ant = pooled.graph, benchmark("ant-test")

    def rate(questions: list[Question | None]) -> str:
        return f"{np.mean([graph.scores(one)['contradicts'] > 0.5 for one in questions]):.1%}"

    asked = list(zip(ant.examples, scoring.questions(graph, ant, load_lexicon()), strict=True))
    print("contradicts, ANT's entailments:", rate([one for pair, one in asked if pair.entails]))
    print("ANT's antonyms:", rate([one for pair, one in asked if pair.kind == ANTONYM]))
    verbs = sorted((name for name in graph.file.rows_of if " " not in name), key=pooled.per_million)
    draw = random.Random(0)
    common = verbs[-COMMON_VERBS:]
    print(
        "random common verbs:",
        rate([Question(*draw.sample(common, 2)) for _ in range(RANDOM_PAIRS)]),
    )


if __name__ == "__main__":
    shipped = PooledGraph(open_graph())
    contradicts(shipped)
    judged(LexicalScorer(load_lexicon(), shipped), int((sys.argv[1:] or [1])[0]))

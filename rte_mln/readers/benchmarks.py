"""ANT, Levy/Holt and the Sports format, as pairs of short sentences."""

from collections.abc import Iterator

from entgraph.evaluation import datasets
from entgraph.evaluation.datasets import Benchmark, Triple
from rte_common.io.tables import Record
from rte_mln.errors import Source
from rte_mln.pairs import CONTRADICTION, ENTAILMENT, NEUTRAL, NOT_ENTAILMENT

_LABELS = {
    datasets.ENTAILS: ENTAILMENT,
    datasets.PARAPHRASE: ENTAILMENT,
    datasets.ANTONYM: CONTRADICTION,
    datasets.REVERSED: NEUTRAL,
    datasets.UNRELATED: NOT_ENTAILMENT,
}


def _sentence(triple: Triple) -> str:
    words = " ".join(filter(None, triple))
    return f"{words[:1].upper()}{words[1:]}."


def benchmark_records(benchmark: Benchmark, source: Source) -> Iterator[Record]:
    for number, (premise, hypothesis, kind) in enumerate(benchmark.examples, 1):
        fields = {"text": _sentence(premise), "hypothesis": _sentence(hypothesis)}
        yield Record({**fields, "label": _LABELS[kind]}, source, number)

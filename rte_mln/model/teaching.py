"""What labelled pairs teach about each of their claims."""

from collections.abc import Sequence

from rte_mln.classifiers.examples import Example
from rte_mln.classifiers.rules import ALIGNED_ONLY
from rte_mln.pairs import ENTAILMENT, NOT_ENTAILMENT, Pair, gold_spans
from rte_mln.pipeline.stages import Examined, Pipeline


def examples_of(pipeline: Pipeline, pairs: Sequence[Pair], first: int = 1) -> list[list[Example]]:
    examined = pipeline.examine(pairs, range(first, first + len(pairs)))
    if ALIGNED_ONLY in pipeline.classifier.options:
        examined = [one for one in examined if any(claim.aligned.links for claim in one.claims)]
    return list(map(_examples, examined))


def _examples(examined: Examined) -> list[Example]:
    """Of a wrong answer with no marked spans, all that is known is that some claim is wrong."""
    pair, _, claims = examined
    if len(claims) == 1 or pair.label == ENTAILMENT:
        return [Example(one.findings, str(pair.label), pair.label == ENTAILMENT) for one in claims]
    spans = gold_spans(pair) or []
    wrong = [
        any(a < end and start < b for a, b in spans)
        for start, end in (one.claim.span for one in claims)
    ]
    if not any(wrong):
        return [Example(one.findings, None, False if one is claims[-1] else None) for one in claims]
    return [
        Example(one.findings, NOT_ENTAILMENT if wrong[n] else ENTAILMENT, not any(wrong[: n + 1]))
        for n, one in enumerate(claims)
    ]

"""Learn the weights of `full` and the hybrids claim by claim, and choose `check`'s threshold."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from rte_common.io.batching import batches
from rte_mln.classifiers.examples import Example
from rte_mln.classifiers.markov import MarkovClassifier
from rte_mln.errors import progress
from rte_mln.evaluation.calibration import threshold_for
from rte_mln.features.evidence import detection
from rte_mln.features.evidence.registry import BUILT_IN
from rte_mln.model.adapting import probabilities
from rte_mln.pairs import ENTAILMENT, NOT_ENTAILMENT
from rte_mln.pipeline.stages import Pipeline
from rte_mln.rebuild import detector_data as data
from rte_mln.rebuild.detector_training import StoredDetector
from rte_mln.rebuild.labelled import read_rows

# The rules have few weights, so a part of the twins and of the mirror items is enough for them.
_TWINS, _MIRRORS = (0.3, 0.7), (0.2, 0.36)
_BATCH = 200


def answer_claims(pipeline: Pipeline, folder: Path, mirrors: Path) -> Iterator[data.Example]:
    rows = read_rows(folder / "twins" / "dev.jsonl.xz")
    twins = [row for row in rows if data.is_within(_TWINS, row.group)]
    yield from data.examples_in(pipeline, "twins", twins)
    yield from data.cited_examples(pipeline, twins)
    yield from data.claim_set_examples(pipeline, folder)
    yield from data.mirror_examples(pipeline, mirrors, partial(data.is_within, _MIRRORS))


def with_detector(classifier: MarkovClassifier, detector: StoredDetector) -> MarkovClassifier:
    extractor = detection.Detecting(detector)
    own = {name: replace(BUILT_IN[name], extractor=extractor) for name in detection.PREDICATES}
    return replace(classifier, defined=own)


def with_evidence(pipeline: Pipeline, claims: Sequence[data.Example]) -> list[Example]:
    """Each claim as an answer of its own."""
    examples: list[Example] = []
    for batch in batches(progress(claims, "Examining", unit=" claims"), lambda _: 1, _BATCH):
        alone = [
            one._replace(pid=f"P{number}", setting=one.setting._replace(claims=1, previous=None))
            for number, one in enumerate(filter(None, (c.retrieved for c in batch)), len(examples))
        ]
        for claim, checked in zip(batch, pipeline.find_evidence(alone), strict=True):
            rejection = NOT_ENTAILMENT if claim.label == ENTAILMENT else claim.label
            label = rejection if claim.is_faulty else ENTAILMENT
            examples.append(Example(checked.findings, label, not claim.is_faulty))
    return examples


def check_threshold(
    classifier: MarkovClassifier,
    claims: Sequence[data.Example],
    examples: Sequence[Example],
    false_alarms: float,
) -> float:
    """That which rejects this share of the faithful twins."""
    answers = defaultdict(list)
    for claim, example in zip(claims, examples, strict=True):
        if claim.kind == "faithful":
            answers[claim.answer].append(example)
    chances = probabilities(classifier, list(answers.values()))
    return float(np.round(min(threshold_for(chances, false_alarms), 0.5), 2))

"""What each shipped model learns from."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from rte_mln.classifiers.markov import MarkovClassifier
from rte_mln.features.encoders.checkpoints import DEFAULT_ENCODER, LARGE_ENCODER
from rte_mln.features.encoders.detector import shipped_heads
from rte_mln.features.lexicons.knowledge import Knowledge
from rte_mln.features.lexicons.lexicon import load_lexicon
from rte_mln.features.semantics.figures.numerals import find_numerals
from rte_mln.model.loading import load
from rte_mln.model.model import Model, markov
from rte_mln.model.storage import Contents
from rte_mln.model.training import train, untrained
from rte_mln.pairs import NEUTRAL, Pair
from rte_mln.pipeline.stages import Pipeline
from rte_mln.readers import read_pairs
from rte_mln.rebuild.detector_data import (
    Example,
    answer_examples,
    examples_in,
    is_within,
    mirror_examples,
    near_miss_examples,
    pair_examples,
    wording_examples,
)
from rte_mln.rebuild.detector_training import StoredDetector
from rte_mln.rebuild.labelled import OF_FIGURES, read_rows
from rte_mln.rebuild.rule_training import (
    answer_claims,
    check_threshold,
    with_detector,
    with_evidence,
)
from rte_mln.rebuild.states import unread

# The share of the faithful dev twins that `check` may reject at its default threshold.
_FALSE_ALARMS = {"hybrid": 0.22, "hybrid-large": 0.22, "full": 0.42}
_UNRELATED = 500
# The slices of these sets that teach the choice of workings.
_TWINS, _MIRRORS = (0.0, 0.3), (0.0, 0.15)


class Inputs(NamedTuple):
    rte2_dev: Path
    # The folder that holds twins, training, claims and logic.
    data: Path
    # The repository's own sets.
    written: Path

    @property
    def mirrors(self) -> Path:
        return self.written / "mirrors"

    @property
    def near_misses(self) -> Path:
        return self.written / "near_misses"


def short_pairs(inputs: Inputs) -> dict[str, list[Pair]]:
    """The dev sets of RTE, with all 800 pairs of RTE-2, and those of logic."""
    sets = {"rte1": "rte1-dev", "rte2": str(inputs.rte2_dev), "rte3": "rte3-dev"}
    for file in sorted(inputs.data.glob("logic/*-dev.*")):
        sets[file.name.partition("-")[0]] = str(file)
    return {name: list(read_pairs(source)) for name, source in sets.items()}


def _pipeline(name: str) -> Pipeline:
    knowledge = Knowledge(load_lexicon(), encoder=None if name == "full" else DEFAULT_ENCODER)
    return Pipeline(untrained(name), knowledge, always_split=True)


def detector_claims(inputs: Inputs) -> list[Example]:
    pipeline = _pipeline("full")
    pairs = pair_examples(pipeline, short_pairs(inputs))
    misses = wording_examples(pipeline, inputs.near_misses)
    return [*answer_examples(pipeline, inputs.data, inputs.mirrors), *pairs, *misses]


def working_claims(inputs: Inputs) -> tuple[Pipeline, list[Example]]:
    """Those that teach which working a claim asks for. The rules learn from other twins."""
    pipeline = _pipeline("full")
    twins = read_rows(inputs.data / "twins" / "dev.jsonl.xz")
    sets = {name: pairs for name, pairs in short_pairs(inputs).items() if name == "equate_awp"}
    claims = [
        *examples_in(pipeline, "twins", (row for row in twins if is_within(_TWINS, row.group))),
        *mirror_examples(pipeline, inputs.mirrors, partial(is_within, _MIRRORS)),
        *pair_examples(pipeline, sets),
    ]
    for name in ("general", "figures"):
        found = near_miss_examples(pipeline, inputs.near_misses, name)
        claims += (one for one in found if one.kind in OF_FIGURES or not one.is_faulty)
    known = (one for one in claims if one.is_faulty is not None)
    return pipeline, [one for one in known if any(find_numerals(one.claim))]


def _unrelated(pairs: Sequence[Pair]) -> list[Pair]:
    """Hypotheses against another pair's text, a case that the dev sets lack."""
    drawn = random.Random(0).sample(pairs, _UNRELATED + 1)
    return [Pair(other.text, own.hypothesis, NEUTRAL) for own, other in pairwise(drawn)]


def teaching_claims(pipeline: Pipeline, inputs: Inputs) -> list[Example]:
    """Those that the rules learn from."""
    answers = answer_claims(pipeline, inputs.data, inputs.mirrors)
    sets = short_pairs(inputs)
    sets["unrelated"] = _unrelated([pair for own in sets.values() for pair in own])
    misses = near_miss_examples(pipeline, inputs.near_misses, "held-out")
    claims = [*answers, *pair_examples(pipeline, sets), *misses]
    return [claim for claim in claims if claim.is_faulty is not None]


def _already_read(claims: Sequence[Example]) -> list[Example]:
    missing = set(unread([claim.sides for claim in claims]))
    return [claim for claim in claims if claim.sides not in missing]


def _with_hybrids_weights(rules: MarkovClassifier) -> MarkovClassifier:
    return replace(rules, weights=markov(load("hybrid")._classifier, "weights").weights)


def _for_answers(name: str, inputs: Inputs) -> Model:
    """A hybrid learns from the claims that the detector's training has read, each held out.

    For `hybrid-large` the base encoder stands in for the large one, which is too slow.
    """
    pipeline = _pipeline(name)
    rules: MarkovClassifier = markov(pipeline.classifier, "weights")
    claims = teaching_claims(pipeline, inputs)
    if name != "full":
        claims = _already_read(claims)
        detector = StoredDetector(shipped_heads(), claims)
        pipeline = replace(pipeline, classifier=with_detector(rules, detector))
    else:
        # A mirror item's words say nothing of its label, and words are all that `full` has.
        claims = [claim for claim in claims if not claim.origin.startswith("mirror")]
    count = len(claims)
    if name == "hybrid-large":
        # It takes `hybrid`'s weights, and needs only the claims that set its threshold.
        claims = [claim for claim in claims if claim.kind == "faithful"]
    examples = with_evidence(pipeline, claims)
    learned = rules.fit(examples) if name != "hybrid-large" else _with_hybrids_weights(rules)
    threshold = check_threshold(learned, claims, examples, _FALSE_ALARMS[name])
    knowledge = pipeline.knowledge
    if name == "hybrid-large":
        knowledge = replace(knowledge, encoder=LARGE_ENCODER)
    return Model(Contents(name, learned, knowledge, count, threshold))


def train_shipped(name: str, inputs: Inputs) -> Model:
    if name in _FALSE_ALARMS:
        return _for_answers(name, inputs)
    return train([pair for n in (1, 2, 3) for pair in read_pairs(f"rte{n}-dev")], name)

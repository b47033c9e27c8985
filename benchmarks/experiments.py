"""Score the shipped models on labelled sets. Parses and the encoder's states are kept on disk."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import expit

import rte_mln
from rte_mln import Pair, Prediction
from rte_mln.features.encoders.detector import shipped_heads
from rte_mln.features.evidence.extraction import Findings
from rte_mln.pipeline.stages import Pipeline
from rte_mln.rebuild.detector_training import StoredDetector
from rte_mln.rebuild.recipes import Inputs
from rte_mln.rebuild.rule_training import with_detector

RTE = ("rte1", "rte2", "rte3")
CLAIMS = ("qags_xsum", "qags_cnndm", "cliff", "wice", "ragtruth_summary", "ragtruth_qa")
LOGIC = (
    *("equate_news", "equate_rte", "equate_reddit", "equate_awp", "temporal_order"),
    *("temporal_duration", "med", "conjnli", "commitmentbank", "sherliic"),
)
RAGTRUTH = ("qa", "summary", "data2txt")
_BATCH = 50
# A pair's prediction, and the atoms of each of its claims.
Result = tuple[Prediction, list[Findings]]


def inputs(data: Path) -> Inputs:
    return Inputs(data / "rte" / "RTE2_dev.xml", data, Path("datasets"))


def labelled(data: Path, name: str, split: str = "test", most: int = 0) -> list[Pair]:
    """With `most`, a random sample. A smaller one lies within a larger."""
    folder = "claims" if name in CLAIMS else "ragtruth" if name in RAGTRUTH else "logic"
    source = f"{name}-{split}" if name in RTE else data / folder / f"{name}-{split}.jsonl.xz"
    pairs = list(rte_mln.read_pairs(source))
    random.Random(0).shuffle(pairs)
    return pairs[: most or None]


def pipeline_of(name: str, *, as_check: bool = False) -> Pipeline:
    """That of `predict`, or of `check` with its default threshold."""
    model = rte_mln.load(name)
    pipeline = model._checker(None) if as_check else model._pipeline(0.5)
    classifier = with_detector(model._classifier, StoredDetector(shipped_heads()))
    return replace(pipeline, classifier=classifier, remember=True, checks_citations=False)


def results(pipeline: Pipeline, pairs: Sequence[Pair]) -> Iterator[Result]:
    for start in range(0, len(pairs), _BATCH):
        yield from pipeline.run(pairs[start : start + _BATCH])


def chance_by(findings: Findings, support: str, fault: str) -> float:
    odds = sum(findings.atoms[support].values()) - sum(findings.atoms[fault].values())
    return float(expit(odds))


def detector_alone(findings: Findings) -> float:
    return chance_by(findings, "DetectedSupport", "DetectedFault")


def encoder_alone(findings: Findings) -> float:
    return chance_by(findings, "EncoderAccepts", "EncoderRejects")


def chances(name: str, found: Sequence[Result]) -> dict[str, np.ndarray]:
    """The model's probability for each pair and, for a hybrid, those of its parts."""
    scores = {name: np.array([prediction.probability for prediction, _ in found])}
    if name.startswith("hybrid"):
        for part, chance in (("detector", detector_alone), ("encoder", encoder_alone)):
            scores[part] = np.array([min(map(chance, claims), default=0) for _, claims in found])
    return scores


def gold(pairs: Sequence[Pair]) -> np.ndarray:
    return np.array([pair.label == "entailment" for pair in pairs])


def accuracy(gold: np.ndarray, chances: np.ndarray) -> float:
    return 100 * float(np.mean(gold == (chances >= 0.5)))

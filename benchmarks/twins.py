"""`check` on the test twins: `python benchmarks/twins.py DATA MODEL`.

`blind` in place of a model trains and scores a detector that sees no source. It needs PyTorch.
"""

import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import experiments as ex
import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from rte_mln.evaluation.detection import content_words
from rte_mln.pipeline.stages import Pipeline
from rte_mln.rebuild.detector_data import examples_in, share_of
from rte_mln.rebuild.detector_training import StoredDetector, lessons_of
from rte_mln.rebuild.labelled import Row, read_rows

BLIND_SHARE = 0.25


class Scored(NamedTuple):
    row: Row
    # Each claim's probability, and whether it holds the planted error.
    chances: np.ndarray
    faulty: np.ndarray


@dataclass(frozen=True)
class Focused(Pipeline):
    """It checks only the claims that an edit bears on. No claim's score depends on the others."""

    spans: tuple = ()

    def split(self, pair):
        split = super().split(pair)
        kept = [one for one in split.claims if overlaps(one.span, self.spans)]
        return split._replace(claims=kept)


def overlaps(span, spans) -> bool:
    return any(start < span[1] and span[0] < end for start, end in spans)


def touches(claim, spans) -> bool:
    return overlaps((claim.start, claim.end), spans)


def share(flags) -> str:
    flags = list(flags)
    return f"{np.mean(flags):.1%} of {len(flags)}"


def show_verdicts(name: str, scored: list[Scored], threshold: float) -> None:
    faithful = [one.chances for one in scored if one.row.kind == "faithful"]
    wrong = [one for one in scored if one.row.unsupported and one.row.kind != "citation"]
    weakest = [one.chances[one.faulty].min(initial=1) for one in wrong]
    true = np.concatenate(faithful)
    area = roc_auc_score([1] * len(true) + [0] * len(wrong), [*true, *weakest])
    caught = defaultdict(list)
    for one, chance in zip(wrong, weakest, strict=True):
        for key in (f"edited {one.row.edited}", one.row.kind):
            caught[key].append(chance < threshold)
    print(f"{name} at {threshold:.2f}: AUC of claims {area:.3f}")
    print("  faithful answers that pass:", share(one.min() >= threshold for one in faithful))
    print("  rejected:", "; ".join(f"{key} {share(own)}" for key, own in sorted(caught.items())))


def show_at_equal_passes(name: str, scored: list[Scored], passing: float) -> None:
    lowest = [one.chances.min() for one in scored if one.row.kind == "faithful"]
    show_verdicts(name, scored, sorted(lowest)[round((1 - passing) * len(lowest))])


def show_reading(rows: list[Row], found: list[ex.Result]) -> None:
    words, flags = Counter(), defaultdict(list)
    for row, (prediction, atoms) in zip(rows, found, strict=True):
        claims, errors = prediction.claims, [] if row.kind == "citation" else row.unsupported
        is_miscited = any(claim.miscited for claim in claims)
        if row.kind == "citation":
            is_found = any(one.miscited and touches(one, row.unsupported) for one in claims)
            flags["wrong citations found"].append(is_found)
        if row.kind == "faithful" and any(claim.citations for claim in claims):
            flags["faithful answers that cite, with a false alarm"].append(is_miscited)
        if row.kind == "faithful":
            for span in row.filler:
                is_rejected = any(not one.entails and touches(one, [span]) for one in claims)
                flags["filler rejected"].append(is_rejected)
        if row.is_mended:
            flags["errors that an edited source made right, accepted"].append(prediction.entails)
        if errors:
            flags["errors outside every claim"].append(not any(touches(c, errors) for c in claims))
        for claim, own in zip(claims, atoms, strict=True):
            is_faulty = touches(claim, errors)
            if row.kind == "faithful" or is_faulty or touches(claim, row.mended):
                for name in filter(own.atoms.get, ("ProvedBy", "RefutedBy")):
                    flags["proofs that are right"].append(is_faulty == (name == "RefutedBy"))
            if is_faulty and not claim.entails:
                inside = content_words(row.answer, [(claim.start, claim.end)])
                gold = content_words(row.answer, errors) & inside
                marked = content_words(row.answer, claim.unsupported)
                words.update(both=2 * len(gold & marked), sizes=len(gold) + len(marked))
    print(f"word F1 of the marks: {words['both'] / words['sizes']:.3f}")
    for name, own in flags.items():
        print(f"{name}: {share(own)}")


def result_of(pipeline: Pipeline, row: Row) -> ex.Result:
    pipeline = replace(pipeline, checks_citations=row.kind in ("faithful", "citation"))
    if row.edited:
        pipeline = Focused(**vars(pipeline), spans=(*row.unsupported, *row.mended))
    return pipeline.run([row.pair])[0]


def score_model(name: str, rows: list[Row]) -> None:
    pipeline = ex.pipeline_of(name, as_check=True)
    found = [result_of(pipeline, row) for row in rows]
    show_reading(rows, found)
    scored = [
        Scored(
            row,
            np.array([claim.probability for claim in one.claims]),
            np.array([touches(claim, row.unsupported) for claim in one.claims], bool),
        )
        for row, (one, _) in zip(rows, found, strict=True)
    ]
    show_verdicts(name, scored, pipeline.threshold)
    faithful = [one for row, (one, _) in zip(rows, found, strict=True) if row.kind == "faithful"]
    parts = {"detector alone": ex.detector_alone, "encoder alone": ex.encoder_alone}
    for part, chance in parts.items() if name != "full" else ():
        own = [
            one._replace(chances=np.array(list(map(chance, atoms))))
            for one, (_, atoms) in zip(scored, found, strict=True)
        ]
        show_at_equal_passes(part, own, np.mean([one.entails for one in faithful]))


def score_blind(data: Path, rows: list[Row]) -> None:
    from rte_mln.rebuild.head import Settings, train_head

    pipeline = ex.pipeline_of("hybrid", as_check=True)
    dev = (r for r in read_rows(data / "twins" / "dev.jsonl.xz") if share_of(r.group) < BLIND_SHARE)
    blind = [one._replace(context="") for one in examples_in(pipeline, "twins", dev)]
    detect = StoredDetector([train_head(lessons_of(blind), Settings()).arrays()])
    scored = []
    for row in rows:
        claims = list(pipeline.retrieve("P", row.pair, pipeline.split(row.pair).claims))
        found = detect([("", one.setting.topic + one.claim.reading.text) for one in claims])
        faulty = [overlaps(one.claim.span, row.unsupported) for one in claims]
        scored.append(Scored(row, expit([one.odds for one in found]), np.array(faulty, bool)))
    show_at_equal_passes("no source", scored, 0.75)


def main() -> None:
    data, name = Path(sys.argv[1]), sys.argv[2]
    rows = list(read_rows(data / "twins" / "test.jsonl.xz"))
    if name == "blind":
        score_blind(data, rows)
    else:
        score_model(name, rows)


if __name__ == "__main__":
    main()

"""The claims that the detector learns from, each as the pipeline would hand it over."""

import random
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rte_mln.answers.citations import named_by
from rte_mln.pairs import ENTAILMENT, Pair
from rte_mln.pipeline.stages import Pipeline, Retrieved
from rte_mln.rebuild.labelled import OF_FIGURES, Row, mirror_rows, near_miss_rows, read_rows
from rte_mln.text.sentences import Span

CLAIM_SETS = ("cliff", "qags_cnndm", "qags_xsum", "ragtruth_qa", "ragtruth_summary", "wice")
# How many claims to draw from each public set, half of them faulty where it has both classes.
# The encoder's time sets these numbers.
PUBLIC_CLAIMS = {
    "ragtruth_qa": 2400,
    "defacto": 1800,
    "infotabs": 1500,
    "factcg": 1200,
    "bump": 700,
    "qafeedback": 300,
    "wice_tokens": 400,
    "expertqa": 500,
    "quintd": 1000,
}
# Spans that cover whole sentences say nothing of words.
_WITHOUT_MARKS = ("qags_cnndm", "qags_xsum")
_CITED_SHARE = 0.25


class Example(NamedTuple):
    origin: str
    group: str
    # Names the answer that it is a claim of.
    answer: str
    context: str
    # With its topic.
    claim: str
    # None where it is known only that some claim of the answer is faulty.
    is_faulty: bool | None
    # The claim's faulty characters, where those are known.
    marks: tuple[Span, ...] | None
    kind: str = ""
    # Its answer's label, which for a lone claim may be one of three.
    label: str = ""
    # What the rules need of it.
    retrieved: Retrieved | None = None

    @property
    def sides(self) -> tuple[str, str]:
        return self.context, self.claim


def share_of(group: str) -> float:
    """A number from 0 to 1, by which groups are sampled."""
    return zlib.crc32(group.encode()) / 2**32


def is_within(shares: tuple[float, float], group: str) -> bool:
    return shares[0] <= share_of(group) < shares[1]


def _touches(span: Span | None, spans: Iterable[Span]) -> bool:
    return bool(span and any(start < span[1] and span[0] < end for start, end in spans))


def _example(origin: str, name: str, row: Row, one: Retrieved, is_alone: bool) -> Example:
    topic, reading = one.setting.topic, one.claim.reading
    errors = [] if row.kind == "citation" else row.unsupported
    places = [n for n in range(len(reading)) if errors and _touches(reading.span(n, n + 1), errors)]
    marks: tuple[Span, ...] | None = tuple((len(topic) + n, len(topic) + n + 1) for n in places)
    is_faulty: bool | None = bool(places) or _touches(one.claim.span, errors)
    if row.label != ENTAILMENT and not row.unsupported:
        is_faulty = True if is_alone else None
    elif not is_faulty and _touches(one.claim.span, row.unchecked):
        is_faulty = None
    if is_faulty is not False and (not places or origin in _WITHOUT_MARKS):
        marks = None
    kind = f"{row.edited} {row.kind}".strip()
    claim = topic + reading.text
    context = one.setting.context
    return Example(origin, row.group, name, context, claim, is_faulty, marks, kind, row.label, one)


def examples_in(pipeline: Pipeline, origin: str, rows: Iterable[Row]) -> Iterator[Example]:
    """Of a twin that was edited, only the claim that the edit bears on."""
    for number, row in enumerate(rows):
        if row.kind == "citation":
            continue
        claims = pipeline.split(pair := row.pair).claims
        is_alone = len(claims) == 1
        if row.edited:
            claims = [one for one in claims if _touches(one.span, row.unsupported + row.mended)]
        for one in pipeline.retrieve("P", pair, claims):
            yield _example(origin, f"{origin} {number}", row, one, is_alone)


def cited_examples(pipeline: Pipeline, rows: Iterable[Row]) -> Iterator[Example]:
    """True claims against what they cite alone. A wrong citation takes their evidence away."""
    draw = random.Random(0)
    for number, row in enumerate(rows):
        if row.kind not in ("citation", "faithful") or len(row.sources) < 2:
            continue
        sources = pipeline.sources_of(pair := row.pair)
        names = [document.name for document in sources.documents]
        for claim in pipeline.split(pair).claims:
            cited = [one for c in claim.citations for one in named_by(c, sources.citables, names)]
            is_wrong = any(_touches(c.span, row.unsupported) for c in claim.citations)
            if cited and (is_wrong or (not row.unsupported and draw.random() < _CITED_SHARE)):
                (one,) = pipeline.retrieve("P", pair, [claim], sources.only(cited))
                example = _example("cited", f"cited {number}", row, one, True)
                yield example._replace(is_faulty=is_wrong, marks=None if is_wrong else ())


def mirror_examples(
    pipeline: Pipeline, folder: Path, keeps: Callable[[str], bool] = bool
) -> Iterator[Example]:
    """One wording of each claim against both worlds, so that wording alone tells nothing."""
    for path in sorted(folder.glob("*.txt")):
        chosen = []
        for number, rows in enumerate(mirror_rows(path)):
            wordings = (
                [[rows[0], rows[3]], rows[1:3]] if len(rows) == 4 else [[row] for row in rows]
            )
            telling = [
                pair for pair in wordings if any(row.unsupported for row in pair)
            ] or wordings
            chosen += telling[number % len(telling)]
        yield from examples_in(
            pipeline, f"mirror {path.stem}", (row for row in chosen if keeps(row.group))
        )


def _balanced(examples: Iterable[Example], count: int) -> list[Example]:
    found: dict[bool | None, list[Example]] = {True: [], False: [], None: []}
    seen = set()
    for example in islice(examples, 8 * count):
        if (example.answer, example.is_faulty) not in seen:
            seen.add((example.answer, example.is_faulty))
            found[example.is_faulty].append(example)
        if min(len(found[True]), len(found[False])) >= count // 2:
            break
    return found[True][: count // 2] + found[False][: count // 2]


def public_examples(pipeline: Pipeline, data: Path) -> Iterator[Example]:
    for name, count in PUBLIC_CLAIMS.items():
        rows = list(read_rows(data / "training" / f"{name}.jsonl.xz"))
        random.Random(0).shuffle(rows)
        yield from _balanced(examples_in(pipeline, f"{name} train", rows), count)


def pair_examples(pipeline: Pipeline, sets: Mapping[str, Sequence[Pair]]) -> Iterator[Example]:
    """Short pairs, such as RTE's, so that the detector is at home with those too."""
    for name, pairs in sets.items():
        groups = (f"{name} {pair.row.get('group', n)}" for n, pair in enumerate(pairs))
        rows = (
            Row(group, [pair.text], "", pair.hypothesis, str(pair.label), [], [], [], [])
            for group, pair in zip(groups, pairs, strict=True)
        )
        yield from examples_in(pipeline, name, rows)


def near_miss_examples(pipeline: Pipeline, folder: Path, name: str) -> Iterator[Example]:
    return examples_in(pipeline, f"near misses, {name}", near_miss_rows(folder / f"{name}.txt"))


def wording_examples(pipeline: Pipeline, folder: Path) -> Iterator[Example]:
    """The detector does no arithmetic, so it reads few of the near misses that need some."""
    yield from near_miss_examples(pipeline, folder, "held-out")
    for name in ("general", "wording"):
        found = near_miss_examples(pipeline, folder, name)
        yield from (one for one in found if one.kind not in OF_FIGURES)


def claim_set_examples(pipeline: Pipeline, data: Path) -> Iterator[Example]:
    for name in CLAIM_SETS:
        yield from examples_in(pipeline, name, read_rows(data / "claims" / f"{name}-dev.jsonl.xz"))


def answer_examples(pipeline: Pipeline, data: Path, mirrors: Path) -> Iterator[Example]:
    twins = list(read_rows(data / "twins" / "dev.jsonl.xz"))
    yield from examples_in(pipeline, "twins", twins)
    yield from cited_examples(pipeline, twins)
    yield from claim_set_examples(pipeline, data)
    yield from mirror_examples(pipeline, mirrors)
    yield from public_examples(pipeline, data)

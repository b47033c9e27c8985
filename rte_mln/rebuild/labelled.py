"""Labelled answers, from twins, public sets, mirror items and near misses, in one shape."""

import json
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from rte_common.io.files import read_lines
from rte_mln.pairs import ENTAILMENT, NOT_ENTAILMENT, Pair, named_sources, with_sources
from rte_mln.text.sentences import Span

_CHOICE = re.compile("⟦([^⟦⟧¦]*)¦([^⟦⟧¦]*)⟧")
_TRUE_IN_BOTH = "="
_WORD = re.compile(r"\w+")
_MOST_CHANGED_WORDS = 5
# The kinds of near miss that turn on a figure.
OF_FIGURES = ("sum", "change", "duration", "unit")


class Row(NamedTuple):
    # Rows of one group share their sources, or nearly.
    group: str
    sources: list[str]
    question: str
    answer: str
    label: str
    unsupported: list[Span]
    filler: list[Span]
    # Spans that nobody judged, and those of an error that an edit to the sources made true.
    unchecked: list[Span]
    mended: list[Span]
    kind: str = ""
    # What was changed to make this twin: nothing, "answer", "sources" or "both".
    edited: str = ""

    @property
    def is_mended(self) -> bool:
        return self.edited == "both"

    @property
    def has_edited_sources(self) -> bool:
        return self.edited == "sources"

    @property
    def pair(self) -> Pair:
        return with_sources(named_sources(self.sources), self.answer, self.question)


def read_rows(path: Path) -> Iterator[Row]:
    for fields in map(json.loads, read_lines(path)):
        spans = ("unsupported", "filler", "unchecked", "mended")
        unsupported, filler, unchecked, mended = (
            [(start, end) for start, end in fields.get(name) or ()] for name in spans
        )
        yield Row(
            str(fields.get("group", fields["id"])),
            fields.get("sources") or [fields["text"]],
            fields.get("question") or "",
            fields.get("answer") or fields["hypothesis"],
            fields["label"],
            unsupported,
            filler,
            unchecked,
            mended,
            fields.get("kind", ""),
            fields.get("edited", ""),
        )


def _in_world(text: str, world: int) -> str:
    return _CHOICE.sub(lambda choice: choice[world + 1].removeprefix(_TRUE_IN_BOTH), text)


def mirror_rows(path: Path) -> Iterator[list[Row]]:
    """For each line of claims, every wording against each of its item's two worlds."""
    for number, item in enumerate(re.split(r"(?m)^=== .*\n", path.read_text("utf-8"))[1:]):
        top, _, claims = item.partition("--- claims\n")
        question, *sources = re.split(r"(?m)^--- source.*\n", top)
        for line in filter(str.strip, claims.splitlines()):
            choice, rows = _CHOICE.search(line), []
            for world, side in [(0, 0), (0, 1), (1, 1), (1, 0)] if choice else [(0, 0), (1, 1)]:
                words = choice[side + 1] if choice else ""
                is_true = world == side or words.startswith(_TRUE_IN_BOTH)
                start = choice.start() if choice else 0
                rows.append(
                    Row(
                        f"{path.stem}-{number}",
                        [_in_world(source, world).strip() for source in sources],
                        _in_world(question.removeprefix("Q:").strip(), world),
                        _in_world(line, side),
                        ENTAILMENT if is_true else NOT_ENTAILMENT,
                        [] if is_true else [(start, start + max(len(words), 1))],
                        [],
                        [],
                        [],
                    )
                )
            yield rows


def _changed_words(true: str, miss: str) -> list[Span]:
    """Those of the miss, if they are few enough to be its fault."""
    words = list(_WORD.finditer(miss))
    matcher = SequenceMatcher(None, _WORD.findall(true), [word[0] for word in words])
    changes = [(j, end) for tag, _, _, j, end in matcher.get_opcodes() if tag != "equal"]
    spans = [words[n].span() for first, end in changes for n in range(first, end)]
    is_dropped = any(first == end for first, end in changes)
    return [] if is_dropped or len(spans) > _MOST_CHANGED_WORDS else spans


def near_miss_rows(path: Path) -> Iterator[Row]:
    """Each line has a kind, a text, and then true claims, each followed by its near miss."""
    for number, line in enumerate(filter(str.strip, read_lines(path))):
        kind, text, *claims = line.strip().split(" | ")
        row = Row(f"{path.stem}-{number}", [text], "", "", ENTAILMENT, [], [], [], [], kind)
        for true, miss in zip(claims[::2], claims[1::2], strict=True):
            # In "fell by 5" for "rose by 5", it is the figure that no longer follows.
            faults = [] if kind in OF_FIGURES else _changed_words(true, miss)
            yield row._replace(answer=true)
            yield row._replace(answer=miss, label=NOT_ENTAILMENT, unsupported=faults)

"""Cut a source into units of about a sentence, each with what it needs to stand alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from mln_models import word_list
from rte_mln.documents.checkboxes import (
    BOX,
    take_box,
    with_box_in_words,
    with_choices_in_words,
    with_radios_as_boxes,
)
from rte_mln.documents.formats import read_blocks
from rte_mln.documents.parts import LONG_VALUE_LEVEL, Block, Cell, Unread
from rte_mln.text.cleaning import clean, mend_broken_words
from rte_mln.text.mapped import Mapped, join
from rte_mln.text.sentences import Span, split_sentences

# A longer sentence is cut, at a comma if there is one, into pieces of at most half this.
_LONGEST_UNIT = 800
# Editors wrap their lines at a width between these.
_NARROWEST_WRAP, _WIDEST_WRAP = 40, 130
_SPEAKER = re.compile(
    r"(?:[\[(]?\d\d?:\d\d(?::\d\d)?[\])]? )?"
    r"(?P<name>[A-Z][\w.'-]*(?: [A-Z\d][\w.'-]*){0,2}(?: \([^()]{1,30}\))?): (?=\S)"
)
PASSAGE_LABEL = re.compile(
    r"(?i)[^\S\n]*(?:(?:passage|document|source|context|chunk) ?#?(\d{1,3}) ?:"
    r"|\[(\d{1,3})\](?![:(]))"
)
_PAST_VERB = re.compile(r"(?:[a-z]+ly )?[A-Za-z][a-z]+ed\b(?! by)")
_QUOTATION = re.compile(r'(?<!\w)"(?=\S)[^"]*"')


@dataclass(frozen=True, eq=False)
class Unit:
    kind: str
    own: Mapped
    # What to quote of the source.
    span: Span
    # The sentence that opens its list, and the name before its turn in a transcript.
    lead_in: "Unit | None" = None
    speaker: Mapped | None = None
    # The nearest above it. A heading's own is that of the section which holds its section.
    heading: "Unit | None" = None
    cell: Cell | None = None
    # An item's number, on its first sentence.
    number: str = ""
    # Who is quoted, such as "The witness said", if that stands in another sentence.
    quoted: Mapped | None = None
    # The position of its paragraph or item among the text's blocks.
    block: int = 0

    @property
    def spoken(self) -> Mapped:
        """With its speaker: "Tobin fixed two tests", or "Tobin: it is done"."""
        own = join(self.quoted, ": ", self.own.strip('"')) if self.quoted else self.own
        if not self.speaker:
            return own
        if _PAST_VERB.match(own.text):
            return join(self.speaker, " ", own.replaced([(0, 1, own.text[0].lower())]))
        return join(self.speaker, ": ", own)

    @property
    def reading(self) -> Mapped:
        """Only the nearest lead-ins count, or a deep list would cost the square of its length."""
        parts: list[Mapped | str] = [self.spoken]
        unit = self.lead_in
        while unit and len(parts) < 6:
            parts[:0], unit = [unit.spoken, " "], unit.lead_in
        return join(*parts)

    @property
    def headings(self) -> "list[Unit]":
        """From the outermost to the nearest."""
        return [*self.heading.headings, self.heading] if self.heading else []


class Reading(NamedTuple):
    units: list[Unit]
    warnings: list[str]


class _Sentence(NamedTuple):
    own: Mapped
    speaker: Mapped | None = None
    quoted: Mapped | None = None


def _runs_on(line: str, following: str, width: int) -> bool:
    """Whether a line break is only where the line was wrapped."""
    if _SPEAKER.match(following) or PASSAGE_LABEL.match(following) or BOX.match(following):
        return False
    if following[0].islower() or line.endswith(",") or line.split()[-1] in word_list("stop_words"):
        return True
    is_full = len(line) + len(following.split()[0]) >= 0.85 * width
    return is_full and _NARROWEST_WRAP <= width <= _WIDEST_WRAP and not line.endswith(":")


def _lines(text: Mapped) -> Iterator[Mapped]:
    text = mend_broken_words(text)
    lines = list(re.finditer(r"\S(?:[^\r\n]*\S)?", text.text))
    width, start = max((len(line[0]) for line in lines), default=0), 0
    for line, following in pairwise(lines):
        if not _runs_on(line[0], following[0], width):
            yield text[start : line.end()]
            start = following.start()
    yield text[start:]


def _pieces(sentence: Mapped) -> Iterator[Mapped]:
    start, half = 0, _LONGEST_UNIT // 2
    while len(sentence) > _LONGEST_UNIT and len(sentence) - start > half:
        ends = (
            sentence.text.rfind(mark, start + half // 2, start + half)
            for mark in (". ", "; ", ", ", " ")
        )
        end = next((end + 1 for end in ends if end > 0), start + half)
        yield sentence[start:end].strip()
        start = end
    yield sentence[start:].strip()


def _who_is_quoted(line: Mapped, spans: list[Span]) -> dict[Span, Mapped]:
    """For each sentence of a long quotation, the words before or after it that name the speaker."""
    quoted: dict[Span, Mapped] = {}
    for start, end in (one.span() for one in _QUOTATION.finditer(line.text)):
        inside = [span for span in spans if span[0] < end - 1 and start < span[1]]
        if len(inside) > 1:
            before, after = line[inside[0][0] : start], line[end : max(inside[-1][1], end)]
            if who := before.strip(",: "):
                quoted |= dict.fromkeys(inside[1:], who)
            elif who := after.strip(",. "):
                quoted |= dict.fromkeys(inside[:-1], who.capitalised())
    return quoted


def _sentences(block: Block, is_source: bool) -> Iterator[_Sentence]:
    if block.kind in ("field", "heading"):
        yield from map(_Sentence, _pieces(clean(block.text)))
        return
    for line in map(clean, _lines(with_radios_as_boxes(block.text))):
        if is_source and (label := PASSAGE_LABEL.match(line.text)):
            line = line[label.end() :].strip()
        speaker = None
        if is_source and (turn := _SPEAKER.match(line.text)):
            speaker, line = line[: turn.end("name")], line[turn.end() :]
        box, line = take_box(with_choices_in_words(line))
        spans = split_sentences(line.text)
        quoted = _who_is_quoted(line, spans) if '"' in line.text else {}
        for span in spans:
            sentence = line[slice(*span)]
            if box and span == spans[0]:
                sentence = with_box_in_words(box, sentence, is_source=is_source)
            for piece in _pieces(sentence):
                yield _Sentence(piece, speaker, quoted.get(span))


def read_text(text: Mapped, *, is_source: bool = True) -> Reading:
    """An answer has no speakers, and no labels of passages."""
    units: list[Unit] = []
    warnings = []
    # The open heading at each level, and the lead-in of the lists at each depth.
    headings: dict[int, Unit] = {}
    lead_ins: dict[int, Unit | None] = {}
    for position, block in enumerate(read_blocks(text)):
        if isinstance(block, Unread):
            warnings.append(block.problem)
            continue
        depth = 0 if block.kind == "heading" else block.depth
        if block.kind == "heading":
            headings = {level: one for level, one in headings.items() if level < block.depth}
        elif block.cell:
            headings.pop(LONG_VALUE_LEVEL, None)
        heading, number, unit = next(reversed(headings.values()), None), block.number, None
        for own, speaker, quoted in _sentences(block, is_source):
            if not any(map(str.isalnum, own.text)) or not (span := block.span or own.span()):
                continue
            if speaker and (unit is None or unit.speaker is not speaker):
                span = join(speaker, own).span() or span
            place = lead_ins.get(depth), speaker, heading
            unit = Unit(block.kind, own, span, *place, block.cell, number, quoted, position)
            units.append(unit)
            number = ""
        if block.kind == "heading" and unit:
            headings[block.depth] = unit
        opens_list = unit is not None and (unit.own.text.endswith(":") or block.kind == "item")
        lead_ins = {at: one for at, one in lead_ins.items() if at <= depth}
        lead_ins[depth + 1] = unit if opens_list and block.kind != "heading" else None
    return Reading(units, list(dict.fromkeys(warnings)))


def read_units(text: str) -> list[Unit]:
    return read_text(Mapped.verbatim(text)).units

"""Split an answer into claims that stand alone, and the spans that claim nothing."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rte_mln.answers.citations import CitationReader, Cited
from rte_mln.answers.clauses import Said, what_is_said
from rte_mln.answers.lists import is_unfinished, joined
from rte_mln.answers.pronouns import with_referents
from rte_mln.answers.replies import as_statements, is_polar
from rte_mln.documents.units import Unit, read_text
from rte_mln.features.lexicons.lexicon import Lexicon
from rte_mln.text.mapped import Mapped, join
from rte_mln.text.sentences import Span

_REASONING = re.compile(
    r"<(think|thinking|reasoning|scratchpad)>(?:(?!<\1>).)*?</\1>", re.IGNORECASE | re.DOTALL
)
# Prose in a fence is still prose, and <s> round a whole answer is a model's own token.
_WRAPPED = re.compile(
    r"\A\s*<s>(?P<tagged>(?:(?!</?s>).)*+)(?:</s>)?\s*\Z"
    r"|^```(?P<format>\w*)[^\S\n]*\n(?P<fenced>.*?)^```[^\S\n]*$",
    re.MULTILINE | re.DOTALL,
)
_PROSE = re.compile(r"\s*[A-Z][^=;{}<>]*\w[.!]\s*")
_FOOTNOTE = re.compile(r"\[\^?\w+\]:? ")
_REFERENCES = re.compile(r"(?:sources?|references?|citations?)(?: used)?:?", re.IGNORECASE)
_STRAY_MARKS = re.compile(r"\*{2,}|(?<!\w)__|__(?!\w)")
# An emoji that serves as a bullet or as an item's number, or that follows a sentence.
_EMOJI = r"(?:[☀-➿⭐🌀-🫶]\ufe0f?\u200d?)++"
_KEYCAP = r"\ufe0f?\u20e3"
_ORNAMENT = re.compile(rf"^{_EMOJI} *|^\d{_KEYCAP} *(?=[A-Z])|{_KEYCAP}|(?<=[.!]) {_EMOJI}$")
# "**Revenue.** Up 9%" is a label and what it says.
_STOP_AFTER_A_LABEL = re.compile(r"^[ *-]*\*\*\w+(?: \w+)?(\.)\*\* +\w", re.MULTILINE)
_EMPHASIS = "*_`~"


class Claim(NamedTuple):
    span: Span
    # What is checked: the words with their referents, and with no filler or citation marks.
    reading: Mapped
    # The labels that it stands under, from the outermost: "Pro plan", "Fees".
    topics: tuple[Mapped, ...] = ()
    citations: tuple[Cited, ...] = ()


class Split(NamedTuple):
    claims: list[Claim]
    skipped: list[Span]
    warnings: Sequence[str] = ()


def unsplit(answer: str) -> Split:
    return Split([Claim((0, len(answer)), Mapped.verbatim(answer))], [])


class _Splitter:
    def __init__(self, units: list[Unit], question: str, names: Sequence[str]) -> None:
        self.claims: list[Claim] = []
        self._units, self._question = units, question
        self._citations = CitationReader(names)
        self._lead_ins = {unit.lead_in for unit in units}
        # What each heading and lead-in hands down, and the label that opened this paragraph.
        self._handed_down: dict[Unit, tuple[Said, list[Cited]]] = {}
        self._opening: tuple[int, Mapped] | None = None
        self._cited_by_row: dict[Span, list[Cited]] = {}
        self._lists_references = False
        self._block = -1

    def read(self) -> None:
        for unit, following in pairwise([*self._units, None]):
            if unit and unit.kind != "code":
                self._read(unit, following)

    def _read(self, unit: Unit, following: Unit | None) -> None:
        own = unit.own.sub(_STRAY_MARKS, "").sub(_ORNAMENT, "")
        note = _FOOTNOTE.match(own.text)
        is_listed = self._lists_references and bool(note or unit.kind == "item")
        self._lists_references = is_listed or bool(_REFERENCES.fullmatch(own.text))
        follows_a_sentence, self._block = unit.block == self._block, unit.block
        is_late = follows_a_sentence and own.text.startswith(("(", "["))
        own, cited = self._citations.take_from(own[note.end() :] if note and not is_late else own)
        if not any(map(str.isalnum, own.text)):
            self._cite_in_last_claim(cited)
            return
        if is_late:
            late = [one for one in cited if one.span < (own.span() or unit.span)]
            self._cite_in_last_claim(late)
            cited = cited[len(late) :]
        if unit.cell and cited and not self._citations.take_from(unit.cell.value)[0]:
            is_last = following is None or following.span != unit.span
            self._cite_in_row(unit, unit.cell.row, cited, is_last)
            return
        if unit.kind == "field":
            cited = [*self._cited_by_row.get(unit.span, ()), *cited]
            self._add(unit, self._own_words(unit), Said(own, None, True), cited)
            return
        is_reply = bool(self._question) and not self.claims and not unit.lead_in
        if is_reply and is_polar(own.text):
            self._add_replies(unit, own, cited)
            return
        leads = unit.kind == "heading" or unit in self._lead_ins
        is_open = unit.kind == "paragraph" and not own.text.endswith((".", "!"))
        said = what_is_said(own, may_be_label=bool(following) and (leads or is_open))
        self._handed_down[unit] = said, cited
        if said.label and said.words:
            self._opening = unit.block, said.label
        # An entry among the references names a source, unless it is a sentence.
        if not said.words or ((note or is_listed) and not said.is_sentence):
            return
        if is_reply and not (said.is_sentence or leads or unit.heading or ":" in own.text):
            self._add_replies(unit, said.words, cited)
        elif not (unit in self._lead_ins and is_unfinished(said)):
            self._add(unit, unit.span, said, cited)

    def _cite_in_last_claim(self, cited: list[Cited]) -> None:
        """A mark may stand after its sentence's stop."""
        if self.claims:
            last = self.claims[-1]
            self.claims[-1] = last._replace(citations=(*last.citations, *cited))

    def _cite_in_row(self, cell: Unit, name: Mapped, cited: list[Cited], is_last: bool) -> None:
        """A column of citations serves the cells before it, or else those after, or the name."""
        if not self.claims or self.claims[-1].span[1] <= cell.span[0]:
            waiting = self._cited_by_row.setdefault(cell.span, [])
            waiting += cited
            if is_last and name:
                self._add(cell, cell.span, Said(name, None, True), waiting)
            return
        for number in reversed(range(len(self.claims))):
            if (claim := self.claims[number]).span[1] <= cell.span[0]:
                break
            self.claims[number] = claim._replace(citations=(*claim.citations, *cited))

    def _own_words(self, unit: Unit) -> Span:
        """A cell's are its value. The first of a row has the row's name too."""
        value = unit.cell.value.span() if unit.cell else None
        if value is None:
            return unit.span
        is_first = not self.claims or self.claims[-1].span[1] <= unit.span[0]
        return (unit.span[0], value[1]) if is_first else value

    def _add_replies(self, unit: Unit, reply: Mapped, cited: list[Cited]) -> None:
        stated, rest = as_statements(reply, self._question)
        said = what_is_said(rest, may_be_label=False) if rest else Said(rest, None, False)
        if stated:
            span = (stated.span() or unit.span) if said.words else unit.span
            self.claims.append(Claim(span, stated, (), () if said.words else tuple(cited)))
        self._handed_down[unit] = said, cited
        if said.words:
            start = (rest.span() or unit.span)[0] if stated else unit.span[0]
            self._add(unit, (start, unit.span[1]), said, cited)

    def _add(self, unit: Unit, span: Span, said: Said, cited: list[Cited]) -> None:
        reading, topics = said.words.strip(": "), []
        for above in (*unit.headings, *_lead_ins(unit)):
            handed, theirs = self._handed_down.get(above, (Said(join(), None, False), []))
            is_nearest = above is unit.lead_in and handed.words.text.endswith(":")
            is_open = above.kind != "heading" and is_unfinished(handed)
            if is_nearest and (is_open or not said.is_sentence):
                reading = joined(handed.words, reading)
            elif handed.words and (is_open or not handed.is_sentence):
                topics.append(handed.words.strip(": "))
            elif handed.label and not handed.words:
                topics.append(handed.label)
            if is_open and not (self.claims and self.claims[-1].span[1] > above.span[0]):
                span = above.span[0], span[1]
            cited = cited or theirs
        if self._opening and self._opening[0] == unit.block:
            topics.append(self._opening[1])
        self.claims.append(Claim(span, reading, tuple(topics), tuple(cited)))


def _lead_ins(unit: Unit) -> list[Unit]:
    """The nearest two, the outer one first."""
    outer = unit.lead_in.lead_in if unit.lead_in else None
    return [one for one in (outer, unit.lead_in) if one]


def _with_emphasis(span: Span, answer: str, earliest: int) -> Span:
    start, end = max(span[0], earliest), span[1]
    while start > earliest and answer[start - 1] in _EMPHASIS:
        start -= 1
    while end < len(answer) and answer[end] in _EMPHASIS:
        end += 1
    return min(start, end), end


def _gaps(answer: str, claims: list[Claim], units: list[Unit]) -> Iterator[Span]:
    """All but the white space that no claim holds, cut where a line or a sentence ends."""
    ends = [unit.span[1] for unit in units if unit.kind != "field"]
    edges = [(0, 0), *(claim.span for claim in claims), (len(answer), len(answer))]
    for (_, start), (end, _) in pairwise(edges):
        cuts = [at for at in ends if start < at < end and answer[at].isspace()]
        for first, last in pairwise([start, *cuts, end]):
            lines = re.compile(r"\S(?:[^\n]*\S)?").finditer(answer, first, last)
            yield from (line.span() for line in lines)


def _wrappers(answer: str) -> Iterator[tuple[int, int, str]]:
    for found in _WRAPPED.finditer(answer):
        is_prose = found["format"] in ("", "text") and _PROSE.fullmatch(found["fenced"])
        if is_prose or found["format"] in (None, "markdown", "md"):
            start, end = found.span("tagged" if found["format"] is None else "fenced")
            yield from [(found.start(), start, ""), (end, found.end(), "")]


def split_claims(answer: str, question: str, lexicon: Lexicon, names: Sequence[str] = ()) -> Split:
    """`names` are those of the sources."""
    visible = Mapped.verbatim(answer).sub(_REASONING, "\n\n")
    visible = visible.replaced(_wrappers(visible.text))
    stops = (found.span(1) for found in _STOP_AFTER_A_LABEL.finditer(visible.text))
    visible = visible.replaced((*stop, ":") for stop in stops)
    units, warnings = read_text(visible, is_source=False)
    splitter = _Splitter(units, question, names)
    splitter.read()
    readings = with_referents([claim.reading for claim in splitter.claims], lexicon)
    claims: list[Claim] = []
    for claim, reading in zip(splitter.claims, readings, strict=True):
        # The values of a record come in another order than they were written.
        earliest = claims[-1].span[1] if claims and claims[-1].span[1] < claim.span[1] else 0
        span = _with_emphasis(claim.span, answer, earliest)
        claims.append(claim._replace(span=span, reading=reading))
    skipped = list(_gaps(answer, sorted(claims, key=lambda claim: claim.span), units))
    return Split(claims, skipped, [f"the answer: {problem}" for problem in warnings])

"""Find an answer's citations, take them out of its claims, and find what each one names."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from mln_models import word_list
from rte_mln.documents.sources import Citable
from rte_mln.text.cleaning import common_words
from rte_mln.text.mapped import Mapped
from rte_mln.text.sentences import Span

_NOUN = r"(?:passage|source|document|doc|ref|reference|context|chunk|excerpt)s?\.?[ _:#]{0,2}"
_NUMBER = r"\d{1,3}(?!\d|[.,]\d{3}|\.\d)"
_BETWEEN = r"\s*(?:,? and|[,;&–-])\s*"
_NUMBERS = rf"{_NUMBER}(?:{_BETWEEN}(?:{_NOUN})?{_NUMBER})*"
_PAGE = r"(?:, (?:pp?\.|pages?) ?[\d–-]+)?"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(_RAISED, "0123456789")
_SAYS = rf"(?:also )?(?:{'|'.join(sorted(word_list('saying_verbs')))})s?(?: that)?[,:]?"
_ANY_SOURCE = (
    r"(?:the|this|these|both|your) (?:(?:given|provided|above|three|two|news|source) )*"
    rf"(?:{'|'.join(sorted(word_list('source_nouns')))})(?: (?:provided|given|above))?\b(?! of)"
)
_POINTING = r"(?:(?:as )?(?:\w+ )?(?:in|from|by|per)|see(?: also)?|cf\.?|according to|based on)"
_FILE = r"[\w/-]+\.(?:pdf|docx?|txt|md|html?|csv|json)\b"
_WIDEST_RANGE = 20
_LEAST_NAME = 4


class Cited(NamedTuple):
    span: Span
    # A number, or a source's own name.
    target: int | str


def _spellings(names: Sequence[str]) -> dict[str, str]:
    """A source goes by its whole name, its file's name, or that less its extension."""
    spellings = {}
    for name in names:
        if not re.fullmatch(r"source \d+|text", name):
            for spelling in (PurePath(name).stem, PurePath(name).name, name):
                if len(spelling) >= _LEAST_NAME:
                    spellings[spelling.lower()] = name
    return spellings


class CitationReader:
    def __init__(self, names: Sequence[str] = ()) -> None:
        self._spellings = _spellings(names)
        longest_first = sorted(self._spellings, key=len, reverse=True)
        # Where the sources have names, another file's name is a citation to no source.
        name = "|".join([*map(re.escape, longest_first), _FILE]) if longest_first else "(?!)"
        self._targets = re.compile(
            rf"(?<!\w)(?P<name>{name})(?!\w)|(?:pp?\.|pages?) ?[\d–-]+|(?<=†)[^】]*|(?<=\d):(?=\d)"
            r"|(?P<first>\d+)(?:\s*[–-]\s*(?P<last>\d+))?",
            re.IGNORECASE,
        )
        named = rf"(?:(?:the )?(?:{_NOUN}{_NUMBERS}|(?:{name})(?!\w))|\[{_NUMBERS}\])"
        listed = rf"(?:{_NOUN})?{named}(?:{_BETWEEN}{named})*{_PAGE}"
        marks = [
            rf"\s*\[(?:\^?{_NUMBERS}{_PAGE}|{listed})\]",
            rf"\s*\((?:{_POINTING} )?{listed}\)",
            r"\s*【\d[^】]*】",
            # Not the power of a unit or a number: m², 10³.
            rf"(?:(?<=[a-z]{{3}})|(?<=[a-z\d%)][.,]))[{_RAISED}]+(?:,[{_RAISED}]+)*",
        ]
        self._mark = re.compile("|".join(marks), re.IGNORECASE)
        # With a source named user.json, "$5 per user" cites nothing.
        nouns = "|".join(re.escape(one) for one in longest_first if one in common_words()) or "(?!)"
        no_noun = rf"(?! (?:{nouns})(?!\.?\w))"
        frames = [
            r"(?:,? )?\b(?:according to|as \w+ed in|"
            rf"(?:based (?:solely )?on|(?:as )?per){no_noun}) "
            rf"(?:{listed}|{_ANY_SOURCE})(?:,|(?=[.:;]|$))",
            rf"^(?:\w+, )?(?:in|from) {listed},",
            rf"^(?:\w+, )?{listed} {_SAYS} ",
            rf"^(?:\w+, )?{_ANY_SOURCE} {_SAYS}(?<=that) ",
        ]
        self._frame = re.compile("|".join(frames), re.IGNORECASE)
        self._mention = re.compile(rf"\b(?:passage|source)s? {_NUMBERS}", re.IGNORECASE)

    def _cited(self, text: Mapped, found: re.Match[str]) -> Iterator[Cited]:
        written = text[slice(*found.span())].strip()
        targets = list(self._targets.finditer(written.text.translate(_LOWERED)))
        if ":" in written.text and written.text.startswith("【"):
            return  # These number the messages of a thread, and not its sources.
        targets = [one for one in targets if one["name"] or one["first"]]
        is_mark = written.text[:1] in "[(【"
        for one in targets:
            place = (
                written if is_mark and len(targets) == 1 else written[slice(*one.span())]
            ).span()
            if place and one["name"]:
                yield Cited(place, self._spellings.get(one["name"].lower(), one["name"]))
            elif place:
                first = int(one["first"])
                last = min(max(int(one["last"] or 0), first), first + _WIDEST_RANGE)
                yield from (Cited(place, number) for number in range(first, last + 1))

    def take_from(self, text: Mapped) -> tuple[Mapped, list[Cited]]:
        """The words less their marks and "According to passage 2,", and what those cited."""
        cited: list[Cited] = []
        length = len(text)
        for pattern in (self._frame, self._mark):
            found = [one for one in pattern.finditer(text.text) if not _is_a_value(one)]
            cited += [target for one in found for target in self._cited(text, one)]
            text = text.replaced((*one.span(), "") for one in found).strip()
        for mention in self._mention.finditer(text.text):
            if not _ends_a_compound(mention):
                cited += self._cited(text, mention)
        return (text.capitalised() if len(text) < length else text), sorted(
            cited, key=lambda c: c.span
        )


def _ends_a_compound(mention: re.Match[str]) -> bool:
    """ "Power source 3" names a thing, and "in source 3" cites."""
    before = (mention.string[: mention.start()].lower().split() or [""])[-1]
    return before.isalpha() and before not in word_list("stop_words") | {"see"}


def _is_a_value(mark: re.Match[str]) -> bool:
    """In "rose by [40] percent" the sentence needs the number. In "x[0]" it is an index."""
    before = mark.string[: mark.start()].split()[-1:] or [""]
    if not re.fullmatch(r"\s*\[\d+\]", mark[0]):
        return before[0] in ("range", "interval") and bool(re.fullmatch(r" \[\d+, ?\d+\]", mark[0]))
    is_needed = before[0].lower() in word_list("stop_words") - {"it", "this", "that", "not"}
    goes_on = bool(re.match(r" ?[\w%]", mark.string[mark.end() :]))
    return mark[0] == "[0]" or (is_needed and goes_on)


def named_by(cited: Cited, citables: Sequence[Citable], names: Sequence[str]) -> list[Citable]:
    """A label of a source's own, such as `[2]`, comes before its position."""
    if isinstance(cited.target, str):
        return [one for one in citables if names[one.source] == cited.target]
    if labelled := [one for one in citables if one.label == cited.target]:
        return labelled
    return [one for one in citables if one.label is None and one.source + 1 == cited.target]

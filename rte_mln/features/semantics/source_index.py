"""Which units of the sources hold each word, found without parsing them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

from mln_models import word_list
from rte_mln.documents.passages import in_brief
from rte_mln.documents.sources import Citable, citables, read_sources
from rte_mln.documents.units import Unit
from rte_mln.features.lexicons.lexicon import Lexicon
from rte_mln.features.semantics.figures.numerals import Numeral, find_numerals
from rte_mln.pairs import Document

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_TOKEN = re.compile(r"\d{1,3}|[^\W\d]{1,10}|\S")
# Longer words that agree this far are mostly forms of one: "Palestine", "Palestinian".
_STEM_LETTERS = 6
_COMMON_SENSES = 2
# A text is a passage up to this many words, and wholly a document from twice as many.
_PASSAGE_WORDS = 120
# Text that was once tokenised has "735, 000" and "2. 4".
_GAP_IN_A_NUMBER = re.compile(r"(?<=\d[.,]) (?=\d)")


@lru_cache(100_000)
def stem(word: str, lexicon: Lexicon) -> str:
    if word[0].isdigit():
        return word.replace(",", "").removesuffix(".0")
    return (lexicon.base_form(word, "v") or lexicon.base_form(word, "n") or word)[:_STEM_LETTERS]


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def content_stems(text: str, lexicon: Lexicon) -> list[str]:
    stop_words = word_list("stop_words")
    return [stem(word, lexicon) for word in words_of(text) if word not in stop_words]


@lru_cache(20_000)
def related_stems(word: str, lexicon: Lexicon) -> frozenset[str]:
    """Those of a word's synonyms, antonyms and derived forms."""
    related: set[str] = set()
    for pos in "nva":
        if lemma := lexicon.base_form(word, pos):
            entry = lexicon.word(lemma, pos)
            related.update(entry.antonyms, entry.derived)
            for sense in entry.senses[:_COMMON_SENSES]:
                related.update(lexicon.synset(sense).words)
    return frozenset(stem(other.lower(), lexicon) for other in related if other.isalpha())


class SourceIndex:
    def __init__(self, units: Sequence[Unit], lexicon: Lexicon) -> None:
        self.units, self._lexicon = units, lexicon
        self.texts = [unit.reading.text for unit in units]
        self.lengths = [text.count(" ") + 1 for text in self.texts]
        self._stems = [content_stems(text, lexicon) for text in self.texts]
        numbers = {unit: number for number, unit in enumerate(units)}
        # The number of each unit's heading, or -1.
        self.headings = [numbers.get(unit.heading, -1) if unit.heading else -1 for unit in units]
        self._numbers = numbers
        holders = defaultdict(set)
        for number, stems in enumerate(self._stems):
            for one in stems:
                holders[one].add(number)
        self.holders: dict[str, set[int]] = dict(holders)

    def above(self, number: int) -> list[int]:
        """The headings and the lead-in that a unit stands under."""
        unit = self.units[number]
        return [
            self._numbers[one] for one in (*unit.headings, unit.lead_in) if one in self._numbers
        ]

    @cached_property
    def tokens(self) -> list[int]:
        """About how many of an encoder's tokens each unit takes."""
        texts = (in_brief(unit.cell) if unit.cell else unit.own.text for unit in self.units)
        return [
            len(_TOKEN.findall(text)) + bool(unit.cell)
            for text, unit in zip(texts, self.units, strict=True)
        ]

    def has(self, word: str) -> bool:
        """Whether the sources have this word anywhere, in any inflection."""
        return all(one in self.holders for one in content_stems(word, self._lexicon))

    def stems(self, text: str) -> list[str]:
        return content_stems(text, self._lexicon)

    @cached_property
    def section_stems(self) -> dict[Unit, set[str]]:
        """For each heading, those of all that stands under it."""
        sections: dict[Unit, set[str]] = defaultdict(set)
        for unit, stems in zip(self.units, self._stems, strict=True):
            for heading in unit.headings:
                sections[heading].update(stems)
        return sections

    @cached_property
    def sibling_headings(self) -> list[list[Unit]]:
        """Each group of two or more that share the heading above them."""
        groups = defaultdict(list)
        for unit in self.section_stems:
            groups[unit.heading].append(unit)
        return [group for group in groups.values() if len(group) > 1]

    def share_of(self, text: str) -> float:
        """That of its content words which the sources have."""
        stems = content_stems(text, self._lexicon)
        return sum(one in self.holders for one in stems) / max(len(stems), 1)

    def has_relative(self, word: str) -> bool:
        return not related_stems(word.lower(), self._lexicon).isdisjoint(self.holders)

    def has_together(self, first: str, second: str, reach: int) -> bool:
        """Whether one unit has these two stems no further apart than this."""
        for number in self.holders.get(first, set()) & self.holders.get(second, set()):
            stems = self._stems[number]
            places = (at for at, one in enumerate(stems) if one == first)
            if any(second in stems[max(at - reach, 0) : at + reach + 1] for at in places):
                return True
        return False

    @cached_property
    def longness(self) -> float:
        """From 0 for a passage to 1 for a document."""
        return min(max(sum(self.lengths) / _PASSAGE_WORDS - 1, 0), 1)

    @cached_property
    def broken_numbers(self) -> set[str]:
        """Those that the sources have only if a space after their comma or point is closed."""
        text = " ".join(self.texts)
        return set(_WORD.findall(_GAP_IN_A_NUMBER.sub("", text))) - set(_WORD.findall(text))

    @cached_property
    def numerals(self) -> list[Numeral]:
        return list(find_numerals("\n".join(self.texts)))


class Sources:
    """A pair's documents. They are read and indexed when first needed."""

    def __init__(self, documents: Sequence[Document], lexicon: Lexicon) -> None:
        self.documents, self._lexicon = documents, lexicon

    @cached_property
    def _read(self) -> tuple[list[Unit], list[str]]:
        return read_sources(self.documents)

    @property
    def warnings(self) -> list[str]:
        return self._read[1]

    @cached_property
    def citables(self) -> list[Citable]:
        return citables(self.documents)

    @cached_property
    def index(self) -> SourceIndex:
        return SourceIndex(self._read[0], self._lexicon)

    def only(self, cited: Sequence[Citable]) -> "Sources":
        """These parts alone, with their offsets unchanged."""
        part = Sources(self.documents, self._lexicon)
        units = (u for u in self._read[0] if any(one.start <= u.span[0] < one.end for one in cited))
        vars(part).update(_read=(list(units), []), citables=list(cited))
        return part

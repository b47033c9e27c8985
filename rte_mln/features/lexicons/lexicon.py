"""Look words up in WordNet, VerbNet and Lin's thesaurus.

A part of speech is WordNet's letter for it: n, v, a or r.
"""

import json
import sqlite3
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from rte_common.io.once import once
from rte_mln.errors import ResourceError
from rte_mln.resources.cache import cache_folder, publish, staging

LEXICONS = ("wordnet", "verbnet", "lin_thesaurus")
_INDEX = "lexicon-1.sqlite"
_REMEMBERED = 50_000
_INFLECTIONS = {
    "n": [("s", ""), ("es", ""), ("ies", "y"), ("men", "man")],
    "v": [("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
}


@dataclass(frozen=True)
class Word:
    # Synset names, the commonest sense first.
    senses: list[str] = field(default_factory=list)
    # How often the sense-tagged corpus behind WordNet uses the word.
    count: int = 0
    antonyms: list[str] = field(default_factory=list)
    derived: list[str] = field(default_factory=list)
    # The derived words that are verbs.
    verbs: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Synset:
    category: str
    words: list[str]
    hypernyms: list[str] = field(default_factory=list)
    entails: list[str] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)
    similar: list[str] = field(default_factory=list)
    wholes: list[str] = field(default_factory=list)


class Lexicon:
    def __init__(self, index: Path) -> None:
        self._index = index
        uri = f"{index.resolve().as_uri()}?immutable=1"
        self._database = sqlite3.connect(uri, uri=True, check_same_thread=False)
        self._in_use = threading.Lock()
        remember = lru_cache(_REMEMBERED)
        self.word = remember(self._word)
        self.synset = remember(self._synset)
        self.ancestors = remember(self._ancestors)
        self._near = remember(self._neighbours)
        self._base_forms = remember(self._base_form)
        self._classes = remember(self._verb_classes)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, in any process, is that process's own lexicon."""
        return load_lexicon, ()

    def _get(self, section: str, key: str) -> Any:
        query = "SELECT value FROM entries WHERE section = ? AND key = ?"
        try:
            with self._in_use:
                row = self._database.execute(query, (section, key)).fetchone()
        except sqlite3.DatabaseError as error:
            raise ResourceError("this index is damaged. Delete it.", self._index) from error
        return json.loads(row[0]) if row else None

    def _word(self, lemma: str, pos: str) -> Word:
        return Word(**self._get(f"word {pos}", lemma.lower()) or {})

    def _synset(self, name: str) -> Synset:
        return Synset(**self._get("synset", name))

    def _ancestors(self, sense: str) -> tuple[str, ...]:
        """Every synset above this one, the nearest first."""
        found = list(self.synset(sense).hypernyms)
        for name in found:
            found += [up for up in self.synset(name).hypernyms if up not in found]
        return tuple(found)

    def _neighbours(self, lemma: str, pos: str) -> Mapping[str, float]:
        """The 20 most similar words in Lin's thesaurus, with their similarities."""
        section = f"lin {pos}"
        return self._get(section, lemma) or self._get(section, lemma.title()) or {}

    def _verb_classes(self, lemma: str) -> frozenset[str]:
        return frozenset(self._get("verbnet", lemma) or ())

    def _base_form(self, word: str, pos: str) -> str | None:
        """The lemma of an inflected word. "Found" is taken for "find", and "arms" for "arm"."""
        stripped = [
            word.removesuffix(suffix) + ending
            for suffix, ending in _INFLECTIONS.get(pos, ())
            if word.endswith(suffix) and not word.endswith("ss")
        ]
        regular = [*stripped, word] if pos == "n" else [word, *stripped]
        forms = [*(self._get(f"irregular {pos}", word) or ()), *regular]
        return next((form for form in forms if self.senses(form, pos)), None)

    def base_form(self, word: str, pos: str) -> str | None:
        return self._base_forms(word, pos)

    def neighbours(self, lemma: str, pos: str) -> Mapping[str, float]:
        return self._near(lemma, pos)

    def verb_classes(self, lemma: str) -> frozenset[str]:
        return self._classes(lemma)

    def senses(self, lemma: str, pos: str) -> list[str]:
        return self.word(lemma, pos).senses

    def derived_verbs(self, noun: str) -> list[str]:
        return self.word(noun, "n").verbs

    def verbs(self) -> list[str]:
        with self._in_use:
            rows = self._database.execute("SELECT key FROM entries WHERE section = 'word v'")
            return [verb for (verb,) in rows]

    def verb_antonyms(self) -> list[tuple[str, str]]:
        pairs = (sorted((v, other)) for v in self.verbs() for other in self.word(v, "v").antonyms)
        return sorted({(first, second) for first, second in pairs})

    def category(self, lemma: str, pos: str) -> str:
        """WordNet's broad class for the first sense, such as `noun.person`; empty if unknown."""
        senses = self.word(lemma, pos).senses
        return self.synset(senses[0]).category if senses else ""

    def hypernyms(self, lemma: str, pos: str) -> tuple[str, ...]:
        """The complete hypernym tree of the first sense."""
        senses = self.word(lemma, pos).senses
        return self.ancestors(senses[0]) if senses else ()


@once
def load_lexicon() -> Lexicon:
    index = cache_folder() / _INDEX
    if not index.exists():
        from rte_mln.features.lexicons.index import compile_index

        with staging("lexicon") as scratch:
            if not index.exists():
                compile_index(scratch / _INDEX)
                publish(scratch / _INDEX, _INDEX)
    return Lexicon(index)

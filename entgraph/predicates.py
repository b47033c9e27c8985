"""The normal form of a predicate, and how plain words come to it.

A predicate is its lemmas, in lower case: "beat", "lose to", "take control of", "not win".
A passive without "by" keeps its participle: "be based in".
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from entgraph.wordnet import WordNet

NEGATION = "not"
THING = "thing"
PREPOSITIONS = frozenset(
    """aboard about across after against along alongside amid among around as at before behind
    between beyond by despite during for from in inside into like near of off on onto outside over
    past through to toward towards under upon versus via with within without""".split()
)
PARTICLES = frozenset({"up", "down", "out", "off", "away", "back", "aside", "over", "on", "in"})
SPELLINGS = {"vs": "versus", "vs.": "versus", "v": "versus", "v.": "versus"}
_BE = frozenset({"be", "is", "are", "am", "was", "were", "been", "being", "'s"})
_HAVE_OR_DO = frozenset({"have", "has", "had", "having", "do", "does", "did"})
_MODALS = frozenset(
    {"will", "would", "can", "could", "may", "might", "shall", "should", "must", "wo", "ca"}
)
_NEGATORS = frozenset({"not", "never", "n't"})
_DETERMINERS = frozenset({"a", "an", "the", "his", "her", "its", "their", "some", "also"})
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_MARKED_UP = re.compile(r"<(\w+)>(.+?)</\1>|(\*+|`+|~~)(.+?)\3")
_AROUND_A_NAME = ' ._"“”,;:!?'
_WORD = re.compile(r"n't|[^\s]+?(?=n't|\s|$)")


class Reading(NamedTuple):
    predicate: str
    # Whether the predicate's first argument is the second in the words that were read.
    swapped: bool


def main_verb(predicate: str) -> str:
    """The word that carries the meaning: "lose" in "not lose to", "head" in "be head of"."""
    words = predicate.removeprefix(f"{NEGATION} ").split() or [predicate]
    return words[1] if words[0] == "be" and len(words) > 2 else words[0]


@lru_cache(100_000)
def plain_name(text: str) -> str:
    """A name in lower case, with single spaces and plain letters, less markup and a stray stop."""
    text = unicodedata.normalize("NFKC", _COLOUR.sub("", text))
    letters = "".join(c for c in text if unicodedata.category(c) != "Cf")
    name = " ".join(_MARKED_UP.sub(r"\2\4", letters).lower().split())
    bare = name.strip(_AROUND_A_NAME)
    # The stop of "u.s." is its own.
    return (f"{bare}." if name.endswith(".") and re.search(r"\.\w$", bare) else bare) or name


def readings(phrase: str, wordnet: WordNet) -> list[Reading]:
    """The predicates that words such as "was beaten by" may mean, the most literal first."""
    literal = " ".join(phrase.lower().replace("’", "'").split())
    plain = plain_name(literal).replace("cannot", "not")
    words = [SPELLINGS.get(word, word) for word in _WORD.findall(plain)]
    prefix = [NEGATION] if _NEGATORS & set(words) else []
    words = [word for word in words if word not in _NEGATORS]
    while len(words) > 1 and _is_auxiliary(words, wordnet):
        words = words[1:]
    words = [word for word in words if word not in _DETERMINERS and not _is_adverb(word, wordnet)]
    # A saved graph may hold an accent that is not composed.
    found = [Reading(literal, False), Reading(unicodedata.normalize("NFC", literal), False)]
    found.append(Reading(plain_name(literal), False))
    if words:
        found += [
            Reading(" ".join(prefix + form), swapped) for form, swapped in _forms(words, wordnet)
        ]
    return list(dict.fromkeys(found))


def _is_adverb(word: str, wordnet: WordNet) -> bool:
    return word.endswith("ly") and not any(wordnet.base_form(word, pos) for pos in "nv")


def _is_participle(word: str, wordnet: WordNet) -> bool:
    base = wordnet.base_form(word, "v")
    return base is not None and base != word and not word.endswith(("s", "ing"))


def _is_auxiliary(words: list[str], wordnet: WordNet) -> bool:
    first, second = words[:2]
    if first in _BE:
        return second.endswith("ing") and wordnet.base_form(second, "v") not in (None, second)
    if first in _HAVE_OR_DO:
        is_bare_verb = wordnet.base_form(second, "v") == second and (
            first[0] == "d" or len(words) == 2
        )
        return is_bare_verb or _is_participle(second, wordnet)
    return first in _MODALS


def _forms(words: list[str], wordnet: WordNet) -> list[tuple[list[str], bool]]:
    def lemma(word: str, pos: str) -> str:
        return word if word in PREPOSITIONS | PARTICLES else wordnet.base_form(word, pos) or word

    first, *rest = words
    tail = [lemma(word, "n") for word in rest]
    if first not in _BE or not rest:
        forms = [([lemma(first, "v"), *tail], False), ([first, *tail], False)]
        is_bare_passive = rest == ["by"] and _is_participle(first, wordnet)
        if is_bare_passive:
            forms.insert(0, ([lemma(first, "v")], True))
        return forms
    verb = lemma(rest[0], "v")
    forms = [(["be", rest[0], *tail[1:]], False), (["be", *tail], False)]
    forms += [(["be", verb, *tail[1:]], False), (tail, False)]
    is_passive = rest[-1] == "by" and len(rest) > 1 and wordnet.base_form(rest[0], "v")
    return [([verb, *tail[1:-1]], True)] if is_passive else forms

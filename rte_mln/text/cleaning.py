"""Undo the typography that hides a word: ligatures, soft hyphens, odd apostrophes, capitals."""

import lzma
import re
import unicodedata
from functools import cache

from mln_models import FOLDER, word_list
from rte_mln.text.mapped import Mapped

COMMON_WORDS = FOLDER / "common_words.txt.xz"
_APOSTROPHE = re.compile(r"(?<=\w)[´`‘’ʼ′](?=\w)")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_NOT_ASCII = re.compile(r"[A-Za-z]?[^\x00-\x7f][\u0300-\u036f]*")
_GAP = re.compile(r"\s\s+|[^\S ]")
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("‘’‚‛", "'") | dict.fromkeys("“”„‟", '"') | dict.fromkeys("\u2010\u2011", "-")
)
_CAPITALS = re.compile(r"\b[A-Z][A-Z']*\b(?:[ ,;:-]+(?:[A-Z][A-Z']*\b|[\d$%.,]+))*")
_WORD = re.compile(r"[A-Z][A-Z']*")
_BROKEN_WORD = re.compile(r"(?<=[a-z])\N{SOFT HYPHEN}[^\S\n]*\n\s*(?=[a-z])")
_HYPHENATED = re.compile(r"\b([A-Za-z]+)-[^\S\n]*\n\s*([a-z]+)")
# Fewer words in capitals than this are more often acronyms than shouting.
_SHOUTED_WORDS = 3
_LONGEST_ACRONYM = 4


@cache
def common_words() -> frozenset[str]:
    """The words that prose mostly writes in lower case."""
    return frozenset(lzma.decompress(COMMON_WORDS.read_bytes()).decode().split())


def _plain(match: re.Match[str]) -> str:
    kept = "".join(c for c in match[0] if unicodedata.category(c) != "Cf")
    forms = unicodedata.decomposition(kept[-1]) if kept else ""
    if forms.startswith(("<super>", "<sub>")):
        return kept  # "10²" is not 102.
    if forms.startswith("<fraction>"):
        kept = f"{kept[:-1]} {kept[-1]}"
    return unicodedata.normalize("NFKC", kept).translate(_PLAIN_MARKS)


def _quiet(run: re.Match[str]) -> str:
    before = run.string[max(run.start() - 4, 0) : run.start()].rstrip(" \"'(")
    opens_a_sentence = not before or before[-1] in ".!?"
    words = _WORD.findall(run[0])
    known = sum(word.lower().partition("'")[0] in common_words() for word in words if word[1:])
    is_all_capitals = run.string.isupper() and not re.fullmatch(r"\S*\d\S*", run.string)
    is_shouted = (len(words) >= _SHOUTED_WORDS and known > 1) or (known and is_all_capitals)

    def respell(match: re.Match[str]) -> str:
        word, lower = match[0], match[0].lower()
        is_stressed = lower in word_list("stressed_words") or lower.endswith("n't")
        is_common = lower.partition("'")[0] in common_words() and (len(word) > 1)
        if is_stressed or (is_shouted and (is_common or word == "A")):
            return word.capitalize() if opens_a_sentence and not match.start() else lower
        return word.capitalize() if is_shouted and len(word) > _LONGEST_ACRONYM else word

    return _WORD.sub(respell, run[0])


def clean(text: Mapped) -> Mapped:
    """One line of plain characters, in ordinary case."""
    text = text.sub(_COLOUR_CODE, "").sub(_APOSTROPHE, "'")
    if not text.text.isascii():
        text = text.sub(_NOT_ASCII, _plain)
    text = text.sub(_GAP, " ").strip()
    if re.search("[A-Z]{2}", text.text):
        text = text.sub(_CAPITALS, _quiet)
    return text


def _mend_word(match: re.Match[str]) -> str:
    whole = match[1] + match[2]
    return whole if whole.lower() in common_words() else f"{match[1]}-{match[2]}"


def mend_broken_words(text: Mapped) -> Mapped:
    """Join those that a hyphen parts at the end of a line."""
    return text.sub(_BROKEN_WORD, "").sub(_HYPHENATED, _mend_word) if "\n" in text.text else text

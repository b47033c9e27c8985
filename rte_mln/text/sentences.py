"""Find sentences with sentencex, which is far quicker than parsing them."""

import re
from itertools import pairwise

from sentencex import get_sentence_boundaries

from mln_models import word_list

Span = tuple[int, int]
# The library keeps a whole quotation together, and our units are its sentences.
_QUOTATION_MARKS = str.maketrans(dict.fromkeys('"“”', " "))
_OPENING_MARKS = re.compile(r'(?<=\s)["“]+$')
_FOOTNOTE_MARK = re.compile(r"(?<=\S)[⁰¹²³⁴⁵⁶⁷⁸⁹]+(?:,[⁰¹²³⁴⁵⁶⁷⁸⁹]+)*")
_LAST_WORD = re.compile(r"(\w+)\.\s*$")
_NEW_BLOCK = re.compile(r"\n[^\S\n]*+\n|\n(?=[^\S\n]*+[-*•#|])")


def _goes_on(before: str, after: str) -> bool:
    """The library cuts "et al. [2015] found" and "approx. 40"."""
    if after[:1].islower():
        return True
    word = _LAST_WORD.search(before)
    return bool(word and word[1].lower() in word_list("abbreviations") and not after[:1].isupper())


def split_sentences(text: str) -> list[Span]:
    ends = {block.end() for block in _NEW_BLOCK.finditer(text)}
    for sentence in get_sentence_boundaries("en", text.translate(_QUOTATION_MARKS)):
        end = sentence["end_index"]
        if mark := _FOOTNOTE_MARK.match(text, end):
            end = mark.end()
        before = text[max(end - 20, 0) : end]
        if opening := _OPENING_MARKS.search(before):
            end -= len(opening[0])
        if not _goes_on(before, text[end : end + 20].lstrip()):
            ends.add(end)
    spans = []
    for start, end in pairwise([0, *sorted(ends), len(text)]):
        if words := text[start:end].strip():
            first = text.index(words[0], start)
            spans.append((first, first + len(words)))
    return spans

"""Find the units of the sources that bear on a claim, without parsing the rest."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest

from mln_models import word_list
from rte_mln.documents.passages import running_text
from rte_mln.features.lexicons.knowledge import Knowledge
from rte_mln.features.semantics.figures.numerals import find_numerals
from rte_mln.features.semantics.source_index import (
    SourceIndex,
    content_stems,
    related_stems,
    stem,
    words_of,
)
from rte_mln.text.mapped import Mapped, join
from rte_mln.text.sentences import Span, split_sentences

# These were set by the recall of gold evidence on WiCE dev, and by the encoder's cost.
_MOST_UNITS, _NARROW_WORDS, _WIDE_WORDS = 5, 100, 170
_RIVALS, _AS_GOOD = 2, 0.9
# What a word counts for if a unit has only its relative, or has it in its heading or next door.
_BY_A_RELATIVE, _BY_A_HEADING, _BY_A_NEIGHBOUR = 0.5, 0.5, 0.3
# A further unit must add this share of the claim's weight.
_WORTH_ADDING = 0.08
_WORTH_QUOTING = 0.25
# The detector reads sources of up to this many tokens whole, and this much of longer ones.
WHOLE_TOKENS, _EXCERPT_TOKENS = 400, 300
_CANDIDATES = 60
# What a unit lends to those around it, what the text's first unit has by its place alone, and the
# power of its length that a unit pays.
_SPREAD, _BY_OPENING, _BY_LENGTH = {-1: 0.07, 1: 0.07}, 0.6, 0.3
_REFERS_BACK = re.compile(r"\b(he|she|it|they|his|her|its|their|him|them|this|these)\b", re.I)
# For each unit, the weight of each word of the claim that it has.
_Matches = dict[int, dict[str, float]]


@dataclass(frozen=True)
class Excerpt:
    # What to quote of the sources, the deciding unit first, and how each such unit reads alone.
    spans: tuple[Span, ...]
    readings: tuple[str, ...]
    narrow: Mapped
    # The same with more around it, for the encoder.
    wide: str
    # What the detector reads: the whole of the sources, or as much as it can that may matter.
    context: str


def whole(text: str) -> Excerpt:
    """The text as it stands, which is what the paper's models read."""
    spans = tuple(split_sentences(text))
    return Excerpt(
        spans, tuple(text[start:end] for start, end in spans), Mapped.verbatim(text), text, text
    )


def retrieve(claim: str, index: SourceIndex, knowledge: Knowledge) -> Excerpt:
    matches = _matches(claim, index, knowledge)
    ranked = sorted(matches, key=lambda number: (-_score(number, matches), number))
    if not index.units:
        return Excerpt((), (), join("."), ".", ".")
    chosen = _covering(ranked, matches, index) if ranked else {0}
    quoted = _bearing([n for n in ranked if n in chosen], matches, index) or [0]
    context = [index.units[number] for number in _for_recall(chosen, ranked, matches, index)]
    if sum(index.lengths) <= _NARROW_WORDS and all(u.kind == "paragraph" for u in index.units):
        chosen.update(ranked)
        # The operands of a sum need share no word with it.
        if any(find_numerals(claim)):
            chosen.update(n for n, text in enumerate(index.texts) if any(find_numerals(text)))
    chosen = _with_antecedents(chosen, index)
    return Excerpt(
        tuple(index.units[number].span for number in quoted),
        tuple(index.texts[number] for number in quoted),
        _joined(sorted(chosen), index),
        _joined(sorted(_widened(chosen, ranked, index)), index).text,
        running_text(context),
    )


def _bearing(chosen: list[int], matches: _Matches, index: SourceIndex) -> list[int]:
    """The best unit, and each other that adds a fair share of the claim's words to those before."""
    quoted, covered = chosen[:1], dict(matches[chosen[0]]) if chosen else {}
    for number in chosen[1:]:
        gain = sum(max(w - covered.get(word, 0), 0) for word, w in matches[number].items())
        is_rival = _score(number, matches) >= _score(chosen[0], matches)
        if is_rival or gain >= _WORTH_QUOTING * sum(covered.values()):
            quoted.append(number)
            covered = matches[number] | covered
    # A heading leads to its section, and is the evidence only where nothing else is.
    return sorted(quoted, key=lambda number: index.units[number].kind == "heading")


def _for_recall(
    chosen: set[int], ranked: list[int], matches: _Matches, index: SourceIndex
) -> list[int]:
    """All units if they fit. Otherwise the likeliest to be evidence, with their headings."""
    sizes, count = index.tokens, len(index.units)
    if sum(sizes) <= WHOLE_TOKENS:
        return list(range(count))
    best = _score(ranked[0], matches) if ranked else 1
    worth: dict[int, float] = defaultdict(float)
    for number in ranked[:_CANDIDATES]:
        own = _score(number, matches) / best + (number in chosen)
        worth[number] += own
        for step, share in _SPREAD.items():
            worth[number + step] += share * own
    for number in range(_CANDIDATES):
        worth[number] += _BY_OPENING / (1 + number)
    candidates = (number for number in worth if 0 <= number < count)
    kept: set[int] = set()
    room = _EXCERPT_TOKENS
    for number in sorted(candidates, key=lambda n: -worth[n] / sizes[n] ** _BY_LENGTH):
        needed = {number, *index.above(number)} - kept
        if (size := sum(sizes[n] for n in needed)) <= room or not kept:
            kept |= needed
            room -= size
    return sorted(kept)


def _matches(claim: str, index: SourceIndex, knowledge: Knowledge) -> _Matches:
    """A rare word is heavy."""
    lexicon, holders = knowledge.lexicon, index.holders
    matches: _Matches = defaultdict(dict)
    for word in sorted(set(words_of(claim)) - word_list("stop_words")):
        own = holders.get(stem(word, lexicon), set())
        related = own.union(*(holders.get(one, ()) for one in related_stems(word, lexicon)))
        for share, numbers in ((_BY_A_RELATIVE, related), (1, own)):
            for number in numbers:
                matches[number][word] = share * math.log(1 + len(index.units) / len(numbers))
    for term in knowledge.facts.terms_behind(claim):
        holding = [holders.get(one, set()) for one in content_stems(term, lexicon)]
        numbers = set.intersection(*holding) if holding else set()
        for number in numbers:
            matches[number][term] = math.log(1 + len(index.units) / len(numbers))
    for number, words in list(matches.items()):
        for heading in index.above(number):
            for word, weight in matches.get(heading, {}).items():
                words.setdefault(word, _BY_A_HEADING * weight)
    return dict(matches)


def _score(number: int, matches: _Matches) -> float:
    own, near = matches[number], matches.get(number - 1, {}) | matches.get(number + 1, {})
    borrowed = sum(weight for word, weight in near.items() if word not in own)
    return sum(own.values()) + _BY_A_NEIGHBOUR * borrowed


def _covering(ranked: list[int], matches: _Matches, index: SourceIndex) -> set[int]:
    """The best unit and its close rivals, and then those that add most of what they lack."""
    best = _score(ranked[0], matches)
    chosen = {n for n in ranked[:_RIVALS] if _score(n, matches) >= _AS_GOOD * best}
    reachable: dict[str, float] = {}
    for words in matches.values():
        reachable |= {word: w for word, w in words.items() if w > reachable.get(word, 0)}

    def gain(number: int) -> float:
        return sum(
            max(weight - covered.get(word, 0), 0) for word, weight in matches[number].items()
        )

    def worth(number: int) -> float:
        """A unit that shares other words too is likelier to be about the same thing."""
        return gain(number) * math.sqrt(_score(number, matches))

    while len(chosen) < _MOST_UNITS and sum(index.lengths[n] for n in chosen) < _NARROW_WORDS:
        covered = {word: max(matches[n].get(word, 0) for n in chosen) for word in reachable}
        number = max(ranked, key=worth)
        if gain(number) < _WORTH_ADDING * sum(reachable.values()):
            break
        chosen.add(number)
    return chosen


def _with_antecedents(chosen: set[int], index: SourceIndex) -> set[int]:
    """A unit that opens with a pronoun needs the one before it, as long as there is room."""
    chosen, is_short = set(chosen), sum(index.lengths) <= _NARROW_WORDS
    for number in sorted(chosen, reverse=True):
        has_room = sum(index.lengths[n] for n in chosen) < _NARROW_WORDS
        opening = index.texts[number] if is_short else " ".join(index.texts[number].split()[:6])
        if number and has_room and _REFERS_BACK.search(opening):
            chosen.add(number - 1)
    return chosen


def _widened(chosen: set[int], ranked: list[int], index: SourceIndex) -> set[int]:
    """Add, in turns, the next best units and the neighbours; then the text's opening."""
    count = len(index.units)
    beside = [n + step for n in [*ranked[:1], *sorted(chosen)] for step in (-1, 1)]
    others = [number for number in ranked[: 4 * _MOST_UNITS] if number not in chosen]
    turns = [n for pair in zip_longest(others, beside, fillvalue=-1) for n in pair]
    wide, words = set(chosen), sum(index.lengths[number] for number in chosen)
    for number in [0, *turns, *range(min(count, _WIDE_WORDS))]:
        if (
            0 <= number < count
            and number not in wide
            and words + index.lengths[number] <= _WIDE_WORDS
        ):
            wide.add(number)
            words += index.lengths[number]
    return wide


def _joined(numbers: Iterable[int], index: SourceIndex) -> Mapped:
    """Units in their order, each below its heading. A blank line parts those that lack a stop."""
    wanted = dict.fromkeys(
        n for number in numbers for n in (index.headings[number], number) if n >= 0
    )
    lead_ins = {index.units[number].lead_in for number in wanted}
    parts: list[Mapped | str] = []
    for number in wanted:
        if (unit := index.units[number]) not in lead_ins:
            is_closed = unit.own.text.rstrip("\"') ").endswith((".", "!", "?"))
            parts += [unit.reading, " " if is_closed else "\n\n"]
    return join(*parts[:-1])

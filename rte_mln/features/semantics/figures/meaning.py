"""What a figure means in its sentence: what it is of, when, which way it moved, and its place."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

from mln_models import word_list
from rte_mln.features.semantics.figures.dates import Period
from rte_mln.features.semantics.figures.measures import TIME_UNITS
from rte_mln.features.semantics.figures.places import Place, place_of
from rte_mln.features.semantics.figures.quantities import Quantity
from rte_mln.text.passage import Passage, Token

Figure: TypeAlias = Quantity | Period
RISES, FALLS = 1, -1
# Where a sentence passes from one figure's phrase to the next's, the surest signs first.
_SEPARATORS = (
    (";", "but", "while", "whereas", "although", "though"),
    ("and", "or", "compare", "against", "versus", "vs", "plus", "then"),
    (",", "("),
)


@dataclass(frozen=True, eq=False)
class Meaning:
    # Its value, unit, rate and bound.
    figure: Figure
    # The words of its own phrase, which say what it measures and of whom, and those of its event
    # that it shares with the figures before it: "the depot employs" 84 drivers and 19 mechanics.
    own: frozenset[Token]
    shared: frozenset[Token]
    sentence: Sequence[Token]
    # The times in its own phrase.
    times: tuple[Period, ...]
    # RISES or FALLS if its phrase tells of a change or a comparison; otherwise 0.
    direction: int
    place: Place
    # The lemmas just before it and just after.
    beside: tuple[str, str]

    @property
    def words(self) -> frozenset[Token]:
        return self.own | self.shared

    @property
    def verb(self) -> Token | None:
        above = self.figure.tokens[-1].ancestors()
        return next((word for word in above if word.pos in ("VERB", "AUX")), None)


def direction_of(token: Token) -> int:
    words = {token.lemma, token.word.lower()}
    if not words.isdisjoint(word_list("rising_words")):
        return RISES
    return 0 if words.isdisjoint(word_list("falling_words")) else FALLS


def _direction(words: Sequence[Token], figure: Figure) -> int:
    """That of the nearest word that has one."""
    place = figure.tokens[0].index
    directed = [word for word in words if direction_of(word) and word not in figure.tokens]
    nearest = min(directed, key=lambda word: abs(word.index - place), default=None)
    if nearest is None:
        return 0
    # Who is faster takes less time.
    is_a_time = isinstance(figure, Quantity) and figure.unit in TIME_UNITS
    is_inverse = is_a_time and nearest.word.lower() in ("faster", "slower")
    return -direction_of(nearest) if is_inverse else direction_of(nearest)


def _cuts(figures: Sequence[Figure], tokens: Sequence[Token]) -> list[int]:
    """Where the phrases of one sentence's figures meet."""
    cuts = []
    for left, right in pairwise(figures):
        between = tokens[left.tokens[-1].index + 1 : right.tokens[0].index]
        # "$18 million, down from $24 million" is one change.
        goes_on = isinstance(right, Quantity) and right.part == "from" and len(between) < 4
        found = (token.index for marks in _SEPARATORS for token in between if token.lemma in marks)
        if not goes_on and (cut := next(found, None)) is not None:
            cuts.append(cut)
    return cuts


def _is_subject_of(noun: Token, verb: Token) -> bool:
    if noun.pos == "PROPN":
        return verb.pos == "VERB"
    return noun.pos == "NOUN" and noun.dep != "npadvmod" and verb.tag in ("VBZ", "VBP", "VBD")


def _shared(phrase: Sequence[Token], opening: Sequence[Token], figure: Figure) -> list[Token]:
    """A phrase with no subject has the first one's, and one with no verb has its verb too."""
    before = [token for token in phrase if token.index < figure.tokens[0].index]
    if any(token.dep in ("nsubj", "nsubjpass") and token.pos != "PRON" for token in before):
        return []
    # The parser often takes the second subject of "Ines has 3 and Karl has 5" for an object.
    if any(_is_subject_of(noun, verb) for noun, verb in pairwise(before)):
        return []
    verb = next((n for n, token in enumerate(opening) if token.pos in ("VERB", "AUX")), None)
    if verb is not None and any(token.pos == "VERB" for token in before):
        return list(opening[:verb])
    # In "reported income of 5 and costs of 6", the second has a noun of its own.
    if verb is not None and any(token.pos == "NOUN" for token in before):
        return list(opening[: verb + 1])
    return list(opening)


def _in_sentence(
    figures: Sequence[Figure], periods: Sequence[Period], sentence: list[Token], passage: Passage
) -> list[Meaning]:
    tokens = passage.tokens
    edges = [sentence[0].index, *_cuts(figures, tokens), sentence[-1].index + 1]
    opening = tokens[edges[0] : figures[0].tokens[0].index]
    meanings = []
    for figure in figures:
        first, last = figure.tokens[0].index, figure.tokens[-1].index
        number = bisect_right(edges, first) - 1
        phrase = tokens[edges[number] : edges[number + 1]]
        shared = _shared(phrase, opening, figure) if number else []
        times = (one for one in periods if one.tokens[0] in phrase and one is not figure)
        before = tokens[first - 1].lemma if first > edges[0] else ""
        after = tokens[last + 1].lemma if last + 1 < edges[-1] else ""
        meanings.append(
            Meaning(
                figure,
                frozenset(phrase),
                frozenset(shared),
                sentence,
                tuple(times),
                _direction(phrase, figure) or _direction(shared, figure),
                place_of(figure.tokens, [*shared, *phrase], sentence),
                (before, after),
            )
        )
    return meanings


def meanings_in(
    passage: Passage, figures: Sequence[Figure], periods: Sequence[Period]
) -> list[Meaning]:
    """`figures` are of one type, and in order."""
    starts = [sentence[0].index for sentence in passage.sentences]
    by_sentence: dict[int, list[Figure]] = {}
    for figure in figures:
        number = max(bisect_right(starts, figure.tokens[0].index) - 1, 0)
        by_sentence.setdefault(number, []).append(figure)
    meanings = []
    for number, own in by_sentence.items():
        end = [*starts, len(passage.tokens)][number + 1]
        sentence = passage.tokens[starts[number] if number else 0 : end]
        meanings += _in_sentence(own, periods, sentence, passage)
    return meanings

"""Attach times and stated durations to predicates, by the dependency path."""

from datetime import date

from spacy.tokens import Doc, Token

from entgraph.extraction.syntax import children
from entgraph.time.durations import duration_class
from rte_common.time.expressions import Interval, TimeExpression, find_times

_LOCATING = frozenset({"on", "in", "at", "during", "of", "for"})
_LOOKING_AHEAD = frozenset({"until", "till", "by", "through"})


def _token_at(doc: Doc, offset: int) -> Token:
    span = doc.char_span(offset, offset + 1, alignment_mode="expand")
    return span[0] if span else doc[0]


def tense(token: Token) -> int:
    """-1, 0 or 1: whether the clause around the token speaks of the past, present or future."""
    for word in token.ancestors:
        if word.lower_ == "since":
            return -1
        if word.pos_ not in ("VERB", "AUX"):
            continue
        auxiliaries = children(word, "aux", "auxpass")
        first = auxiliaries[0] if auxiliaries else word
        if first.tag_ == "MD" or (first.tag_ == "TO" and word.head.tag_ != "VBD"):
            return 1
        if first.tag_ == "VBD" or (first.lemma_ == "have" and auxiliaries):
            return -1
        if first.tag_ in ("VBZ", "VBP"):
            return int(token.head.lower_ in _LOOKING_AHEAD)
    return 0


def times_in(doc: Doc, today: date) -> list[TimeExpression]:
    return find_times(doc.text, today, lambda offset: tense(_token_at(doc, offset)))


def attached_times(doc: Doc, today: date) -> dict[int, Interval]:
    """The interval of each token that has one. The narrowest wins."""
    intervals: dict[int, Interval] = {}
    by_width = sorted(
        times_in(doc, today), key=lambda time: time.interval.end - time.interval.start
    )
    for time in by_width:
        if span := doc.char_span(time.start, time.end, alignment_mode="expand"):
            for governor in _governors(span.root):
                intervals.setdefault(governor.i, time.interval)
    return intervals


def _governors(time: Token) -> list[Token]:
    """The words that the time locates: up to the verb, or only the noun in "Sunday's win"."""
    if time.dep_ in ("compound", "nummod") and time.head.ent_type_ in ("DATE", "TIME"):
        time = time.head
    if time.dep_ == "poss":
        return [time.head]
    is_located = time.dep_ == "pobj" and time.head.lower_ in _LOCATING
    if not is_located and time.dep_ not in ("npadvmod", "advmod"):
        return []
    path = []
    for word in time.ancestors:
        path.append(word)
        if word.pos_ in ("VERB", "AUX"):
            # "played and beat Leeds on Sunday" dates both verbs.
            shares = word.dep_ == "conj" and not children(word, "nsubj", "nsubjpass")
            return [*path, word.head] if shares else path
    return path


def interval_of(anchor: Token, intervals: dict[int, Interval]) -> Interval | None:
    """A clause without a subject of its own shares the time of the one above it."""
    while anchor.i not in intervals:
        if anchor.dep_ not in ("conj", "xcomp", "dobj") or children(anchor, "nsubj", "nsubjpass"):
            return None
        anchor = anchor.head
    return intervals[anchor.i]


def stated_duration(anchor: Token) -> str | None:
    """The class of a phrase such as "for three years" on this predicate."""
    for holder in (anchor, *children(anchor, "dobj", "attr")):
        for preposition in children(holder, "prep"):
            if preposition.lower_ != "for":
                continue
            for unit in children(preposition, "pobj"):
                modifiers = {child.lower_ for child in unit.children}
                is_date = unit.tag_ == "NN" and modifiers & {"the", "this", "next", "last"}
                count = next(
                    (int(word) for word in modifiers if word.isdecimal() and len(word) < 5), 1
                )
                if not is_date and (found := duration_class(unit.lemma_.lower(), count)):
                    return found
    return None

"""What in the words speaks for one working: what the claim asks, and whom each operand is of."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from mln_models import word_list
from rte_mln.features.semantics.figures.arithmetic import (
    ELAPSED,
    PRODUCT,
    SAME,
    Working,
    quantity_of,
)
from rte_mln.features.semantics.figures.dates import Period
from rte_mln.features.semantics.figures.meaning import Meaning
from rte_mln.features.semantics.figures.measures import (
    CURRENCIES,
    PERCENT,
    POINTS,
    TIME_UNITS,
    is_measure,
)
from rte_mln.features.semantics.figures.quantities import Quantity
from rte_mln.text.passage import Token

# Workings share these, so each is weighed once: a prefix, and the cues that it stands before.
Cues: TypeAlias = tuple[str, tuple[str, ...]]
NO_WORKING = "none"
_NOUNS = ("NOUN", "PROPN")
_MODIFIERS = ("nummod", "compound", "quantmod", "nmod")
_NEAR = 3


class Mention(NamedTuple):
    """A word or a figure of the claim, and where the text has it."""

    word: Token
    found: Sequence[Token]


def _few(count: int, most: int = 2) -> int:
    return min(count, most)


def _kind(figure: Quantity | Period) -> str:
    if isinstance(figure, Period):
        return figure.moment.unit
    if figure.unit in (PERCENT, POINTS, ""):
        return figure.unit or "bare"
    if figure.unit in TIME_UNITS:
        return "time"
    if figure.unit in CURRENCIES.values():
        return "money"
    return "measure" if is_measure(figure.unit) else "count"


def _part(meaning: Meaning) -> str:
    return meaning.figure.part if isinstance(meaning.figure, Quantity) else ""


def _governors(meaning: Meaning) -> list[tuple[str, Token]]:
    """The words that it hangs from, up to its verb."""
    above = [w for w in meaning.figure.tokens[-1].ancestors() if w not in meaning.figure.tokens]
    return list(zip(("under", "far under"), above, strict=False))


def _role(meaning: Meaning) -> str:
    words = [*reversed(meaning.figure.tokens), *meaning.figure.tokens[-1].ancestors()]
    head = next(word for word in words if word.dep not in _MODIFIERS or word.is_root)
    return head.head.lemma if head.dep == "pobj" else head.dep


def _tense(meaning: Meaning) -> str:
    tags = {word.tag for word in meaning.words}
    return next((tag for tag in ("MD", "VBD", "VBZ", "VBP") if tag in tags), "").replace("P", "Z")


def _distance(token: Token, meaning: Meaning) -> tuple[int, int]:
    """By the phrases first, and then by the words between."""
    first, last = meaning.figure.tokens[0].index, meaning.figure.tokens[-1].index
    gap = max(first - token.index, token.index - last, 0)
    if token in meaning.own or token in meaning.shared:
        return int(token not in meaning.own), gap
    return 3 - (meaning.sentence[0].index <= token.index <= meaning.sentence[-1].index), gap


def _is_later(one: Meaning, other: Meaning) -> bool | None:
    if not (one.times and other.times):
        return None
    first, second = one.times[0].moment, other.times[0].moment
    return first.first > second.first if first.scale == second.scale else None


class Wording:
    def __init__(
        self,
        claim: Meaning,
        mentions: Sequence[Mention],
        ties: Mapping[Meaning, float],
        text: Sequence[Token],
    ) -> None:
        """`ties` has each possible operand, and the share of the claim's words with it."""
        self._claim, self._asked, self._mentions = claim, quantity_of(claim), mentions
        self._ties, self._text = ties, text
        self._used = {token for mention in mentions for token in mention.found}
        self._distances = {
            (mention.word, one): min(_distance(token, one) for token in mention.found)
            for mention in mentions
            if mention.found
            for one in ties
        }
        self._standing: Callable[[Meaning], tuple[str, ...]] = cache(self._standing_of)
        self._words: Callable[[Meaning], tuple[str, ...]] = cache(self._words_of)
        self._link: Callable[[Meaning, Meaning], tuple[str, ...]] = cache(self._link_of)
        self._names = cache(self._names_of)
        self._peers = cache(self._peers_of)
        self._asking = tuple(self._asking_cues())

    def cues(self, working: Working | None) -> list[Cues]:
        """None stands for a figure that no working gives."""
        if working is None:
            best = max(self._ties.values(), default=0)
            whole = f"best tie {round(4 * best)}", f"figures {_few(len(self._ties), 6)}"
            return [(NO_WORKING, self._asking), (NO_WORKING, whole)]
        name, grounds = working.operation, working.grounds
        found: list[Cues] = [(name, self._asking), (name, tuple(self._together(working)))]
        for role, one in working.operands:
            own = f"{name} {role}"
            found += [(own, self._standing(one)), (own, self._words(one))]
            found.append(("stated" if name == SAME else "operand", self._standing(one)))
        for one, other in pairwise(grounds):
            found.append((f"{name} link", self._link(one, other)))
        for one in self._peers(grounds[0]):
            if one not in grounds:
                is_near = any(one.sentence[0] is other.sentence[0] for other in grounds)
                found.append((f"{name} omits {'near' if is_near else 'far'}", self._standing(one)))
        return found

    def is_of_another_thing(self, working: Working) -> bool:
        """Whether its result surely is not what the claim measures, however well the cues fit."""
        if working.operation == PRODUCT:
            # 20 rooms on each of 5 floors are no floors.
            each, count = map(quantity_of, working.grounds)
            before = [word.lemma for word in self._text[: each.tokens[0].index][-2:]]
            is_turned = before == ["each", "of"] or count.rate == each.unit != ""
            return is_turned or self._asked.unit == count.unit != each.unit
        if working.operation != ELAPSED:
            return False
        first, last = (one.verb for one in working.grounds)
        # What closed after 15 years was not closed for 15 years.
        is_an_end = last is not None and last.lemma in word_list("ending_words")
        if is_an_end and last in self._used and first not in self._used:
            return self._claim.beside[0] == "for"
        subjects = [verb.child("nsubj", "nsubjpass") if verb else None for verb in (first, last)]
        named = [one for one in subjects if one and one.pos != "PRON"]
        is_one_mentioned = len({one in self._used for one in named}) == 2
        return is_one_mentioned and named[0].lemma != named[1].lemma and last not in self._used

    def _asking_cues(self) -> Iterator[str]:
        claim, asked = self._claim, self._asked
        yield "always"
        yield f"unit {_kind(asked)}"
        yield f"part {asked.part} direction {abs(claim.direction)} percent {asked.unit == PERCENT}"
        yield f"rate {bool(asked.rate)}"
        yield f"before {claim.beside[0]}"
        yield f"after {claim.beside[1]}"
        yield f"new words {_few(sum(not one.found for one in self._mentions), 4)}"
        words = (w for w in claim.sentence if w.pos not in ("PROPN", "NUM", "PUNCT", "DET", "SYM"))
        known = {one.word for one in self._mentions if one.found and one.word.pos == "NOUN"}
        for word in words:
            if word not in known and (word not in asked.tokens or word.pos == "ADJ"):
                yield asking_cue(word)
            if word.dep == "conj" and word.pos in _NOUNS:
                yield "joins nouns"

    def _peers_of(self, one: Meaning) -> list[Meaning]:
        """The text's figures of the same kind, and itself."""
        figure = one.figure
        return [
            other
            for other in self._ties
            if isinstance(figure, Period) == isinstance(other.figure, Period)
            and (isinstance(figure, Period) or figure.may_count(quantity_of(other)))
            and (_kind(figure) == PERCENT) == (_kind(other.figure) == PERCENT)
        ]

    def _names_of(self, one: Meaning) -> list[tuple[Token, bool]]:
        """The claim's words that lie nearer to it than to its peers, and whether by a phrase."""
        names = []
        rivals = [other for other in self._peers(one) if other is not one]
        for word, _ in self._mentions if rivals else ():
            if distance := self._distances.get((word, one)):
                nearest = min(self._distances[word, other] for other in rivals)
                if distance < nearest:
                    names.append((word, distance[0] < nearest[0] and distance[0] < 2))
        return names

    def _side(self, word: Token) -> str:
        """Where a word stands in the claim: "after than", "before of"."""
        earlier = [w for w in self._claim.sentence if w.index < word.index]
        if any(w.lemma in ("than", "exceed") and w not in self._asked.tokens for w in earlier):
            return "compared"
        return "before" if word.index < self._asked.tokens[0].index else "after"

    def _standing_of(self, one: Meaning) -> tuple[str, ...]:
        """How it stands to the claim, in no word of its own."""
        if one not in self._ties:
            return ("the claim's own",)
        tie, names = self._ties[one], self._names(one)
        rivals = [self._ties[other] for other in self._peers(one) if other is not one]
        lead = tie - max(rivals, default=tie)
        outside = [word for word in one.own if word not in one.figure.tokens]
        unused = [w for w in outside if w.pos in (*_NOUNS, "ADJ") and w not in self._used]
        verb = one.verb
        cues = [
            f"tie {round(4 * tie)}",
            f"lead {round(5 * lead)} {(lead > 0) - (lead < 0)}" if rivals else "alone",
            f"named {_few(sum(is_sure for _, is_sure in names))} {bool(rivals)}",
            f"nearest {_few(len(names), 3)} {bool(rivals)}",
            f"unused {_few(len(unused), 3)}",
            f"unused near {_few(sum(_distance(w, one)[1] <= _NEAR for w in unused))}",
            f"verb used {verb in self._used}",
            f"verb used {verb in self._used} named {bool(names)} lead {(lead > 0) - (lead < 0)}",
            f"the claim's verb {self._has_the_verb(one)}",
            f"one dependency {_role(one) == _role(self._claim)}",
            f"beside alike {[a == b for a, b in zip(one.beside, self._claim.beside, strict=True)]}",
            f"quoted {not self._used.isdisjoint(one.figure.tokens)}",
            f"tenses {_tense(one)} {_tense(self._claim)}",
            f"parts {_part(one)} {self._asked.part}",
            f"direction {one.direction} part {_part(one)}",
            f"directions {one.direction * self._claim.direction}",
            f"kinds {_kind(one.figure)} {_kind(self._asked)}",
            f"times {bool(one.times)} {bool(self._claim.times)} "
            f"{any(not self._used.isdisjoint(time.tokens) for time in one.times)}",
        ]
        for word, is_sure in names:
            governor = word.head.lemma if word.dep == "pobj" else word.dep
            side = self._side(word)
            cues += [f"named {side} {is_sure}", f"named as {governor}"]
            cues += [f"named {side} a figure with {lemma}" for lemma in self._claim.beside]
        if isinstance(figure := one.figure, Quantity):
            is_named = any(word.lemma == figure.unit for word in self._claim.sentence)
            cues += [
                f"unit {figure.unit == self._asked.unit} {is_named} {_kind(figure)}",
                f"rates {bool(figure.rate)} {bool(self._asked.rate)} "
                f"{figure.rate == self._asked.rate}",
                f"bound {figure.bound}",
            ]
        return tuple(dict.fromkeys(cues))

    def _has_the_verb(self, one: Meaning) -> str:
        """Whether the claim's verb is that of this figure, of another, or of none."""
        verb = self._claim.verb
        found = [token for word, own in self._mentions if word is verb for token in own]
        if one.verb in found:
            return "own"
        return "another's" if any(other.verb in found for other in self._ties) else "none"

    def _words_of(self, one: Meaning) -> tuple[str, ...]:
        verb = one.verb
        cues = [f"before {one.beside[0]}", f"after {one.beside[1]}"]
        cues.append(f"verb {verb.lemma if verb else ''}")
        cues += [f"{kind} {word.lemma}" for kind, word in _governors(one)]
        for word in sorted(one.own, key=lambda word: word.index):
            if word.pos not in ("PROPN", "NUM", "PUNCT", "SYM") and word.lemma not in ("the", "a"):
                cues.append(f"with {word.lemma}")
        return tuple(dict.fromkeys(cues))

    def _link_of(self, one: Meaning, other: Meaning) -> tuple[str, ...]:
        if one not in self._ties or other not in self._ties:
            return ()
        first, second = sorted((one.figure, other.figure), key=lambda f: f.tokens[0].index)
        between = self._text[first.tokens[-1].index + 1 : second.tokens[0].index]
        order = one.figure is first
        apart = 0 if one.own == other.own else 1 if one.sentence[0] is other.sentence[0] else 2
        verbs = [one.verb, other.verb]
        cues = [
            f"order {order} apart {apart}",
            f"apart {apart}",
            f"words between {_few(len(between) // 3, 5)}",
            f"one verb {len({verb.lemma if verb else '' for verb in verbs}) == 1}",
            f"parts {_part(one)} {_part(other)}",
            f"later {_is_later(one, other)}",
            f"tenses {_tense(one)} {_tense(other)}",
            f"kinds {_kind(one.figure)} {_kind(other.figure)}",
        ]
        if len(between) <= 2 * _NEAR:
            cues += [f"between {w.lemma} {order}" for w in between if not w.is_content]
        if isinstance(one.figure, Quantity) and isinstance(other.figure, Quantity):
            cues.append(f"one unit {one.figure.unit == other.figure.unit} {_kind(one.figure)}")
            cues.append(f"one rate {one.figure.rate == other.figure.rate}")
            cues.append(f"rate counts {one.figure.rate == other.figure.unit != ''}")
        elif isinstance(one.figure, Period) and isinstance(other.figure, Period):
            cues.append(f"wraps {one.figure.moment.first > other.figure.moment.first}")
        return tuple(dict.fromkeys(cues))

    def _together(self, working: Working) -> Iterator[str]:
        grounds = [one for one in working.grounds if one in self._ties]
        named = sum(any(is_sure for _, is_sure in self._names(one)) for one in grounds)
        omitted = [one for one in self._peers(working.grounds[0]) if one not in grounds]
        lost = sum(any(is_sure for _, is_sure in self._names(one)) for one in omitted)
        yield f"operands {len(working.operands)}"
        yield f"named {named} of {len(grounds)}"
        yield f"omitted {_few(len(omitted))} named {_few(lost)} all named {named == len(grounds)}"
        yield f"leaves a figure of the claim {self._leaves_a_figure(working)}"

    def _leaves_a_figure(self, working: Working) -> bool:
        taken = {token for one in (self._claim, *working.grounds) for token in one.figure.tokens}
        return any(
            word.pos == "NUM" and word not in taken and taken.isdisjoint(found)
            for word, found in self._mentions
        )


def asking_cue(word: Token) -> str:
    return f"asks {word.lemma}"

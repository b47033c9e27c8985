"""Judge each number and time of a claim by the one that the text gives for the same thing."""

import re
from collections.abc import Sequence
from functools import cache, cached_property, partial
from heapq import nlargest
from typing import NamedTuple

from mln_models import word_list
from rte_mln.features.semantics.figures.arithmetic import (
    ELAPSED,
    MEAN,
    MOST_OPERANDS,
    SAME,
    SUM,
    Problem,
    Working,
    as_stated,
)
from rte_mln.features.semantics.figures.bounds import (
    EXCLUDED,
    IMPLIED,
    OPEN,
    compare,
    implies,
    is_bounded,
    is_limit,
    meets,
)
from rte_mln.features.semantics.figures.dates import Period, find_durations
from rte_mln.features.semantics.figures.meaning import Figure, Meaning, meanings_in
from rte_mln.features.semantics.figures.measures import TIME_UNITS
from rte_mln.features.semantics.figures.places import Place
from rte_mln.features.semantics.figures.quantities import Quantity
from rte_mln.features.semantics.figures.shifts import shifts
from rte_mln.features.semantics.figures.working_choice import Choice, chance_of, choices
from rte_mln.features.semantics.figures.working_cues import Mention, Wording
from rte_mln.features.semantics.source_index import SourceIndex
from rte_mln.features.semantics.word_support import Support
from rte_mln.text.passage import Passage, Token

STATED, BOUNDED, CALCULATED, TIMED = "stated", "bounded", "calculated", "timed"
# What a word of the claim counts for in tying a figure: in the figure's own phrase, among the words
# that it shares, or elsewhere in its sentence. A verb counts half, as many things "rise".
_OWN, _SHARED, _ELSEWHERE, _VERB = 1.0, 0.8, 0.25, 0.5
# What the same word just before counts for. It orders "61 votes to 34".
_BESIDE = 0.5
# By so much must another figure be better tied, before a matching one is called misplaced.
_CLEARLY = 0.45
# A figure that the text gives, and that is tied so well, needs no working.
_TIGHTLY = 0.85
# How likely a working must be to be shown, to prove a figure, and to refute one. A figure seldom
# fits the wrong working, so a fit needs less. These were chosen by cross-validation.
_FITS, _PROVES, _CONFLICTS, _REFUTES = 0.2, 0.45, 0.5, 0.9
# Only the best tied of the text's figures are compared by value, and any that are equal.
_MOST_RIVALS = 6
_HAS_A_SEPARATOR = re.compile(r"\d+(?:[.,]\d+)+")


class Judgement(NamedTuple):
    claim: Meaning
    verdict: str
    # How it was reached: from the same value, within a bound, by arithmetic, or from two times.
    method: str = STATED
    # The text's words for the same thing, and any working.
    counterpart: str = ""
    working: str = ""
    # The share of the claim's words that stand with the counterpart.
    tie: float = 0.0
    # Whether the text has the value, but for something else.
    is_misplaced: bool = False
    # The text's figures that it rests on.
    grounds: Sequence[Meaning] = ()
    # Whether another reading could make an excluded figure right, or an implied one wrong.
    is_in_doubt: bool = False
    # Whether it lies within the bound of the text's rule, if it is a case under one.
    meets_rule: bool | None = None
    # The workings that the claim may ask for, the likeliest first, and the one that it rests on.
    choices: Sequence[Choice] = ()
    chosen: Working | None = None

    @property
    def figure(self) -> Figure:
        return self.claim.figure

    @property
    def sureness(self) -> float:
        """The chance of the workings that give its verdict, if it is worked out."""
        return chance_of(self.verdict, self.choices) if self.working else 1.0


def _quote(figure: Figure, passage: Passage) -> str:
    return passage.quote(figure.tokens[0].index, figure.tokens[-1].index + 1)


class Figures:
    def __init__(
        self, text: Passage, hypothesis: Passage, support: Support, index: SourceIndex
    ) -> None:
        self._text, self._hypothesis, self._support = text, hypothesis, support
        self._index = index
        self._counterparts = cache(self._words_for)
        self._context = cache(self._context_of)

    def judgements(self) -> list[Judgement]:
        support, judged = self._support, list[Judgement]()
        if ours := meanings_in(self._hypothesis, support.quantities, support.periods):
            theirs = meanings_in(self._text, support.text_quantities, support.text_periods)
            numbers = [self._number(one, theirs, ours) for one in ours]
            judged += [
                Judgement(one.claim, IMPLIED) if _serves_a_working(one, numbers) else one
                for one in numbers
            ]
        if ours := meanings_in(self._hypothesis, support.periods, ()):
            judged += [self._time(one, self._times) for one in ours]
        # Of "1912 or 1915", one may be wrong.
        return [
            one._replace(is_in_doubt=True) if "or" in one.claim.beside else one for one in judged
        ]

    @cached_property
    def _times(self) -> list[Meaning]:
        return meanings_in(self._text, self._support.text_periods, ())

    def _words_for(self, word: Token) -> list[Token]:
        """The text's words that support it, and the pronouns that stand for those."""
        found, referent = self._support.candidates(word), self._support.given.referent
        named = set(map(referent, found))
        pronouns = (
            t for t in self._text.tokens if found and t.pos == "PRON" and referent(t) in named
        )
        return [*found, *pronouns]

    def _context_of(self, claim: Meaning) -> list[tuple[float, list[Token]]]:
        """The words that say what the figure is of: each one's weight, and the text's for it."""
        context = [
            (_VERB if word.pos == "VERB" else 1.0, self._counterparts(word))
            for word in self._support.words
            if word in claim.own or word in claim.shared
        ]
        for time in claim.times:
            same = (one for one in self._support.text_periods if one.implies(time))
            context.append((1.0, [token for one in same for token in one.tokens]))
        return context

    def _weight(self, claim: Meaning, given: Meaning) -> float:
        """That of the claim's words which stand with the text's figure."""
        first, last = given.sentence[0].index, given.sentence[-1].index

        def nearness(token: Token) -> float:
            if token in given.own or token in given.shared:
                return _OWN if token in given.own else _SHARED
            return _ELSEWHERE * (first <= token.index <= last)

        context = self._context(claim)
        return sum(weight * max(map(nearness, tokens), default=0) for weight, tokens in context)

    def _tie(self, claim: Meaning, given: Meaning) -> float:
        total = sum(weight for weight, _ in self._context(claim))
        return self._weight(claim, given) / total if total else 1.0

    def _weigh(
        self, claim: Meaning, rivals: Sequence[Meaning], equal: Sequence[Meaning]
    ) -> Judgement:
        """`equal` have the claim's value, and may count the same thing under another name."""

        nearest = nlargest(_MOST_RIVALS, rivals, key=lambda one: self._weight(claim, one))

        def score(given: Meaning) -> float:
            is_crowded = any(one.own == given.own for one in (*nearest, *equal) if one is not given)
            return self._weight(claim, given) + _BESIDE * (
                is_crowded and given.beside[0] == claim.beside[0]
            )

        scores = {one: score(one) for one in (*nearest, *equal)}
        ranked = sorted(scores, key=lambda one: -scores[one])
        verdicts = {one: compare(one, claim) for one in ranked}
        match = next((one for one in ranked if verdicts[one] == IMPLIED), None)
        best = next((one for one in ranked if one in nearest), match)
        if best is None:
            return Judgement(claim, OPEN)
        if match and scores[best] - scores[match] < _CLEARLY:
            best = match
        words = _quote(best.figure, self._text)
        is_same = words.lower() == _quote(claim.figure, self._hypothesis).lower()
        others = (one for one in ranked if verdicts[one] != verdicts[best])
        is_close = any(scores[best] - scores[one] < _CLEARLY for one in others)
        return Judgement(
            claim,
            verdicts[best],
            BOUNDED if best is match and not is_same else STATED,
            words,
            tie=self._tie(claim, best),
            is_misplaced=match is not None and best is not match,
            grounds=[best],
            is_in_doubt=is_close and not (is_same and best is match),
            meets_rule=meets(best, claim),
        )

    def _number(
        self, claim: Meaning, given: Sequence[Meaning], ours: Sequence[Meaning]
    ) -> Judgement:
        asked = claim.figure
        assert isinstance(asked, Quantity)
        digits = (token.word for token in asked.tokens if _HAS_A_SEPARATOR.fullmatch(token.word))
        if any(number in self._index.broken_numbers for number in digits):
            return Judgement(claim, IMPLIED)
        numbers = {one: one.figure for one in given if isinstance(one.figure, Quantity)}
        same = [one for one, number in numbers.items() if number.value == asked.value]
        rivals = [one for one, number in numbers.items() if number.is_comparable(asked)]
        rivals = [one for one in rivals if numbers[one].part == asked.part] or rivals
        equal = [one for one in same if numbers[one].may_count(asked)]
        judged = self._weigh(claim, rivals, equal)
        slips = (one for one in (judged.grounds if judged.verdict == IMPLIED else same))
        if slip := next((one for one in slips if _is_a_slip(one, claim)), None):
            words = f"{numbers[slip].part} {_quote(slip.figure, self._text)}".strip()
            tie = self._tie(claim, slip)
            judged = Judgement(claim, EXCLUDED, STATED, words, "", tie, True, [slip])
        is_a_fact = claim.place in (Place.FACT, Place.STANDING) and not is_limit(claim)
        if is_bounded(asked) and not is_a_fact:
            return judged
        others = [one for one in ours[: _MOST_RIVALS + 1] if one is not claim]
        found = self._choices(claim, given, others)
        best = found[0].working
        # Two bounds are compared by their places, which the choice of a working knows nothing of.
        if is_bounded(asked) and (best is None or best.operation == SAME or judged.grounds):
            return judged
        return self._by_workings(judged, found)._replace(choices=found)

    def _mentions(self, claim: Meaning, others: Sequence[Meaning]) -> list[Mention]:
        support = self._support
        found = [Mention(word, self._counterparts(word)) for word in support.words]
        for figure in (*support.periods, *(one.figure for one in others)):
            theirs: Sequence[Figure] = (*support.text_periods, *support.text_quantities)
            same = [token for one in theirs if implies(one, figure) for token in one.tokens]
            numbers = (token for token in figure.tokens if token.pos == "NUM")
            found.append(Mention(next(numbers, figure.tokens[-1]), same))
        return [one for one in found if one.word in claim.sentence]

    def _choices(
        self, claim: Meaning, given: Sequence[Meaning], others: Sequence[Meaning]
    ) -> list[Choice]:
        """Only the best tied of the text's figures and times are tried as operands."""
        tie = cache(partial(self._tie, claim))
        tried = nlargest(MOST_OPERANDS, given, key=tie)
        if isinstance(claim.figure, Quantity) and claim.figure.unit in TIME_UNITS:
            tried += nlargest(MOST_OPERANDS, self._times, key=tie)
        tried.sort(key=lambda one: one.figure.tokens[0].index)
        ties = {one: tie(one) for one in tried}
        wording = Wording(claim, self._mentions(claim, others), ties, self._text.tokens)
        return choices(claim, list(Problem(claim, tried, others).workings()), wording)

    def _by_workings(self, judged: Judgement, found: Sequence[Choice]) -> Judgement:
        """`judged` has the text's figure that the claim's words alone would pick."""
        if judged.verdict == IMPLIED and judged.tie >= _TIGHTLY:
            return judged._replace(chosen=as_stated(judged.grounds[0]))
        follows, best = chance_of(IMPLIED, found), found[0]
        fitting = next((one for one in found if one.verdict == IMPLIED), None)
        if fitting and follows >= _FITS and not _outranks(judged, fitting):
            return self._by_working(judged, fitting)._replace(is_in_doubt=follows < _PROVES)
        if judged.is_misplaced:
            return judged
        is_sure = best.chance >= _REFUTES
        conflicts = is_sure or (best.chance >= _CONFLICTS and judged.verdict != IMPLIED)
        if best.verdict == EXCLUDED and conflicts:
            is_in_doubt = not is_sure or judged.verdict == IMPLIED
            return self._by_working(judged, best)._replace(is_in_doubt=is_in_doubt)
        return judged._replace(is_in_doubt=judged.is_in_doubt or judged.verdict != OPEN)

    def _by_working(self, judged: Judgement, choice: Choice) -> Judgement:
        claim, working = judged.claim, choice.working
        assert working is not None
        grounds = working.grounds
        if working.operation == SAME:
            if list(judged.grounds) == grounds and judged.verdict == choice.verdict:
                return judged._replace(chosen=working)
            words, tie = _quote(grounds[0].figure, self._text), self._tie(claim, grounds[0])
            is_same = words.lower() == _quote(claim.figure, self._hypothesis).lower()
            method = BOUNDED if choice.verdict == IMPLIED and not is_same else STATED
            return Judgement(
                claim, choice.verdict, method, words, "", tie, False, grounds, chosen=working
            )
        method, words = CALCULATED, working.equation
        if working.operation == ELAPSED:
            begins, ends = (_quote(one.figure, self._text) for one in grounds)
            length, unit = working.result.bare
            method, words = (
                TIMED,
                f"from {begins} to {ends} is {length} {unit}{'s' * (length != 1)}",
            )
        return Judgement(
            claim, choice.verdict, method, words, words, 1.0, False, grounds, chosen=working
        )

    def _time(self, claim: Meaning, given: Sequence[Meaning]) -> Judgement:
        asked = claim.figure
        assert isinstance(asked, Period)
        ends = word_list("beginning_words") | word_list("ending_words")
        if not any(word.lemma in ends for word in claim.words) and any(
            one.holds(asked) for one in find_durations(self._text, self._support.text_periods)
        ):
            return Judgement(claim, IMPLIED)
        times = {one: one.figure for one in given if isinstance(one.figure, Period)}
        rivals = [one for one, time in times.items() if time.is_comparable(asked)]
        judged = self._weigh(claim, rivals, [one for one in rivals if times[one].implies(asked)])
        return judged if judged.verdict == IMPLIED else self._by_a_shift(judged)

    def _by_a_shift(self, judged: Judgement) -> Judgement:
        """Nothing says that the claim asks for this sum, so it is no proof."""
        claim = judged.claim
        if not judged.grounds or is_bounded(claim.figure) or claim.verb is None:
            return judged
        (start,) = judged.grounds
        if start.verb in self._counterparts(claim.verb):
            return judged
        for length, sign, reached in shifts(start, self._support.text_quantities):
            if implies(reached, claim.figure):
                way = "after" if sign > 0 else "before"
                words = f"{_quote(length, self._text)} {way} {judged.counterpart}"
                working = f"{words} is {_quote(claim.figure, self._hypothesis)}"
                return Judgement(claim, IMPLIED, TIMED, words, working, is_in_doubt=True)
        return judged


def _outranks(stated: Judgement, fitting: Choice) -> bool:
    """Against a figure that stands with all of the claim's words, a working must be plain."""
    if stated.verdict != EXCLUDED or fitting.working is None:
        return False
    if fitting.working.operation == SAME:
        return stated.is_misplaced or stated.tie >= _TIGHTLY
    return stated.tie >= _TIGHTLY and fitting.chance < _CONFLICTS


def _serves_a_working(judged: Judgement, others: Sequence[Judgement]) -> bool:
    """As in "6 months' rent is €5,520", and "the two shops have 40 staff"."""
    workings = [one.chosen for one in others if one.chosen and one is not judged]
    if any(judged.claim in working.grounds for working in workings):
        return True
    counts = {len(one.operands) for one in workings if one.operation in (SUM, MEAN)}
    return judged.claim.beside[0] == "the" and judged.figure.bare[0] in counts


def _is_a_slip(given: Meaning, claim: Meaning) -> bool:
    """The same number with another meaning: "by" for "to", euros for dollars, mg for mg/kg."""
    theirs, ours = given.figure, claim.figure
    if (
        not (isinstance(theirs, Quantity) and isinstance(ours, Quantity))
        or theirs.value != ours.value
    ):
        return False
    if theirs.differs_in_currency(ours) or theirs.differs_in_rate(ours):
        return True
    if not (theirs.part and ours.part and theirs.may_count(ours)):
        return False
    return theirs.part != ours.part or given.direction * claim.direction < 0

"""Judge each number and time of a claim by the one that the text gives for the same thing."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from heapq import nlargest
from typing import NamedTuple

from mln_models import word_list
from rte_mln.features.semantics.figures.arithmetic import Problem, could_be_worked_out, shown
from rte_mln.features.semantics.figures.bounds import EXCLUDED, IMPLIED, OPEN, compare, meets
from rte_mln.features.semantics.figures.dates import Period, find_durations
from rte_mln.features.semantics.figures.meaning import Figure, Meaning, meanings_in
from rte_mln.features.semantics.figures.measures import PERCENT, TIME_UNITS
from rte_mln.features.semantics.figures.quantities import Quantity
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
# A match that is tied less than this may be chance, and a working that the claim asks for wins.
_LOOSELY = 0.4
_TIGHTLY = 0.85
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

    @property
    def figure(self) -> Figure:
        return self.claim.figure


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
            judged += [self._number(one, theirs, ours) for one in ours]
        if ours := meanings_in(self._hypothesis, support.periods, ()):
            theirs = meanings_in(self._text, support.text_periods, ())
            judged += [self._time(one, theirs) for one in ours]
        # Of "1912 or 1915", one may be wrong.
        return [
            one._replace(is_in_doubt=True) if "or" in one.claim.beside else one for one in judged
        ]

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
        if judged.verdict == IMPLIED and judged.tie >= _LOOSELY:
            return judged
        others = [one for one in ours[: _MOST_RIVALS + 1] if one is not claim]
        if worked := self._timed(claim, asked) or self._calculated(claim, asked, given, others):
            return worked
        if judged.verdict == EXCLUDED and not judged.is_misplaced:
            rival = numbers[judged.grounds[0]]
            is_unnamed = not asked.unit and judged.grounds[0].beside[0] != claim.beside[0]
            if (is_unnamed and judged.tie < 1) or (rival.part == "by") != (asked.part == "by"):
                return judged._replace(verdict=OPEN)
            is_tight = judged.tie >= _TIGHTLY and not self._unused(judged.grounds[0])
            is_tight &= _tenses(claim) == _tenses(judged.grounds[0])
            is_tight &= not any(_goes_on(one) for one in given if one is not judged.grounds[0])
            gap = abs(asked.value - rival.value)
            is_tight &= not any(one.value == gap and one is not rival for one in numbers.values())
            if bool(rival.rate) != bool(asked.rate):
                return judged._replace(is_in_doubt=not is_tight or bool(rival.rate))
            if not is_tight and could_be_worked_out(asked, [*given, *others]):
                return judged._replace(is_in_doubt=True)
        return judged

    def _unused(self, given: Meaning) -> list[Token]:
        """The nouns and verbs of its phrase that the claim has no word for."""
        used = {token for word in self._support.words for token in self._counterparts(word)}
        used.update(token for figure in self._support.text_quantities for token in figure.tokens)
        return [word for word in given.own if word.pos in ("NOUN", "VERB") and word not in used]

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
        return self._weigh(claim, rivals, [one for one in rivals if times[one].implies(asked)])

    def _timed(self, claim: Meaning, asked: Quantity) -> Judgement | None:
        """A duration, from the times at which the text has one event begin and end."""
        lemmas = {token.lemma for token in claim.sentence}
        if asked.unit not in TIME_UNITS or lemmas.isdisjoint(word_list("lasting_words")):
            return None
        # What opened in 1990 and closed in 2005 was not closed for 15 years.
        if not lemmas.isdisjoint(word_list("ending_words")) or "closed" in lemmas:
            return None
        judged = []
        found = {token for word in claim.words for token in self._counterparts(word)}
        for begins, ends, length, unit in find_durations(self._text, self._support.text_periods):
            lasted = Quantity([], Fraction(length), unit)
            first, last = begins.tokens[0].index, ends.tokens[-1].index
            sentence = next((s for s in self._text.sentences if begins.tokens[0] in s), [])
            cut = max((t.index for t in sentence if t.word == ";" and t.index < first), default=0)
            clause = [token for token in sentence if cut <= token.index <= last]
            amount = f"{length} {unit}{'s' * (length != 1)}"
            working = f"from {_quote(begins, self._text)} to {_quote(ends, self._text)} is {amount}"
            verdict = IMPLIED if lasted.implies(asked) else EXCLUDED
            # Someone may count both the first day and the last.
            is_in_doubt = (
                verdict == EXCLUDED
                and unit != "minute"
                and (lasted._replace(value=Fraction(length + 1)).implies(asked))
            )
            words, tie = self._text.quote(first, last + 1), len(found.intersection(clause))
            judged.append(
                Judgement(claim, verdict, TIMED, words, working, tie, False, (), is_in_doubt)
            )
        best = max(judged, key=lambda one: (one.tie, one.verdict == IMPLIED), default=None)
        if best is None:
            return None
        is_close = sum(one.tie == best.tie for one in judged) > 1 or not best.tie
        return best._replace(tie=min(best.tie, 1), is_in_doubt=best.is_in_doubt or is_close)

    def _calculated(
        self, claim: Meaning, asked: Quantity, given: Sequence[Meaning], others: Sequence[Meaning]
    ) -> Judgement | None:
        if asked.bound not in ("", "about"):
            return None
        judged = []
        for value, working, operands, is_sure in Problem(
            claim, given, others, self._counterparts
        ).calculations():
            is_right = asked._replace(value=value, bound="", step=Fraction(0)).implies(asked)
            words = f"{working} = {shown(value)}{'%' * (asked.unit == PERCENT)}"
            grounds = [one.meaning for one in operands]
            verdict, is_in_doubt = (IMPLIED, False) if is_right else (EXCLUDED, not is_sure)
            judged.append(
                Judgement(
                    claim, verdict, CALCULATED, words, words, 1.0, False, grounds, is_in_doubt
                )
            )
        return min(judged, key=lambda one: (one.verdict != IMPLIED, one.is_in_doubt), default=None)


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


def _tenses(meaning: Meaning) -> set[str]:
    """What he had is no measure of what he has."""
    return {word.tag for word in meaning.words if word.tag in ("VBD", "MD")}


def _goes_on(meaning: Meaning) -> bool:
    """Whether its phrase may change an amount that came before: "and she sold 16 of them"."""
    return any(word.tag == "PRP" or word.lemma in ("more", "another") for word in meaning.own)

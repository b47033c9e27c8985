"""Times as intervals: 12 May 1998 is in 1998, in the 1990s, and before 2000."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from mln_models import word_list
from rte_common.time.moments import AMBIGUOUS, RELATIVE, Moment, elapsed, find_moments
from rte_mln.text.passage import Passage, Token

BEFORE, AFTER, BY, BETWEEN = "before", "after", "by", "between"
_RELATION = re.compile(
    r"\b(?:(?P<by>by|no later than)|(?P<before>before|prior to|earlier than)"
    r"|(?P<after>after|later than)|(?P<between>between))(?: the)? $",
    re.IGNORECASE,
)
_RANGE_LINK = re.compile(r"\s*(?:[-–]|to|until|till|through)\s*(?:the\s+)?")


class Period(NamedTuple):
    tokens: list[Token]
    moment: Moment
    # One of the four above, or empty for "on", "in" and "at".
    relation: str = ""

    @property
    def bare(self) -> tuple[int, int]:
        return self.moment.first, self.moment.last

    def _has_other_weekday(self, claim: "Period") -> bool:
        days = {self.moment.weekday, claim.moment.weekday}
        return len(days) == 2 and "" not in days

    def _ends(self, scale: str) -> tuple[float, float] | None:
        moment = self.moment.on(scale)
        if moment is None or (self.relation and scale != self.moment.scale):
            return None
        return {
            BEFORE: (-math.inf, moment.first - 1),
            AFTER: (moment.last + 1, math.inf),
            BY: (-math.inf, moment.last),
        }.get(self.relation, (moment.first, moment.last))

    def _both(self, claim: "Period") -> tuple[float, float, float, float] | None:
        ours, theirs = self._ends(claim.moment.scale), claim._ends(claim.moment.scale)
        return (*ours, *theirs) if ours and theirs else None

    def is_comparable(self, claim: "Period") -> bool:
        return self._both(claim) is not None

    def implies(self, claim: "Period") -> bool:
        # "By 2020, sales had doubled" is commonly retold with "in".
        if self.relation == BY and not claim.relation:
            return self._replace(relation="").implies(claim)
        if not (ends := self._both(claim)) or self._has_other_weekday(claim):
            return False
        if claim.moment.unit == AMBIGUOUS:
            return self.bare == claim.bare
        first, last, claimed_first, claimed_last = ends
        return claimed_first <= first and last <= claimed_last

    def excludes(self, claim: "Period") -> bool:
        if not (ends := self._both(claim)):
            return False
        first, last, claimed_first, claimed_last = ends
        return claimed_last < first or last < claimed_first or self._has_other_weekday(claim)


class Duration(NamedTuple):
    """What lies between two times that a sentence gives as a beginning and an end."""

    begins: Period
    ends: Period

    def holds(self, claim: Period) -> bool:
        """What ran from 1990 to 1995 ran in 1993."""
        whole = self.begins.moment._replace(last=self.ends.moment.last)
        return not claim.relation and claim.implies(Period([], whole))


def find_periods(passage: Passage) -> list[Period]:
    periods: list[Period] = []
    for moment in find_moments(passage.text):
        tokens = passage.within(moment.start, moment.end)
        # In "2000 soldiers" the number counts.
        if (
            len(tokens) == 1
            and tokens[0].dep == "nummod"
            and tokens[0].head.tag == "NNS"
            and tokens[0].entity != "DATE"
        ):
            continue
        lead = _RELATION.search(passage.text, max(moment.start - 20, 0), moment.start)
        if (
            periods
            and periods[-1].relation == BETWEEN
            and (joined := _second_end(periods[-1], moment, passage))
        ):
            periods[-1] = joined
        elif lead:
            periods.append(
                Period(passage.within(lead.start(), moment.end), moment, str(lead.lastgroup))
            )
        else:
            periods.append(Period(tokens, moment))
    return periods


def _second_end(period: Period, moment: Moment, passage: Passage) -> Period | None:
    first = period.moment
    if passage.text[first.end : moment.start] != " and " or first.scale != moment.scale:
        return None
    if moment.last < first.first:
        return None
    whole = first._replace(end=moment.end, last=moment.last)
    return Period(passage.within(period.tokens[0].offset, moment.end), whole, BETWEEN)


def find_durations(passage: Passage, periods: list[Period]) -> Iterator[Duration]:
    for begins, ends in pairwise(periods):
        if begins.relation or ends.relation or begins.moment.scale == RELATIVE:
            continue
        between = passage.tokens[begins.tokens[-1].index + 1 : ends.tokens[0].index]
        before = passage.tokens[max(begins.tokens[0].index - 12, 0) : begins.tokens[0].index]
        is_range = _RANGE_LINK.fullmatch(passage.text, begins.moment.end, ends.moment.start)
        is_story = any(token.lemma in word_list("ending_words") for token in between) or (
            any(token.lemma in word_list("beginning_words") for token in before)
            and any(token.lemma == "and" for token in between)
        )
        if (is_range or (is_story and _has_one_subject(before, between))) and elapsed(
            begins.moment, ends.moment
        ):
            yield Duration(begins, ends)


def _has_one_subject(before: list[Token], between: list[Token]) -> bool:
    """Not so in "the store opened in 1990 and the mall closed in 2000"."""
    subjects = (token for token in between if token.dep in ("nsubj", "nsubjpass"))
    earlier = {token.lemma for token in before}
    return all(token.pos == "PRON" or token.lemma in earlier for token in subjects)

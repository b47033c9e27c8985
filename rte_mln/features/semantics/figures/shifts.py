"""A time and a length of time give another time: 90 minutes after 2 pm is 3:30 pm."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import MAXYEAR, MINYEAR, date

from rte_common.time.moments import CALENDAR, CLOCK, DAY_OF_YEAR, WEEKDAY, Moment
from rte_mln.features.semantics.figures.dates import Period
from rte_mln.features.semantics.figures.meaning import Meaning
from rte_mln.features.semantics.figures.measures import TIME_UNITS
from rte_mln.features.semantics.figures.quantities import Quantity

_BACKWARDS = ("before", "earlier", "early", "ahead", "prior", "previously")
_CYCLES = {CLOCK: ("minute", 24 * 60), WEEKDAY: ("day", 7)}


def _count(length: Quantity, unit: str) -> int | None:
    whole = (one.value for one in length.in_unit(unit)[:1] if one.value.denominator == 1)
    return next(map(int, whole), None)


def _months_on(ordinal: int, months: int) -> int | None:
    day = date.fromordinal(ordinal)
    year, month = divmod(12 * day.year + day.month - 1 + months, 12)
    if not MINYEAR <= year <= MAXYEAR:
        return None
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1])).toordinal()


def shifted(moment: Moment, length: Quantity, sign: int) -> Moment | None:
    """None where the time is too coarse for the length, as a year is for some days."""
    first = last = None
    is_a_date = moment.scale in (CALENDAR, DAY_OF_YEAR) and moment.unit == "day"
    if moment.scale in _CYCLES:
        unit, cycle = _CYCLES[moment.scale]
        if (count := _count(length, unit)) and count < cycle:
            first = last = (moment.first + sign * count) % cycle
    elif moment.scale == CALENDAR and length.unit in ("month", "year", "decade"):
        if (count := _count(length, "month")) and (moment.unit != "year" or count % 12 == 0):
            first, last = (_months_on(end, sign * count) for end in (moment.first, moment.last))
    elif is_a_date and length.unit in ("day", "week") and (count := _count(length, "day")):
        first = last = moment.first + sign * count
    if first is None or last is None or not 0 <= first <= date.max.toordinal():
        return None
    return moment._replace(first=first, last=last, weekday="")


def _direction(start: Meaning, length: Quantity) -> int:
    """1 if the length leads on from the time, -1 if back, and 0 if that is in doubt."""
    sentence, end, time = start.sentence, length.tokens[-1].index, start.figure.tokens[0].index
    after = [word for word in sentence if end < word.index <= end + 2]
    sign = -1 if any(word.word.lower() in _BACKWARDS for word in after) else 1
    if not (len(after) == 2 and after[0].lemma in ("after", "before") and after[1].pos != "PUNCT"):
        return sign
    between = [word for word in sentence if min(time, end) < word.index < max(time, end)]
    if end < time:
        return 0 if any(word.lemma == "," for word in between) else sign
    # In "passed in 2010, 5 years after the war", the length has led to the time.
    return sign if any(word.pos in ("VERB", "AUX") for word in between) else -sign


def shifts(start: Meaning, lengths: list[Quantity]) -> Iterator[tuple[Quantity, int, Period]]:
    """Each length in the time's own sentence, its sign, and the time that it leads to."""
    assert isinstance(start.figure, Period)
    for length in lengths if not start.figure.relation else ():
        is_exact = length.unit in TIME_UNITS and not (length.bound or length.rate)
        if is_exact and length.tokens[-1] in start.sentence:
            sign = _direction(start, length)
            if sign and (moment := shifted(start.figure.moment, length, sign)):
                yield length, sign, Period([], moment)

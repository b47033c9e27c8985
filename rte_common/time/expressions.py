"""Find expressions that name a day, week, month or year, and resolve them to intervals.

dateparser and its kin return an instant, ignore tense, and find dates in ordinary words, so the
patterns are ours and only the calendar arithmetic is dateutil's.
"""

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_COUNTS = "a one two three four five six seven eight nine ten eleven twelve".split()
_STEPS = {"last": -1, "this": 0, "next": 1}
_NAMED_DAYS = {"yesterday": -1, "last night": -1, "tomorrow": 1}
_TENSE_WEIGHT = 7

_MONTH = (
    r"(?P<month>January|February|March|April|May|June|July|August|September|October|November"
    r"|December|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b\.?)"
)
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?![\w%]|[.,:]\d)"
_YEAR = r"(?P<year>1[5-9]\d\d|20\d\d)(?![\w%]|[.,]\d)"
_WEEKDAY = rf"(?P<weekday>{'|'.join(_WEEKDAYS)})"
_STEP = r"(?P<step>(?i:last|this|next))"
_UNIT = r"(?P<unit>day|week|month|year)"
_OF_YEAR = rf"(?:,?\s+(?:of\s+)?(?:{_YEAR}|(?P<year_step>last|this|next)\s+year))?"
_END = r"(?!\w)"
# Where two overlap, the earlier in this list wins.
_PATTERNS = [
    re.compile(rf"(?<![\w$£€#.]){pattern}{_END}")
    for pattern in (
        r"(?P<year>\d{4})-(?P<month_number>\d\d)-(?P<day>\d\d)",
        rf"(?:{_WEEKDAY},?\s+)?{_MONTH}\s+{_DAY}{_OF_YEAR}",
        rf"(?:{_WEEKDAY},?\s+)?(?<!\d[-–]){_DAY}\s+(?:of\s+)?{_MONTH}{_OF_YEAR}",
        rf"(?:{_STEP}\s+)?{_MONTH}{_OF_YEAR}",
        rf"(?:{_STEP}\s+)?{_WEEKDAY}",
        r"(?P<named>(?i:today|tonight|yesterday|tomorrow|last\s+night"
        r"|this\s+(?:morning|afternoon|evening)))",
        rf"(?<![Tt]he\s){_STEP}\s+(?P<unit>weekend|week|month|year)",
        rf"(?P<count>\d{{1,3}}|(?i:{'|'.join(_COUNTS)}))\s+{_UNIT}s?\s+(?:ago|earlier)",
        rf"(?<!\d[,:/]){_YEAR}",
    )
]
_MAY_HOLD_TIME = re.compile(
    rf"\d{{4}}|day|night|week|month|year|morning|afternoon|evening|tomorrow|{_MONTH}", re.I
)
# "May" and "March" are also names and verbs, so a month alone needs a word of time before it.
_BEFORE_BARE_MONTH = re.compile(
    r"\b(in|since|until|till|by|from|to|through|of|for|during|early|late|mid|before|after|and)"
    r"[\s-]+$",
    re.I,
)


class Interval(NamedTuple):
    """Both ends are inclusive."""

    start: date
    end: date


class TimeExpression(NamedTuple):
    start: int
    end: int
    interval: Interval


def find_times(
    text: str, today: date, tense_at: Callable[[int], int] = lambda _: 0
) -> list[TimeExpression]:
    """`tense_at` gives -1, 0 or 1 for the past, present or future at a character offset."""
    found = []
    for start, end, parts in find_parts(text):
        if interval := resolve(parts, today, tense_at(start)):
            found.append(TimeExpression(start, end, interval))
    return found


def find_parts(text: str) -> list[tuple[int, int, dict[str, str]]]:
    """The offsets of each expression, and its parts by name, such as `month` and `day`."""
    found = []
    taken: set[int] = set()
    for match in _matches(text):
        if taken.isdisjoint(range(*match.span())):
            taken.update(range(*match.span()))
            found.append(
                (*match.span(), {name: value for name, value in match.groupdict().items() if value})
            )
    return sorted(found, key=lambda one: one[0])


def resolve(parts: dict[str, str], today: date, tense: int = 0) -> Interval | None:
    """None if there is no such day, as in "February 30"."""
    try:
        return _resolve(parts, today, tense)
    except (ValueError, OverflowError):
        return None


def _matches(text: str) -> Iterator[re.Match[str]]:
    if not _MAY_HOLD_TIME.search(text):
        return
    for pattern in _PATTERNS:
        for match in pattern.finditer(text):
            is_bare_month = match.group() == match.groupdict().get("month")
            before = text[max(0, match.start() - 12) : match.start()]
            if not is_bare_month or _BEFORE_BARE_MONTH.search(before):
                yield match


def _period(unit: str, day: date) -> Interval:
    """The calendar day, weekend, week, month or year that holds this day."""
    monday = day - timedelta(day.weekday())
    return {
        "day": Interval(day, day),
        "weekend": Interval(monday + timedelta(5), monday + timedelta(6)),
        "week": Interval(monday, monday + timedelta(6)),
        "month": Interval(day.replace(day=1), day + relativedelta(day=31)),
        "year": Interval(date(day.year, 1, 1), date(day.year, 12, 31)),
    }[unit]


def _shifted(unit: str, today: date, steps: int) -> Interval:
    days = {"day": 1, "week": 7, "weekend": 7}.get(unit, 0)
    months = {"month": 1, "year": 12}.get(unit, 0)
    return _period(unit, today + relativedelta(days=days * steps, months=months * steps))


def _resolve(parts: dict[str, str], today: date, tense: int) -> Interval:
    step = _STEPS.get(parts.get("step", "").lower())
    if "month" in parts or "month_number" in parts:
        return _in_month(parts, today, step, tense)
    if "weekday" in parts:
        ahead = (_WEEKDAYS.index(parts["weekday"]) - today.weekday()) % 7
        days = [_shifted("day", today, ahead + weeks * 7) for weeks in (-1, 0, 1)]
        return _choose(days, today, step, tense)
    if "named" in parts:
        return _shifted("day", today, _NAMED_DAYS.get(" ".join(parts["named"].lower().split()), 0))
    if count := parts.get("count", "").lower():
        number = int(count) if count.isdigit() else max(_COUNTS.index(count), 1)
        return _shifted(parts["unit"], today, -number)
    if step is not None:
        return _shifted(parts["unit"], today, step)
    return _period("year", date(int(parts["year"]), 1, 1))


def _in_month(parts: dict[str, str], today: date, step: int | None, tense: int) -> Interval:
    if "month_number" in parts:
        month = int(parts["month_number"])
    else:
        month = _MONTHS.index(parts["month"][:3].lower()) + 1
    if "year" in parts:
        years = [int(parts["year"])]
    elif "year_step" in parts:
        years = [today.year + _STEPS[parts["year_step"]]]
    else:
        years = [today.year - 1, today.year, today.year + 1]
    day = int(parts.get("day", 1))
    if (month, day) == (2, 29):
        years = [year for year in years if year % 4 == 0]
    unit = "day" if "day" in parts else "month"
    return _choose([_period(unit, date(year, month, day)) for year in years], today, step, tense)


def _choose(candidates: list[Interval], today: date, step: int | None, tense: int) -> Interval:
    """The nearest on the side that "last" or "next" demands, or that the tense suggests."""

    def cost(interval: Interval) -> tuple[bool, float]:
        side = (interval.start > today) - (interval.end < today)
        distance = max((interval.start - today).days, (today - interval.end).days, 0)
        # Tense can mislead ("said it expects ... on Friday"), so it weighs rather than decides.
        against_tense = side * tense < 0
        return bool(step) and side != step, distance * (_TENSE_WEIGHT if against_tense else 1)

    return min(candidates, key=cost)

"""Times in a text that has no date of its own. Each lies on a scale: "3 PM" on the clock's."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from rte_common.time.expressions import find_parts, resolve

CALENDAR, CLOCK, WEEKDAY, DAY_OF_MONTH = "calendar", "clock", "weekday", "day of the month"
# The unit of a date such as 03/04/2021, which is one of two days.
AMBIGUOUS = "ambiguous"
DAY_OF_YEAR, RELATIVE = "day of the year", "relative"
# Any day would do as today. This one lies in the middle of a leap year.
_TODAY = date(2004, 7, 1)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_WEEKDAYS = "Sun Mon Tue Wed Thu Fri Sat".split()
_NUMERIC_DATE = re.compile(
    rf"(?<![\w./-])([0-3]?\d)([./-])([0-3]?\d|{'|'.join(_MONTHS)})\2((?:19|20)\d\d)(?!\w|[./-]\d)",
    re.IGNORECASE,
)
_DECADE = re.compile(r"\b(1\d|20)(\d)0'?s\b")
_CENTURY = re.compile(r"\b([12]?\d)(?:st|nd|rd|th)[ -]century")
_CLOCK = re.compile(
    r"(?<![\d:.])(?P<hour>[012]?\d)(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>[ap])\.?m\b"
    r"|(?<![\d:.])(?P<full_hour>[012]?\d):(?P<full_minute>[0-5]\d)(?![\d:])"
    r"|\b(?P<named>noon|midday|midnight)\b",
    re.IGNORECASE,
)
# An ordinal is a day only after a word of time, and before no noun.
_ORDINAL = re.compile(
    r"\b(?:on|from|to|until|till|by|before|after|since|and) (?:the )?"
    r"(?P<day>[0-3]?\d(?:st|nd|rd|th))(?= ?[,.;]|$| (?:to|and|until|till|which|of the month)\b)",
    re.IGNORECASE,
)


class Moment(NamedTuple):
    start: int
    end: int
    scale: str
    # Both inclusive: minutes on the clock, days from Sunday, and otherwise ordinals of days.
    first: int
    last: int
    # The size of what it names: "minute", "day", "month", "year" or "era".
    unit: str
    # The day of the week that is written beside a date.
    weekday: str = ""

    def on(self, scale: str) -> "Moment | None":
        """The same on another scale, if it says enough: 3 May 2021 is a Monday, and in May."""
        if scale == self.scale:
            return self
        if self.scale not in (CALENDAR, DAY_OF_YEAR) or self.unit not in ("day", "month"):
            return None
        first, last = map(date.fromordinal, (self.first, self.last))
        if scale == DAY_OF_YEAR:
            ends = [day.replace(year=_TODAY.year).toordinal() for day in (first, last)]
        elif self.unit == "day" and scale == DAY_OF_MONTH:
            ends = [first.day] * 2
        elif self.weekday and scale == WEEKDAY:
            ends = [_WEEKDAYS.index(self.weekday[:3])] * 2
        elif self.unit == "day" and (self.scale, scale) == (CALENDAR, WEEKDAY):
            ends = [first.isoweekday() % 7] * 2
        else:
            return None
        return self._replace(scale=scale, first=ends[0], last=ends[1])


def find_moments(text: str) -> list[Moment]:
    found: list[Moment] = []
    for moment in (
        *_numeric_dates(text),
        *_eras(text),
        *_clock_times(text),
        *_dates(text),
        *_ordinals(text),
    ):
        if not any(other.start < moment.end and moment.start < other.end for other in found):
            found.append(moment)
    return sorted(found)


def _dates(text: str) -> Iterator[Moment]:
    for start, end, parts in find_parts(text):
        is_relative = not parts.keys().isdisjoint(["step", "year_step", "named", "count"])
        is_undated = "month" in parts and not (is_relative or "year" in parts)
        interval = resolve(parts | {"year": str(_TODAY.year)} if is_undated else parts, _TODAY)
        if interval is None:
            continue
        first, last = (day.toordinal() for day in interval)
        unit = "day" if first == last else "month" if last - first < 31 else "year"
        if is_relative:
            yield Moment(start, end, RELATIVE, first, last, unit)
        elif is_undated or "year" in parts:
            scale = DAY_OF_YEAR if is_undated else CALENDAR
            yield Moment(start, end, scale, first, last, unit, parts.get("weekday", ""))
        else:
            weekday = interval.start.isoweekday() % 7
            yield Moment(start, end, WEEKDAY, weekday, weekday, unit)


def _numeric_dates(text: str) -> Iterator[Moment]:
    """09-Jun-2031, 12.05.2020 and 23/11/2019. With full stops the day comes first."""
    for match in _NUMERIC_DATE.finditer(text):
        first, mark, middle, year = match.groups()
        month = int(middle) if middle.isdigit() else _MONTHS.index(middle.lower()) + 1
        orders = [(month, int(first))]
        if middle.isdigit() and mark != ".":
            orders.append((int(first), month))
        days = set()
        for order in orders:
            with suppress(ValueError):
                days.add(date(int(year), *order).toordinal())
        if days:
            unit = "day" if len(days) == 1 else AMBIGUOUS
            yield Moment(*match.span(), CALENDAR, min(days), max(days), unit)


def _eras(text: str) -> Iterator[Moment]:
    spans = [(m.span(), int(f"{m[1]}{m[2]}0"), 10) for m in _DECADE.finditer(text)]
    spans += [(m.span(), 100 * (int(m[1]) - 1), 100) for m in _CENTURY.finditer(text) if int(m[1])]
    for span, year, years in spans:
        first, last = date(max(year, 1), 1, 1), date(year + years - 1, 12, 31)
        yield Moment(*span, CALENDAR, first.toordinal(), last.toordinal(), "era")


def _clock_times(text: str) -> Iterator[Moment]:
    for match in _CLOCK.finditer(text):
        hour, minute = (
            int(match["hour"] or match["full_hour"] or 0),
            match["minute"] or match["full_minute"],
        )
        if hour > (12 if match["half"] else 24):
            continue
        if match["half"]:
            hour = hour % 12 + (12 if match["half"] in "pP" else 0)
        elif match["named"] and match["named"].lower() != "midnight":
            hour = 12
        minutes = 60 * hour + int(minute or 0)
        yield Moment(*match.span(), CLOCK, minutes, minutes, "minute")


def _ordinals(text: str) -> Iterator[Moment]:
    for match in _ORDINAL.finditer(text):
        if 1 <= (day := int(match["day"][:-2])) <= 31:
            yield Moment(*match.span("day"), DAY_OF_MONTH, day, day, "day")


def elapsed(earlier: Moment, later: Moment) -> tuple[int, str] | None:
    """The time from one to the next, and its unit. The clock, the week and the year wrap round."""
    if (earlier.scale, earlier.unit) != (later.scale, later.unit) or earlier.unit in (
        "era",
        AMBIGUOUS,
    ):
        return None
    count, cycle = later.first - earlier.first, {CLOCK: 24 * 60, WEEKDAY: 7}.get(earlier.scale)
    if earlier.unit in ("month", "year"):
        one, other = date.fromordinal(earlier.first), date.fromordinal(later.first)
        count = other.year - one.year
        if earlier.unit == "month":
            count = 12 * count + other.month - one.month
            cycle = 12 if earlier.scale == DAY_OF_YEAR else None
    if cycle:
        count %= cycle
    return (count, earlier.unit) if count > 0 else None

"""Times in a text that has no date of its own. Each lies on a scale: "3 PM" on the clock's."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from rte_common.time.expressions import find_parts, resolve

CALENDAR, CLOCK, WEEKDAY, DAY_OF_MONTH = "calendar", "clock", "weekday", "day of the month"
DAY_OF_YEAR, RELATIVE = "day of the year", "relative"
# Any day would do as today. This one lies in the middle of a leap year.
_TODAY = date(2004, 7, 1)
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
        elif self.unit == "day" and (self.scale, scale) == (CALENDAR, WEEKDAY):
            ends = [first.isoweekday() % 7] * 2
        else:
            return None
        return self._replace(scale=scale, first=ends[0], last=ends[1])


def find_moments(text: str) -> list[Moment]:
    found: list[Moment] = []
    for moment in (*_eras(text), *_clock_times(text), *_dates(text), *_ordinals(text)):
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
        if is_relative or is_undated:
            yield Moment(start, end, RELATIVE if is_relative else DAY_OF_YEAR, first, last, unit)
        elif "year" in parts:
            yield Moment(start, end, CALENDAR, first, last, unit)
        else:
            weekday = interval.start.isoweekday() % 7
            yield Moment(start, end, WEEKDAY, weekday, weekday, unit)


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
    if (earlier.scale, earlier.unit) != (later.scale, later.unit) or earlier.unit == "era":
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

"""Read the date of an article or a relation, in any spelling that has one meaning."""

import re
import warnings
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache

from dateutil import parser

from rte_common.errors import BadInputError, Source

_YEAR_FIRST = re.compile(r"\d{4}")
_NUMERIC = re.compile(r"(\d\d?)[-./](\d\d?)[-./]\d")
_SHORT_YEAR = re.compile(r"(\d\d?)([-./ ])(\d\d?|[A-Za-z]{3,9})\2(\d\d)(?![\d:])")
# A field that the text leaves out comes from the default, so two defaults expose it.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))


class AmbiguousDateError(BadInputError):
    """Unlike one broken row, this puts the whole file in doubt."""


@lru_cache(100_000)
def _readings(text: str, order: str | None) -> frozenset[date]:
    day_first = {"dmy": [True], "mdy": [False], None: [True, False]}[order]
    try:
        with warnings.catch_warnings(action="ignore"):
            readings = [
                {parser.parse(text, default=default, dayfirst=flag).date() for default in _DEFAULTS}
                for flag in ([False] if _YEAR_FIRST.match(text) else day_first)
            ]
    except (ValueError, OverflowError, ArithmeticError):
        return frozenset()
    if any(len(one) != 1 for one in readings):
        return frozenset()
    found = frozenset().union(*readings)
    if short := _SHORT_YEAR.match(text):
        found = frozenset(map(_in_the_past, found))
        # 21-04-03 may open with its year, unless the user has said otherwise.
        with suppress(ValueError):
            if short[2] == "-" and order is None and len(short[1]) == 2:
                found |= {_in_the_past(date(2000 + int(short[1]), int(short[3]), int(short[4])))}
    return found


def _in_the_past(day: date) -> date:
    """News is not from the future, so the year 65 is 1965."""
    return day.replace(year=day.year - 100) if day.year > date.today().year else day


def read_date(
    text: str, order: str | None, source: Source | None = None, line: int | None = None
) -> date:
    """`order` settles a date such as 03/04/2021. `source` and `line` are for errors."""
    if not text:
        raise BadInputError("the date is missing. Write it as 2021-04-03.", source, line)
    readings = sorted(_readings(text, order)) if len(text) < 100 else []
    if not readings:
        raise BadInputError(
            f"cannot read the date {text[:40]!r}. Write it as 2021-04-03.", source, line
        )
    fields = _NUMERIC.match(text)
    if order and fields and int(fields[1 + order.index("m")]) > 12:
        raise AmbiguousDateError(
            f"the date {text!r} does not fit `date_order='{order}'`.", source, line
        )
    if len(readings) > 1:
        raise AmbiguousDateError(
            f"the date {text!r} is ambiguous: {readings[0]} or {readings[1]}. "
            "Pass `date_order='dmy'` or `date_order='mdy'`, or write it as 2021-04-03.",
            source,
            line,
        )
    return readings[0]

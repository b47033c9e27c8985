"""Units of measure and of money."""

from fractions import Fraction
from functools import cache
from typing import Any

from mln_models import word_list
from rte_common.io.once import once

PERCENT = "percent"


def _table(name: str) -> dict[str, str]:
    """From a list of entries such as `kilometer/kilometre/km`, each spelling's first."""
    entries = (entry.split("/") for entry in word_list(name))
    return {spelling: entry[0] for entry in entries for spelling in entry}


CURRENCIES, MEASURES = _table("currencies"), _table("measures")
TIME_UNITS = ("second", "minute", "hour", "day", "week", "month", "year", "decade", "century")


def is_measure(unit: str) -> bool:
    """Whether it is more than the name of what is counted."""
    return unit == PERCENT or unit in MEASURES.values() or unit in CURRENCIES.values()


@once
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)


@cache
def _conversion(unit: str, other: str) -> tuple[Fraction, Fraction] | None:
    from pint import DimensionalityError

    try:
        zero, one = (_registry().Quantity(Fraction(n), unit).to(other).magnitude for n in (0, 1))
    except DimensionalityError:
        return None
    return Fraction(one - zero), Fraction(zero)


def convert(value: Fraction, unit: str, other: str) -> Fraction | None:
    """None if the two measure different things. Pint is loaded only when they differ."""
    if unit == other:
        return value
    if unit not in MEASURES.values() or other not in MEASURES.values():
        return None
    conversion = _conversion(unit, other)
    return conversion and conversion[0] * value + conversion[1]

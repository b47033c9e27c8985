"""Units of measure and of money, and how far one can be turned into another."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Any

from mln_models import word_list
from rte_common.io.once import once

PERCENT, POINTS, VERSION = "percent", "percentage point", "version"
_BASIS_POINTS = "basis point"


def _table(name: str) -> dict[str, str]:
    """From a list of entries such as `kilometer/kilometre/km`, each spelling's first."""
    entries = (entry.split("/") for entry in word_list(name))
    return {spelling: entry[0] for entry in entries for spelling in entry}


CURRENCIES, MEASURES = _table("currencies"), _table("measures")
# Here the case matters: Mb and MB, mW and MW.
_SYMBOLS = _table("unit_symbols")
_KNOWN = frozenset([*MEASURES.values(), *_SYMBOLS.values()])
TIME_UNITS = ("second", "minute", "hour", "day", "week", "month", "year", "decade", "century")
# Conversions that Pint lacks, or that people make in several ways. So many of the second unit make
# one of the first.
_CUSTOMARY: dict[tuple[str, str], tuple[int | Fraction, ...]] = {
    ("year", "day"): (365, 366),
    ("year", "week"): (52, Fraction(365, 7)),
    ("month", "day"): (30, 31),
    ("month", "week"): (4, Fraction(31, 7)),
    # To Pint a decade is a ratio.
    ("decade", "year"): (10,),
    ("decade", "month"): (120,),
    ("century", "decade"): (10,),
    ("dollar", "cent"): (100,),
    ("euro", "cent"): (100,),
    ("sterling", "penny"): (100,),
    ("sterling", "pound"): (1,),
    (POINTS, "point"): (1,),
    (POINTS, _BASIS_POINTS): (100,),
    (PERCENT, _BASIS_POINTS): (100,),
    ("day", "night"): (1,),
    ("year", "quarter"): (4,),
    ("kilobyte", "byte"): (1000, 1024),
    ("megabyte", "kilobyte"): (1000, 1024),
    ("gigabyte", "megabyte"): (1000, 1024),
    ("terabyte", "gigabyte"): (1000, 1024),
}
_PERCENT_WORDS = ("%", "percent", "pct", "per_cent")
_WORDS_AFTER = [
    re.compile(rf"[ -]?({pattern})")
    for pattern in (
        r"°? ?\w+ \w+ \w+",
        r"%? ?°? ?\w+[ /-]\w+",
        r"%|°? ?\w+",
    )
]


def is_measure(unit: str) -> bool:
    """Whether it is more than the name of what is counted."""
    return (
        unit in (PERCENT, POINTS, _BASIS_POINTS, VERSION)
        or unit in _KNOWN
        or unit in CURRENCIES.values()
    )


def is_ambiguous(unit: str) -> bool:
    """Whether it has several sizes, as a ton has. It then refutes no figure in another unit."""
    return unit in word_list("ambiguous_measures")


def named_unit(text: str, start: int) -> tuple[str, int]:
    """The unit of measure that follows a number, and its end."""
    for pattern in _WORDS_AFTER:
        if words := pattern.match(text, start):
            written = words[1].strip().replace("\N{MICRO SIGN}", "μ")
            spelled = written.lower().replace(" ", "_").replace("-", "_").replace("/", "_per_")
            for spelling in (spelled, spelled.removesuffix("s"), spelled.replace("s_", "_")):
                if spelling in ("percentage_point", "%_point", "pp"):
                    return POINTS, words.end()
                if spelling == "basis_point":
                    return _BASIS_POINTS, words.end()
                if spelling in _PERCENT_WORDS:
                    return PERCENT, words.end()
                if (
                    unit := _SYMBOLS.get(written)
                    or CURRENCIES.get(spelling)
                    or MEASURES.get(spelling)
                ):
                    return unit, words.end()
    return "", start


@once
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)


@lru_cache(4096)
def _conversions(unit: str, other: str) -> list[tuple[Fraction, Fraction]]:
    """Each is a factor and an offset."""
    if factors := _CUSTOMARY.get((unit, other)):
        return [(Fraction(factor), Fraction(0)) for factor in factors]
    if factors := _CUSTOMARY.get((other, unit)):
        return [(1 / Fraction(factor), Fraction(0)) for factor in factors]
    if unit not in _KNOWN or other not in _KNOWN:
        return []
    from pint import DimensionalityError

    try:
        zero, one = (_registry().Quantity(Fraction(n), unit).to(other).magnitude for n in (0, 1))
    except DimensionalityError:
        return []
    return [(Fraction(one - zero), Fraction(zero))]


def conversions(
    value: Fraction, unit: str, other: str, *, is_difference: bool = False
) -> list[Fraction]:
    """Each usual result, or none if the two measure different things.

    A rise of 10 °C is one of 18 °F. Pint is loaded only when the units differ.
    """
    if unit == other or (is_difference and {unit, other} == {PERCENT, POINTS}):
        return [value]
    if is_difference and unit == PERCENT:
        unit = POINTS
    pairs = _conversions(unit, other)
    return [factor * value + (0 if is_difference else offset) for factor, offset in pairs]

"""Numbers with their units and bounds, as intervals: "over 200" holds "250"."""

import math
from fractions import Fraction
from typing import NamedTuple

from rte_mln.features.semantics.figures.measures import (
    CURRENCIES,
    TIME_UNITS,
    conversions,
    is_ambiguous,
    is_measure,
)
from rte_mln.text.passage import Token

_ROUGHLY = Fraction(12, 100)
# Rounding may move a figure by at most this share: 4.2 million is 4 million, but 1.4 is not 1.
_ROUNDING = Fraction(6, 100)


def _only_moves_the_point(value: Fraction, converted: Fraction) -> bool:
    """As from metres to centimetres."""
    power = math.log10(abs(converted / value)) if value and converted else 0.5
    return math.isclose(power, round(power), abs_tol=1e-9)


class Quantity(NamedTuple):
    tokens: list[Token]
    value: Fraction
    unit: str
    # "at_least", "at_most", "above", "below" or "about";
    # "range"; "several" for "thousands"; or empty for an exact number.
    bound: str = ""
    # The worth of its last digit, and the top of a range.
    step: Fraction = Fraction(0)
    top: Fraction = Fraction(0)
    part: str = ""
    # What it is so much for each of: "month", "kilogram", "6 hour".
    rate: str = ""

    @property
    def bare(self) -> tuple[Fraction, str]:
        return self.value, self.unit

    @property
    def interval(self) -> tuple[tuple[Fraction | float, int], tuple[Fraction | float, int]]:
        """Each end is a value and a nudge, which is 1 or -1 where the end itself is left out."""
        value, slack = self.value, abs(self.value) * _ROUGHLY
        ends: dict[str, tuple[Fraction | float, int, Fraction | float, int]] = {
            "at_least": (value, 0, math.inf, 0),
            "at_most": (-math.inf, 0, value, 0),
            "above": (value, 1, math.inf, 0),
            "below": (-math.inf, 0, value, -1),
            "about": (value - slack, 0, value + slack, 0),
            "several": (value * 3 / 2, 0, 1000 * value, 0),
            "range": (value, 0, self.top, 0),
        }
        low, above, high, below = ends.get(self.bound, (value, 0, value, 0))
        return (low, above), (high, below)

    def in_unit(self, unit: str) -> list["Quantity"]:
        """Each usual conversion; none if the two measure different things."""
        if unit == self.unit:
            return [self]
        values, tops = (
            conversions(number, self.unit, unit, is_difference=self.part == "by")
            for number in (self.value, self.top)
        )
        exact = self._replace(unit=unit, step=Fraction(0))
        return [exact._replace(value=a, top=b) for a, b in zip(values, tops, strict=True)]

    def is_comparable(self, claim: "Quantity") -> bool:
        is_other_rate = self.rate and claim.rate and self.rate != claim.rate
        return not is_other_rate and bool(self.in_unit(claim.unit))

    def differs_in_rate(self, claim: "Quantity") -> bool:
        """A rate of time often goes unsaid. A dose for each kilogram does not."""
        rates = {self.rate, claim.rate}
        if len(rates) == 1 or self.unit != claim.unit:
            return False
        named = rates - {""}
        if len(named) == 2:
            return all(map(is_measure, named))
        return (
            is_measure(rate := named.pop())
            and rate not in TIME_UNITS
            and self.unit not in CURRENCIES.values()
        )

    def differs_in_currency(self, claim: "Quantity") -> bool:
        """Other sums may be a conversion, but the same number is a slip."""
        units = {self.unit, claim.unit}
        return self.value == claim.value and len(units & set(CURRENCIES.values())) == 2

    def may_count(self, claim: "Quantity") -> bool:
        """One thing may be counted under two names, or under none."""
        if self.unit == claim.unit or not (self.unit and claim.unit):
            return True
        return bool(self.in_unit(claim.unit)) or not (
            is_measure(self.unit) or is_measure(claim.unit)
        )

    def implies(self, claim: "Quantity") -> bool:
        return any(self._implies(one, claim) for one in self.in_unit(claim.unit) or [self])

    def _implies(self, given: "Quantity", claim: "Quantity") -> bool:
        low, high = claim.interval
        # News gives "at least 12 dead" and "about 40" as its best figure.
        if given.bound in ("", "about", "at_least") and claim.bound in ("", "about"):
            return low <= (given.value, 0) <= high or given._rounds_to(claim, self)
        if given.bound == "range" and claim.bound == "at_most":
            return (given.top, 0) <= high
        return low <= given.interval[0] and given.interval[1] <= high

    def _rounds_to(self, claim: "Quantity", original: "Quantity") -> bool:
        error = abs(self.value - claim.value)
        if original.unit != self.unit and claim.unit not in TIME_UNITS:
            if _only_moves_the_point(original.value, self.value):
                return error <= min(claim.step / 2, abs(self.value) * _ROUNDING)
            # Whoever converts a measure rounds it, often to tens.
            return error <= abs(self.value) * _ROUNDING / 3
        is_coarser = claim.step > self.step and error <= claim.step / 2
        return is_coarser and error <= abs(self.value) * _ROUNDING and original.unit == self.unit

    def excludes(self, claim: "Quantity") -> bool:
        if self.unit != claim.unit and (is_ambiguous(self.unit) or is_ambiguous(claim.unit)):
            return False
        forms = self.in_unit(claim.unit) or [self]
        # "Over $700,000" is often retold as "$700,000", which is loose but no conflict.
        if forms[0].value == claim.value and {self.bound, claim.bound} <= {"above", "", "range"}:
            return False
        low, high = min(one.interval[0] for one in forms), max(one.interval[1] for one in forms)
        claimed_low, claimed_high = claim.interval
        return (high < claimed_low or claimed_high < low) and not self.implies(claim)

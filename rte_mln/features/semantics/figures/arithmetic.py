"""Each one-step working that could lead from the text's figures to a figure in the claim's unit.

This knows units and signs alone. `working_choice` says which working the claim's words ask for.
"""

from collections.abc import Iterator, Sequence
from datetime import date
from fractions import Fraction
from itertools import combinations, permutations
from typing import NamedTuple

from rte_common.time.moments import RELATIVE, elapsed
from rte_mln.features.semantics.figures.dates import Period
from rte_mln.features.semantics.figures.meaning import Meaning, direction_of
from rte_mln.features.semantics.figures.measures import (
    PERCENT,
    TIME_UNITS,
    VERSION,
    conversions,
    is_measure,
)
from rte_mln.features.semantics.figures.quantities import Quantity

MOST_OPERANDS = 7
_MOST_TERMS, _MOST_IN_A_LONG_SUM = 4, 5
SAME, SUM, MEAN, PRODUCT, ELAPSED = "same", "sum", "mean", "product", "elapsed"
GAP, PERCENT_GAP = "gap", "percent gap"
_FACTORS = {"double": 2, "twice": 2, "halve": 0.5, "half": 0.5, "triple": 3, "treble": 3}
_ENDS = (("after a change", 1), ("before a change", -1))
_UP_TO_A_TIME = ("by", "since", "through", "until", "after", "end", "total")
_DAYS_IN_A_MONTH = 30.44
_PERIODS_OF_RATES = ("day", "week", "month", "year")


class Working(NamedTuple):
    operation: str
    # Each operand, under its role in the operation.
    operands: tuple[tuple[str, Meaning], ...]
    # Its value is negative where the claim has the direction wrong.
    result: Quantity
    # The left side of the equation, with a place for each of the values.
    form: str = ""
    values: tuple[Fraction, ...] = ()

    @property
    def grounds(self) -> list[Meaning]:
        return [operand for _, operand in self.operands]

    @property
    def equation(self) -> str:
        left = self.form.format(*map(shown, self.values))
        return f"{left} = {shown(self.result.value)}{'%' * (self.result.unit == PERCENT)}"


def shown(value: Fraction) -> str:
    return f"{round(float(value), 4) or float(value):,.12g}"


def quantity_of(meaning: Meaning) -> Quantity:
    assert isinstance(meaning.figure, Quantity)
    return meaning.figure


def as_stated(meaning: Meaning) -> Working:
    return Working(SAME, (("figure", meaning),), quantity_of(meaning))


def _in_unit(quantity: Quantity, unit: str, *, is_difference: bool = False) -> Fraction | None:
    """Counts under any two names may be of one thing, and a bare number may be in any unit."""
    found = conversions(quantity.value, quantity.unit, unit, is_difference=is_difference)
    if found:
        return found[0]
    are_counts = not (is_measure(unit) or is_measure(quantity.unit))
    is_bare = not (unit and quantity.unit) and PERCENT not in (unit, quantity.unit)
    return quantity.value if are_counts or is_bare else None


class Problem:
    def __init__(self, claim: Meaning, given: Sequence[Meaning], own: Sequence[Meaning]) -> None:
        """`given` are the text's figures and times, in order. `own` are the claim's others."""
        self._claim, self._asked = claim, quantity_of(claim)
        self._numbers = [one for one in given if isinstance(one.figure, Quantity)]
        self._times = [one for one in given if isinstance(one.figure, Period)]
        self._exact, self._own = _exact(self._numbers), _exact(own)
        valued = ((one, _in_unit(quantity_of(one), self._asked.unit)) for one in self._exact)
        # Those that can be put in the claim's unit.
        self._alike = {one: value for one, value in valued if value is not None}

    def workings(self) -> Iterator[Working]:
        for one in self._numbers:
            if quantity_of(one).may_count(self._asked):
                yield as_stated(one)
        if self._asked.unit == VERSION:
            return
        if self._claim.direction and self._asked.part not in ("from", "to"):
            yield from self._gaps()
        # "5 more" is no remainder, which would be the same whoever has more.
        if not self._is_a_change():
            yield from self._remainders()
            yield from self._ends_of_changes()
        yield from self._sums()
        yield from self._products()
        yield from self._quotients()
        yield from self._shares() if self._asked.unit == PERCENT else self._percentages()
        yield from self._multiples()
        yield from self._durations()

    def _working(
        self,
        operation: str,
        operands: Sequence[tuple[str, Meaning]],
        value: Fraction,
        form: str,
        *values: Fraction,
    ) -> Working:
        is_rough = any(quantity_of(one).bound for _, one in operands)
        result = Quantity([], value, self._asked.unit, "about" if is_rough else "")
        return Working(operation, tuple(operands), result, form, values)

    def _is_a_change(self) -> bool:
        first, last = self._asked.tokens[0].index, self._asked.tokens[-1].index
        after = (word for word in self._claim.sentence if first < word.index <= last + 2)
        return self._asked.part == "by" or any(map(direction_of, after))

    def _pairs(self) -> Iterator[tuple[Meaning, Meaning, Fraction, Fraction]]:
        """Two figures of one kind, with both values in the unit of the second."""
        for one, other in permutations(self._exact, 2):
            base = quantity_of(other)
            value = _in_unit(quantity_of(one), base.unit)
            if value is not None:
                yield one, other, value, base.value

    def _gaps(self) -> Iterator[Working]:
        """By how much, or by what percentage, one lies from another in the claim's direction."""
        for new, old, end, start in self._pairs():
            roles = ("new", new), ("old", old)
            high, low = (end, start) if self._claim.direction > 0 else (start, end)
            if self._asked.unit == PERCENT:
                if start > 0:
                    value = 100 * (high - low) / start
                    yield self._working(
                        PERCENT_GAP, roles, value, "({} - {}) / {}", high, low, start
                    )
                continue
            gap = Quantity([], high - low, quantity_of(old).unit or quantity_of(new).unit)
            amount = _in_unit(gap, self._asked.unit, is_difference=True)
            if amount is not None:
                scale = amount / gap.value if gap.value else 1
                yield self._working(GAP, roles, amount, "{} - {}", scale * high, scale * low)

    def _remainders(self) -> Iterator[Working]:
        for whole, total in self._alike.items():
            others = [one for one in self._alike if one is not whole]
            is_long_allowed = len(self._alike) <= _MOST_IN_A_LONG_SUM
            for count in (1, 2) if is_long_allowed else (1,):
                for parts in combinations(others, count):
                    taken = [self._alike[one] for one in parts]
                    if total > sum(taken):
                        roles = [("whole", whole), *(("taken", one) for one in parts)]
                        form = "{}" + " - {}" * count
                        yield self._working("rest", roles, total - sum(taken), form, total, *taken)
        for one, value in self._alike.items():
            if self._asked.unit == PERCENT and value < 100:
                yield self._working("other share", [("share", one)], 100 - value, "100 - {}", value)

    def _ends_of_changes(self) -> Iterator[Working]:
        """What a figure was before a change of so much, or is after it."""
        for change in (one for one in self._exact if one.direction):
            quantity = quantity_of(change)
            unit = PERCENT if quantity.unit == "point" else quantity.unit
            amount = _in_unit(quantity._replace(unit=unit), self._asked.unit, is_difference=True)
            if amount is None or quantity.part in ("from", "to"):
                continue
            for base, value in self._alike.items():
                roles = ("base", base), ("change", change)
                for name, way in _ENDS if base is not change else ():
                    sign = way * change.direction
                    form = "{} + {}" if sign > 0 else "{} - {}"
                    yield self._working(name, roles, value + sign * amount, form, value, amount)

    def _lie_in_the_claims_time(self, terms: Sequence[Meaning]) -> bool:
        """A claim that names the time of one term alone asks for no sum over other times."""
        asked = self._claim.times
        is_named = {
            any(time.implies(one) for time in term.times for one in asked)
            for term in terms
            if any(time.is_comparable(one) for time in term.times for one in asked)
        }
        is_a_span = len(asked) > 1 or any(word.lemma in _UP_TO_A_TIME for word in self._claim.own)
        return is_a_span or len(is_named) < 2

    def _sums(self) -> Iterator[Working]:
        most = _MOST_TERMS if len(self._alike) <= _MOST_IN_A_LONG_SUM else 2
        for count in range(2, most + 1):
            for terms in filter(self._lie_in_the_claims_time, combinations(self._alike, count)):
                values = [self._alike[one] for one in terms]
                roles, total = [("term", one) for one in terms], sum(values, Fraction(0))
                form = " + ".join(["{}"] * count)
                yield self._working(SUM, roles, total, form, *values)
                yield self._working(MEAN, roles, total / count, f"({form}) / {count}", *values)

    def _counts(self, per: str) -> Iterator[tuple[Meaning, Fraction]]:
        """Each figure as so many of `per`, or as it stands where nothing names that."""
        for one in (*self._own, *self._exact):
            quantity = quantity_of(one)
            found = conversions(quantity.value, quantity.unit, per)
            if found or (quantity.unit != PERCENT and not (is_measure(per) and quantity.unit)):
                yield one, found[0] if found else quantity.value

    def _products(self) -> Iterator[Working]:
        for each, value in self._alike.items():
            rate = quantity_of(each).rate
            for count, times in self._counts(rate):
                # "Every 6 hours" is no count of anything.
                if count is not each and not rate[:1].isdigit():
                    roles = ("each", each), ("count", count)
                    yield self._working(PRODUCT, roles, times * value, "{} × {}", times, value)
            for period in _PERIODS_OF_RATES if rate in TIME_UNITS else ():
                if period != rate and self._asked.rate in ("", period):
                    times = conversions(Fraction(1), period, rate)[0]
                    name, alone = f"each {period}", [("each", each)]
                    form, factor = ("{} × {}", times) if times > 1 else ("{} / {}", 1 / times)
                    yield self._working(name, alone, times * value, form, value, factor)

    def _quotients(self) -> Iterator[Working]:
        for whole, value in self._alike.items():
            for count, parts in self._counts(self._asked.rate):
                if count is not whole and parts > 0:
                    roles = ("whole", whole), ("count", count)
                    yield self._working("quotient", roles, value / parts, "{} / {}", value, parts)
        if not is_measure(self._asked.unit) or self._asked.unit in TIME_UNITS:
            for whole, each, total, size in self._pairs():
                if total > size > 0:
                    roles = ("whole", whole), ("each", each)
                    yield self._working("ratio", roles, total / size, "{} / {}", total, size)

    def _shares(self) -> Iterator[Working]:
        for part, whole, value, total in self._pairs():
            if 0 < value < total:
                roles = ("part", part), ("whole", whole)
                share, gap = 100 * value / total, 100 * (total - value)
                yield self._working("share", roles, share, "{} / {}", value, total)
                if not self._claim.direction:
                    form = "({0} - {1}) / {0}"
                    yield self._working("share below", roles, gap / total, form, total, value)
                    form = "({0} - {1}) / {1}"
                    yield self._working("share above", roles, gap / value, form, total, value)

    def _percentages(self) -> Iterator[Working]:
        for share in (one for one in (*self._own, *self._exact) if one.figure.bare[1] == PERCENT):
            percent = quantity_of(share).value
            for base, value in self._alike.items():
                roles = ("base", base), ("percent", share)
                results = [("percent of", value * percent / 100, "{1}% of {0}")]
                # Where no word says which way, as in "with 20% tax", both are tried.
                for way in (share.direction,) if share.direction else (1, -1):
                    name = "a change" if share.direction else "a fee" if way > 0 else "a discount"
                    sign, factor = "+" if way > 0 else "-", (100 + way * percent) / 100
                    if factor > 0:
                        results.append((f"after {name}", value * factor, f"{{}} {sign} {{}}%"))
                        results.append(
                            (f"before {name}", value / factor, f"{{}} / (1 {sign} {{}}%)")
                        )
                for operation, result, form in results if base is not share else ():
                    yield self._working(operation, roles, result, form, value, percent)

    def _multiples(self) -> Iterator[Working]:
        """What has halved to 18 was 36."""
        words = {word.lemma for one in self._numbers for word in one.sentence}
        for factor in sorted({Fraction(_FACTORS[word]) for word in words & _FACTORS.keys()}):
            for one, value in self._alike.items():
                roles = [("scaled", one)]
                yield self._working(
                    "after a change", roles, value * factor, "{} × {}", value, factor
                )
                yield self._working(
                    "before a change", roles, value / factor, "{} / {}", value, factor
                )

    def _durations(self) -> Iterator[Working]:
        for begins, ends in permutations(self._times, 2) if self._asked.unit in TIME_UNITS else ():
            one, other = begins.figure, ends.figure
            assert isinstance(one, Period) and isinstance(other, Period)
            if one.relation or other.relation or one.moment.scale == RELATIVE:
                continue
            # A year that is given for one day alone serves for both.
            first = one.moment.on(other.moment.scale) or one.moment
            last = other.moment.on(first.scale) or other.moment
            if length := elapsed(first, last):
                lasted = Quantity([], Fraction(length[0]), length[1])
                days = date.fromordinal(max(first.first, 1)), date.fromordinal(max(last.first, 1))
                is_whole_months = lasted.unit == "day" and days[0].day == days[1].day
                if is_whole_months and self._asked.unit in ("month", "year"):
                    lasted = Quantity([], Fraction(round(lasted.value / _DAYS_IN_A_MONTH)), "month")
                if lasted.is_comparable(self._asked):
                    yield Working(ELAPSED, (("start", begins), ("end", ends)), lasted)


def _exact(meanings: Sequence[Meaning]) -> list[Meaning]:
    return [one for one in meanings if quantity_of(one).bound in ("", "about")]

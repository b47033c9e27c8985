"""A figure that follows from others, where the claim asks for the sum and names its parts."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from mln_models import word_list
from rte_mln.features.semantics.figures.meaning import Meaning, direction_of
from rte_mln.features.semantics.figures.measures import PERCENT, POINTS, conversions, is_measure
from rte_mln.features.semantics.figures.quantities import Quantity
from rte_mln.text.passage import Token

MOST_OPERANDS = 8


class Operand(NamedTuple):
    meaning: Meaning
    quantity: Quantity


class Calculation(NamedTuple):
    # In the claim's unit. It is negative where the claim has the direction wrong.
    value: Fraction
    working: str
    operands: Sequence[Operand]
    # Whether the claim can mean no other working, so that another value is wrong.
    is_sure: bool = True


def shown(value: Fraction) -> str:
    return f"{float(value):,.12g}"


class Problem:
    def __init__(
        self,
        claim: Meaning,
        given: Sequence[Meaning],
        own: Sequence[Meaning],
        counterparts: Callable[[Token], Sequence[Token]],
    ) -> None:
        """`own` are the claim's other figures. `counterparts` gives the text's for its words."""
        assert isinstance(claim.figure, Quantity)
        self._claim, self._asked, self._counterparts = claim, claim.figure, counterparts
        self._given, self._own = _exact(given), _exact(own)
        self._lemmas = {form for word in claim.sentence for form in (word.lemma, word.word.lower())}

    def calculations(self) -> Iterator[Calculation]:
        if len(self._given) <= MOST_OPERANDS:
            for work in (
                self._change,
                self._comparison,
                self._total,
                self._product,
                self._share,
                self._rest,
            ):
                yield from work()

    def _in_unit(self, operand: Operand, *, is_difference: bool = False) -> Fraction | None:
        quantity, unit = operand.quantity, self._asked.unit
        found = conversions(quantity.value, quantity.unit, unit, is_difference=is_difference)
        are_counts = not (is_measure(unit) or is_measure(quantity.unit))
        if found or not are_counts:
            return found[0] if found else None
        return (
            quantity.value
            if not (unit and quantity.unit) or quantity.unit in self._lemmas
            else None
        )

    def _alike(self) -> list[tuple[Operand, Fraction]]:
        """The plain figures that measure what the claim's does."""
        plain = (one for one in self._given if one.quantity.part in ("", "to", self._asked.part))
        valued = (
            (one, self._in_unit(one)) for one in plain if one.quantity.rate == self._asked.rate
        )
        return [(one, value) for one, value in valued if value is not None]

    def _naming(self, words: Sequence[Token], operand: Operand, rivals: Sequence[Operand]) -> int:
        """How many of the claim's words stand with this figure, and with none of its rivals."""
        others = [one.meaning.words for one in rivals if one is not operand]
        theirs = (set(self._counterparts(word)) for word in words)
        return sum(
            not found.isdisjoint(operand.meaning.own) and all(map(found.isdisjoint, others))
            for found in theirs
        ) + any(word.lemma == operand.quantity.unit for word in words) * all(
            one.quantity.unit != operand.quantity.unit for one in rivals if one is not operand
        )

    def _is_about(self, operand: Operand) -> bool:
        found = (token for word in self._claim.words for token in self._counterparts(word))
        return not operand.meaning.words.isdisjoint(found)

    def _gap(self, old: Operand, new: Operand, direction: int) -> Iterator[Calculation]:
        """By how much, or by what percentage, `new` lies from `old` in this direction."""
        later = conversions(
            new.quantity.value, new.quantity.unit, old.quantity.unit or new.quantity.unit
        )
        start, end = old.quantity.value, later[0] if later else new.quantity.value
        high, low = (end, start) if direction > 0 else (start, end)
        working = f"{shown(high)} - {shown(low)}"
        unit = old.quantity.unit or new.quantity.unit
        if self._asked.unit == PERCENT and start > 0:
            # "Up 2%" from 3% to 5% is loosely said of points too, so it is not surely wrong.
            value = 100 * (high - low) / start
            yield Calculation(value, f"({working}) / {shown(start)}", [old, new], unit != PERCENT)
            return
        gap = Operand(old.meaning, old.quantity._replace(value=high - low, unit=unit))
        amount = self._in_unit(gap, is_difference=True)
        if amount is None and not (is_measure(unit) or is_measure(self._asked.unit)):
            amount = high - low
        if amount is not None:
            yield Calculation(amount, working, [old, new])

    def _change(self) -> Iterator[Calculation]:
        """ "From 200 to 100", or "100, down from 200"."""
        direction = self._claim.direction
        if not direction or not (self._asked.part == "by" or self._is_before_a_comparative()):
            return
        changes = [
            (old, new)
            for old, new in permutations(self._given, 2)
            if old.quantity.part == "from"
            and new.quantity.part in ("to", "")
            and old.meaning.own == new.meaning.own
            and old.quantity.may_count(new.quantity)
            and self._is_about(old)
        ]
        starts = [old for old, _ in changes]
        named = [pair for pair in changes if self._naming(self._claim.sentence, pair[0], starts)]
        if len(chosen := named or changes) == 1:
            yield from self._gap(*chosen[0], direction)

    def _is_before_a_comparative(self) -> bool:
        last = self._asked.tokens[-1].index
        after = (
            w for w in self._claim.sentence if self._asked.tokens[0].index < w.index <= last + 2
        )
        return any(direction_of(word) for word in after)

    def _comparison(self) -> Iterator[Calculation]:
        """ "A has 5 more than B", or "A exceeds B by 5"."""
        words = list(self._claim.sentence)
        pivot = next(
            (w for w in words if w.lemma in ("than", "exceed") and w not in self._asked.tokens),
            None,
        )
        directed = [word for word in words if direction_of(word)]
        if pivot is None or len(directed) != 1:
            return
        left, right = words[: words.index(pivot)], words[words.index(pivot) + 1 :]
        plain = [one for one in self._given if one.quantity.part in ("", "to")]
        if self._asked.unit not in (PERCENT, POINTS):
            plain = [one for one, _ in self._alike()]
        sides = [[one for one in plain if self._naming(side, one, plain)] for side in (left, right)]
        if len(sides[0]) == len(sides[1]) == 1 and sides[0] != sides[1]:
            (new,), (old,) = sides
            if new.quantity.may_count(old.quantity):
                yield from self._gap(old, new, direction_of(directed[0]))

    def _total(self) -> Iterator[Calculation]:
        alike, asks = self._alike(), not self._lemmas.isdisjoint(word_list("total_words"))
        rivals = [one for one, _ in alike]
        named = [pair for pair in alike if self._naming(self._claim.sentence, pair[0], rivals)]
        if self._asked.part == "from" or "than" in self._lemmas or self._own:
            return
        if len(named) > 1 and (asks or "and" in self._lemmas):
            parts, is_sure = named, asks
        elif (
            asks
            and not named
            and len(alike) > 1
            and _are_one_event(rivals)
            and self._is_about(rivals[0])
        ):
            parts, is_sure = alike, False
        else:
            return
        if not any(_is_a_part(one) or _is_a_whole(one) for one, _ in parts):
            working = " + ".join(shown(value) for _, value in parts)
            total = sum((value for _, value in parts), Fraction(0))
            yield Calculation(total, working, [one for one, _ in parts], is_sure)

    def _product(self) -> Iterator[Calculation]:
        """A rate, times a count of what it is a rate of."""
        rated = [one for one in self._given if one.quantity.rate and not self._asked.rate]
        found = []
        for rate in rated:
            for count in (one for one in (*self._own, *self._given) if one is not rate):
                times = conversions(count.quantity.value, count.quantity.unit, rate.quantity.rate)
                each = self._in_unit(rate)
                if (
                    times
                    and each is not None
                    and not count.quantity.rate
                    and not count.quantity.part
                ):
                    working = f"{shown(times[0])} × {shown(each)}"
                    is_asked = count in self._own or not self._lemmas.isdisjoint(
                        word_list("total_words")
                    )
                    found.append(Calculation(times[0] * each, working, [count, rate], is_asked))
        # A count that the claim itself brings is the one that it means.
        found = [one for one in found if one.operands[0] in self._own] or found
        if len(found) == 1 and not self._is_about_one_of(found[0].operands[1].quantity.rate):
            yield found[0]

    def _is_about_one_of(self, unit: str) -> bool:
        """ "The carton holds 360" is no claim about all of the cartons."""
        return any(word.lemma == unit and word.tag == "NN" for word in self._claim.sentence)

    def _share(self) -> Iterator[Calculation]:
        """ "35% of the 20,000", or "20% off the $65"."""
        for share, whole in zip(self._given, self._given[1:], strict=False):
            link, base = share.meaning.beside[1], self._in_unit(whole)
            is_near = whole.quantity.tokens[0].index - share.quantity.tokens[-1].index <= 4
            if share.quantity.unit != PERCENT or self._asked.unit == PERCENT or base is None:
                continue
            if is_near and link in ("of", "off") and self._is_about(share):
                percent = share.quantity.value
                value = base * (percent if link == "of" else 100 - percent) / 100
                yield Calculation(
                    value, f"{shown(percent)}% {link} {shown(base)}", [share, whole], False
                )

    def _rest(self) -> Iterator[Calculation]:
        """What is left of a whole, once "180 of them" are taken out."""
        alike = self._alike()
        parts = [pair for pair in alike if _is_a_part(pair[0])]
        asks = not self._lemmas.isdisjoint(word_list("remainder_words"))
        if len(parts) == 1 and asks and (place := alike.index(parts[0])):
            (whole, total), (part, taken) = alike[place - 1 : place + 1]
            yield Calculation(
                total - taken, f"{shown(total)} - {shown(taken)}", [whole, part], False
            )


def _exact(meanings: Sequence[Meaning]) -> list[Operand]:
    quantities = (Operand(one, one.figure) for one in meanings if isinstance(one.figure, Quantity))
    return [one for one in quantities if not one.quantity.bound]


def _is_a_part(operand: Operand) -> bool:
    words, last = operand.meaning.sentence, operand.quantity.tokens[-1].index
    following = [word.word.lower() for word in words if last < word.index <= last + 2]
    is_included = any(word.lemma == "include" for word in operand.meaning.own)
    return is_included or (
        following[:1] == ["of"] and following[-1] in word_list("partitive_words")
    )


def _is_a_whole(operand: Operand) -> bool:
    return any(word.lemma == "total" for word in operand.meaning.own)


def _are_one_event(operands: Sequence[Operand]) -> bool:
    """Whether all have one verb, which none denies."""
    verbs = [{w.lemma for w in one.meaning.words if w.pos in ("VERB", "AUX")} for one in operands]
    is_denied = any(word.dep == "neg" for one in operands for word in one.meaning.words)
    return bool(set.intersection(*verbs) - {"be"}) and not is_denied


def could_be_worked_out(claim: Quantity, given: Sequence[Meaning]) -> bool:
    """By any one step from any two figures. That proves nothing, and casts doubt on a conflict."""
    values = [one.quantity.value for one in _exact(given)][:MOST_OPERANDS]
    for one, other in permutations(values, 2):
        results = [one + other, one - other, one * other, one * other / 100]
        results += [one * (100 + sign * other) / 100 for sign in (1, -1)]
        results += [one / other, 100 * one / other, 100 * abs(one - other) / other] if other else []
        if any(
            abs(result - claim.value) <= claim.step / 2 * (claim.unit == PERCENT)
            for result in results
        ):
            return True
    totals = set(values[:1])
    for value in values[1:]:
        totals = {total + sign * value for total in totals for sign in (1, -1)}
    return len(values) > 2 and claim.value in totals

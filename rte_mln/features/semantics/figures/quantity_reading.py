"""Find the quantities in a passage: each numeral with its unit, rate, range and bound."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

from mln_models import word_list
from rte_mln.features.semantics.figures.measures import (
    CURRENCIES,
    PERCENT,
    VERSION,
    conversions,
    is_measure,
    named_unit,
)
from rte_mln.features.semantics.figures.numerals import SCALES, Numeral, find_numerals
from rte_mln.features.semantics.figures.quantities import Quantity
from rte_mln.text.passage import Passage, Token

_BOUND = re.compile(
    r"(?<!\S)(?:(?P<at_least>at least|(?:no|not) (?:less|fewer) than|(?:a )?minimum(?: of)?|≥|> ?=)"
    r"|(?P<at_most>at most|(?<!, )up to(?: and including)?|as (?:many|much) as|within"
    r"|(?:no|not) (?:more|longer) than|(?:a )?maximum(?: of)?|capped at|≤|< ?=)"
    r"|(?P<above>(?:more|greater|higher|longer|older|taller|larger|heavier) than|over|above"
    r"|exceed\w*|in excess of|>)"
    r"|(?P<below>(?:less|fewer|lower|shorter|younger|smaller|lighter) than|under|below|<)"
    r"|(?P<about>about|around|approximately|roughly|some|nearly|almost|close to|estimated|~|≈))$"
)
_RATE = re.compile(
    r"(?: ?/ ?| per | an? (?=hour|day|week|month|year|night|minute|head|person)"
    r"| (?:for |on |in )?each (?!of)"
    r"| every )(?P<count>\d+ )?(?P<what>[^\W\d]+)(?! (?:ago|earlier|later|before))\b"
    r"| (?P<adverb>daily|weekly|monthly|yearly|annually|hourly)\b"
)
_RATE_OF_ADVERB = {"daily": "day", "annually": "year"}
_ONE_UNIT = re.compile(
    r"(?:(?:for|lasts?|lasted|takes?|took|within|after|about|than|under|over|to|is|was) "
    r"|\b(?=an? \w+ and a half))"
    r"(?P<words>(?P<half>half )?an? (?P<unit>hour|day|week|fortnight|month|year|decade)\b"
    r"(?P<and_a_half> and a half)?)"
)
_TRAILING_BOUND = re.compile(
    r"(?P<at_least>or (?:more|over|above)\b)|(?P<at_most>or (?:less|fewer|under)\b)"
)
_RANGE_LINK = re.compile(r" ?[-–] ?|%? to |%? and ")
_OF_ONE = re.compile(r" of an?\b")
# Parts of a change: "rose from 4 by 1 to 5".
_PARTS = ("from", "by", "to")
_TAKING_UP = ("go", "move", "add", "climb", "jump", "shoot", "creep", "edge")
_GROWING = ("rise", "grow", "increase")


def find_quantities(passage: Passage, taken: set[Token]) -> list[Quantity]:
    """`taken` are the tokens of dates."""
    found: list[Quantity] = []
    for quantity in sorted(_bare_quantities(passage, taken), key=lambda one: one.tokens[0].index):
        if found and found[-1].tokens[-1].index >= quantity.tokens[-1].index:
            continue
        if found and (joined := _joined(found[-1], quantity, passage)):
            found[-1] = joined
        else:
            found.append(quantity)
    return [_with_bound(_with_rate(one, passage), passage.tokens) for one in found]


def _bare_quantities(passage: Passage, taken: set[Token]) -> Iterator[Quantity]:
    for is_taken, run in groupby(passage.tokens, taken.__contains__):
        if is_taken:
            continue
        words = list(run)
        for numeral in find_numerals(
            passage.text, words[0].offset, words[-1].offset + len(words[-1].word)
        ):
            own = passage.within(numeral.start, numeral.end)
            is_pronoun = len(own) == 1 and own[0].lemma == "one" and own[0].dep != "nummod"
            is_figure = not (is_pronoun or _numbers_an_item(own[0], passage))
            if is_figure and not _is_in_a_name(passage.text, numeral.start):
                yield _with_unit(own, numeral, passage)
        end = words[-1].offset + len(words[-1].word)
        for one in _ONE_UNIT.finditer(passage.text, words[0].offset, end):
            value = (
                Fraction(1, 2)
                if one["half"]
                else Fraction(3, 2)
                if one["and_a_half"]
                else Fraction(1)
            )
            value, unit = (
                (2 * value, "week") if one["unit"] == "fortnight" else (value, one["unit"])
            )
            yield Quantity(passage.within(*one.span("words")), value, unit)
        for token in words:
            word = token.word.lower()
            if word[:-1] in SCALES and word.endswith("s"):
                several = Numeral(
                    0, token.offset + len(word), Fraction(SCALES[word[:-1]]), Fraction(0)
                )
                yield _with_unit([token], several, passage)._replace(bound="several")
            elif word == "half":
                yield from _half(token, passage)


def _half(token: Token, passage: Passage) -> Iterator[Quantity]:
    """ "Half of them", "up by half" and "half a mile", but not "the second half"."""
    before = passage.tokens[max(token.index - 1, 0)]
    following = passage.tokens[token.index + 1 : token.index + 2]
    after = following[0].lemma if following else ""
    if after in ("a", "an"):
        unit, end = named_unit(passage.text, following[0].offset + len(following[0].word))
        if unit:
            yield Quantity(passage.within(token.offset, end), Fraction(1, 2), unit)
    elif before.pos != "ADJ" and (after in ("of", "the") or before.lemma == "by"):
        yield Quantity([token], Fraction(50), PERCENT)


def _numbers_an_item(token: Token, passage: Passage) -> bool:
    """As in "3 Stir the cream", where a list has lost its layout."""
    before = passage.tokens[max(token.index - 1, 0) : token.index]
    after = passage.tokens[token.index + 1 : token.index + 2]
    opens = token.word.isdigit() and all(other.word in ".:!?" for other in before)
    return opens and any(t.word.istitle() and t.pos in ("VERB", "PRON", "DET") for t in after)


def _label(first: Token, passage: Passage) -> str:
    """In "Form 1040" the number is a name, and is compared only with those of other forms."""
    before = passage.tokens[max(first.index - 1, 0)]
    is_label = first.head is before and before.word.istitle() and before.tag in ("NN", "NNP")
    return f"number of {before.word.lower()}" if is_label and first.word.isdigit() else ""


def _is_in_a_name(text: str, start: int) -> bool:
    """As in "COVID-19" and "QX-7"."""
    return bool(re.search(r"[A-Z]\w*-$", text[max(start - 12, 0) : start]))


def _with_unit(own: list[Token], numeral: Numeral, passage: Passage) -> Quantity:
    if numeral.is_share:
        # "Three quarters of an hour".
        of_one = _OF_ONE.match(passage.text, numeral.end)
        unit, end = named_unit(passage.text, of_one.end()) if of_one else ("", 0)
        if unit:
            return Quantity(passage.within(own[0].offset, end), numeral.value, unit)
        return Quantity(own, 100 * numeral.value, PERCENT)
    if numeral.sign == VERSION:
        return Quantity(own, numeral.value, VERSION)
    if numeral.sign:
        return Quantity(
            own,
            numeral.value,
            CURRENCIES.get(numeral.sign.lower(), numeral.sign),
            step=numeral.step,
        )
    unit, end = named_unit(passage.text, numeral.end)
    value, step = numeral.value, numeral.step
    if (
        unit == "meter"
        and passage.text[numeral.end : end] == "m"
        and _counted(own[-1], passage).endswith("s")
    ):
        # "5m people" are millions.
        unit, value, step = "", value * SCALES["million"], step * SCALES["million"]
    tokens = passage.within(own[0].offset, max(end, numeral.end))
    unit = unit or _label(own[0], passage) or _counted(own[-1], passage, lemma=True)
    return Quantity(tokens, value, unit, step=step)


def _with_rate(quantity: Quantity, passage: Passage) -> Quantity:
    first, last = quantity.tokens[0], quantity.tokens[-1]
    following = passage.tokens[last.index + 1 : last.index + 2]
    counted = following[0] if following and following[0].lemma == quantity.unit else last
    # The tokeniser may leave "mg/kg" whole.
    start = counted.offset + len(counted.word.partition("/")[0])
    if rate := _RATE.match(passage.text, start):
        if adverb := rate["adverb"]:
            return quantity._replace(rate=_RATE_OF_ADVERB.get(adverb, adverb.removesuffix("ly")))
        what = named_unit(rate["what"], 0)[0] or rate["what"].lower().removesuffix("s")
        tokens = passage.within(first.offset, rate.start("what") if rate["count"] else rate.end())
        kept = quantity.tokens if rate["count"] else tokens
        return quantity._replace(tokens=kept, rate=(rate["count"] or "") + what)
    # "Each carton holds 24."
    verb = next((word for word in last.ancestors() if word.pos in ("VERB", "AUX")), None)
    subject = verb.child("nsubj") if verb else None
    if subject and subject.index < first.index and any(c.lemma == "each" for c in subject.children):
        return quantity._replace(rate=subject.lemma)
    return quantity


def _counted(last: Token, passage: Passage, *, lemma: bool = False) -> str:
    """The noun that a number counts."""
    noun = (
        last.head if last.head.pos in ("NOUN", "PROPN") and last.head.index > last.index else None
    )
    for token in passage.tokens[last.index + 1 : last.index + 4]:
        if noun is None and token.tag == "NNS":
            noun = token
        if token.pos not in ("ADJ", "NOUN", "ADV"):
            break
    if noun is None or noun.lemma == "one":
        return ""
    return noun.lemma if lemma else f"{noun.lemma}{'s' * (noun.tag == 'NNS')}"


def _joined(first: Quantity, second: Quantity, passage: Passage) -> Quantity | None:
    """The two as one: "10 to 15 km", or "2 years and 3 months"."""
    last = first.tokens[-1]
    link = passage.text[last.offset + len(last.word) : second.tokens[0].offset]
    tokens = passage.tokens[first.tokens[0].index : second.tokens[-1].index + 1]
    if first.bound or second.bound:
        return None
    if first.unit != second.unit and link in (" ", ", ", " and "):
        larger = next(iter(conversions(first.value, first.unit, second.unit)), None)
        if larger and larger > first.value and larger > second.value:
            return second._replace(tokens=tokens, value=larger + second.value)
    before = passage.tokens[max(first.tokens[0].index - 1, 0)].lemma
    if VERSION in (first.unit, second.unit):
        return None
    is_range = _RANGE_LINK.fullmatch(link) and ("and" in link) == (before == "between")
    if not is_range or (before == "from" and _is_of_a_change(first.tokens[0])):
        return None
    # "Rose by 90 to 450" and "jumped 25% to 5,000" give a change and its end.
    if (
        link == " to "
        and before in ("by", *_changes())
        and not _is_a_range_of_changes(first, second)
    ):
        return None
    if first.unit not in ("", second.unit) and (is_measure(first.unit) and second.unit):
        return None
    # In "2 to 3 million" the scale is shared.
    scale = next(
        (
            size
            for size in sorted(SCALES.values(), reverse=True)
            if second.step >= size >= 1000 > first.value
        ),
        1,
    )
    if first.value * scale >= second.value:
        return None
    unit = second.unit or first.unit
    return Quantity(tokens, first.value * scale, unit, "range", top=second.value)


def _is_a_range_of_changes(first: Quantity, second: Quantity) -> bool:
    """As in "cut by 10 to 15%"."""
    return second.unit == PERCENT and not _shows_its_unit(first)


def _shows_its_unit(quantity: Quantity) -> bool:
    return any(token.pos != "NUM" for token in quantity.tokens)


def _changes() -> frozenset[str]:
    return word_list("rising_words") | word_list("falling_words") | word_list("change_words")


def _is_of_a_change(token: Token) -> bool:
    above = list(token.ancestors())
    particles = (
        child for word in above for child in word.children if child.lemma in ("up", "down")
    )
    near = [*above, *token.head.head.children, *particles]
    has_moved = any(word.lemma in ("go", "move") and word.tag in ("VBD", "VBN") for word in near)
    return has_moved or any(word.lemma in _changes() for word in near)


def _with_bound(quantity: Quantity, tokens: list[Token]) -> Quantity:
    start, end = quantity.tokens[0].index, quantity.tokens[-1].index + 1
    if start and tokens[start - 1].lemma in ("a", "an"):
        start -= 1
    bound = _BOUND.search(
        " ".join(token.word.lower() for token in tokens[max(start - 3, 0) : start])
    )
    # In "went up to 5" nothing is bounded, as it is in "may cut up to 5".
    verb = tokens[start - 3].lemma if start > 2 else ""
    is_a_level = verb in _TAKING_UP or (verb in _GROWING and quantity.unit != PERCENT)
    if bound and bound[0] == "up to" and is_a_level:
        bound = None
    if bound:
        start -= len(bound[0].split())
    elif bound := _TRAILING_BOUND.match(
        " ".join(token.word.lower() for token in tokens[end : end + 2])
    ):
        end += 2
    before = tokens[start - 1].lemma if start else ""
    part = before if before in _PARTS and _is_of_a_change(quantity.tokens[0]) else ""
    if (
        before in _changes()
        and tokens[start - 1].pos in ("VERB", "ADV", "ADP")
        and before != "exceed"
    ):
        part = "by"
    # A temperature is "at" a point and "by" a difference, whatever the verb.
    if before == "by" and quantity.unit.startswith("degree_"):
        part = "by"
    kind = quantity.bound or (bound and bound.lastgroup) or ""
    return quantity._replace(tokens=tokens[start:end], bound=kind, part=part)

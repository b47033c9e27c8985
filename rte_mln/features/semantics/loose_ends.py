"""What the text says of a working's figures that the working leaves out. Then it proves nothing."""

from collections.abc import Sequence

from mln_models import word_list
from rte_mln.features.semantics.factuality import FUTURE, REPORTED, Stance
from rte_mln.features.semantics.figure_judging import Judgement
from rte_mln.features.semantics.figures.arithmetic import (
    ELAPSED,
    GAP,
    PERCENT_GAP,
    SAME,
    SUM,
    Working,
    quantity_of,
)
from rte_mln.features.semantics.figures.meaning import Meaning, direction_of
from rte_mln.features.semantics.figures.measures import PERCENT, TIME_UNITS, is_measure
from rte_mln.features.semantics.figures.quantities import Quantity
from rte_mln.features.semantics.word_support import Support
from rte_mln.text.passage import Passage, Token

# Parts of the names of units whose values do not add up.
_NOT_ADDITIVE = (PERCENT, "_per_", "degree_")
_NEAR = 2
_RANGING = ("range", "vary")


def has_a_loose_end(judged: Judgement, support: Support, text: Passage) -> bool:
    if (working := judged.chosen) is None:
        return False
    asked = quantity_of(judged.claim)
    return (
        _is_scaled(working, support, text)
        or _is_amended(working, asked, support, text)
        or _differs_in_stance(working, judged.claim, support)
        or _differs_in_rate(working, asked)
        or _does_not_add_up(working, asked, support)
    )


def _is_beside(token: Token, meanings: Sequence[Meaning]) -> bool:
    return any(
        one.figure.tokens[0].index - _NEAR <= token.index <= one.figure.tokens[-1].index
        for one in meanings
    )


def _is_scaled(working: Working, support: Support, text: Passage) -> bool:
    """ "He served half of the term", "apart from lunch". In "a further 14" the sum has it."""
    if any(role == "scaled" for role, _ in working.operands):
        return False
    used = support.used
    return any(
        not word_list("amending_words").isdisjoint([token.lemma, token.word.lower()])
        and not (token in used or _is_beside(token, working.grounds))
        for token in text.tokens
    )


def _is_relative(quantity: Quantity, text: Passage) -> bool:
    """As in "15 jars more", and "four hours earlier"."""
    last = quantity.tokens[-1].index
    after = text.tokens[last + 1 : last + 1 + _NEAR]
    return any(direction_of(word) or word.lemma in ("before", "after", "behind") for word in after)


def _is_amended(working: Working, asked: Quantity, support: Support, text: Passage) -> bool:
    """Whether a figure of this kind that it does not use is a correction, or a cap."""
    operands = [one.figure for one in working.grounds]
    for other in support.text_quantities:
        if other not in operands and other.is_comparable(asked):
            is_a_break = working.operation == ELAPSED and other.unit in TIME_UNITS
            is_a_cap = working.operation == SUM and bool(other.bound)
            if is_a_break or is_a_cap or _is_relative(other, text):
                return True
    return False


def _stance(meaning: Meaning, support: Support) -> Stance:
    verb = meaning.verb
    found = support.stance(verb) if verb else Stance()
    is_able = verb is not None and any(child.lemma == "can" for child in verb.children)
    hedge = "able" if is_able else "" if found.hedge in (FUTURE, REPORTED) else found.hedge
    return Stance(found.positive, hedge)


def _differs_in_stance(working: Working, claim: Meaning, support: Support) -> bool:
    """What was planned, or can be carried, is no measure of what happened."""
    return any(
        _stance(one, support) not in (Stance(), _stance(claim, support)) for one in working.grounds
    )


def _differs_in_rate(working: Working, asked: Quantity) -> bool:
    if working.operation not in (SAME, SUM, GAP, PERCENT_GAP):
        return False
    rates = {quantity_of(one).rate for one in working.grounds}
    return len(rates - {""}) > 1 or asked.rate not in ("", *rates)


def _does_not_add_up(working: Working, asked: Quantity, support: Support) -> bool:
    if working.operation == ELAPSED:
        return False
    quantities = list(map(quantity_of, working.grounds))
    if working.operation == SAME:
        # "100 nautical miles" are no miles.
        (given,) = quantities
        is_implicit = is_measure(given.unit) and all(word.pos == "NUM" for word in given.tokens)
        return is_implicit and given.unit != asked.unit
    # The two ends of a range are no change.
    is_a_range = any(word.lemma in _RANGING for one in working.grounds for word in one.words)
    if working.operation in (GAP, PERCENT_GAP) and is_a_range:
        return True
    if working.operation == PERCENT_GAP:
        return quantities[0].unit == PERCENT
    if working.operation != SUM:
        return False
    is_a_mean = any(word.lemma == "average" for one in working.grounds for word in one.words)
    is_a_level = any(part in asked.unit for part in _NOT_ADDITIVE)
    # A profit and a loss, or 40 jars and 15 more than that.
    is_opposed = any(
        word.lemma == "than" for one in working.grounds for word in one.own
    ) or _has_an_opposite(working, support)
    return is_a_mean or is_a_level or is_opposed


def _has_an_opposite(working: Working, support: Support) -> bool:
    """Whether the claim names what one term is an amount of, and not what another is."""
    used = support.used
    heads = (one.figure.tokens[-1].head for one in working.grounds)
    return len({head.head in used for head in heads if head.lemma == "of"}) > 1

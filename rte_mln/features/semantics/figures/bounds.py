"""What one figure says of another that measures the same thing."""

from rte_mln.features.semantics.figures.dates import BY, Period
from rte_mln.features.semantics.figures.meaning import Figure, Meaning
from rte_mln.features.semantics.figures.places import Place
from rte_mln.features.semantics.figures.quantities import Quantity

IMPLIED, EXCLUDED, OPEN = "implied", "excluded", "open"
_LOOSE = ("", "about", "several")


def is_bounded(figure: Figure) -> bool:
    return bool(figure.relation) if isinstance(figure, Period) else figure.bound not in _LOOSE


def is_limit(meaning: Meaning) -> bool:
    """Whether it is a rule's own threshold: "due by", "may weigh up to", "covers up to"."""
    figure = meaning.figure
    if meaning.place is Place.STANDING:
        is_deadline = isinstance(figure, Period) and figure.relation in (BY, "before")
        return is_deadline or (
            isinstance(figure, Quantity) and figure.bound in ("at_most", "at_least")
        )
    return meaning.place is Place.LIMIT and is_bounded(figure)


def implies(given: Figure, claim: Figure) -> bool:
    """As intervals, wherever they stand."""
    if isinstance(given, Quantity):
        return isinstance(claim, Quantity) and given.implies(claim)
    return isinstance(claim, Period) and given.implies(claim)


def excludes(given: Figure, claim: Figure) -> bool:
    if isinstance(given, Quantity):
        return isinstance(claim, Quantity) and given.excludes(claim)
    return isinstance(claim, Period) and given.excludes(claim)


def compare(given: Meaning, claim: Meaning) -> str:
    theirs, ours = given.figure, claim.figure
    if not (is_bounded(theirs) or is_bounded(ours)):
        return IMPLIED if implies(theirs, ours) else EXCLUDED if excludes(theirs, ours) else OPEN
    if is_bounded(theirs) and is_bounded(ours) and implies(theirs, ours) and implies(ours, theirs):
        return IMPLIED
    places = {given.place, claim.place}
    if places == {Place.RESTRICTION}:
        return IMPLIED if is_bounded(theirs) and implies(ours, theirs) else OPEN
    if places <= {Place.FACT, Place.STANDING} and not (is_limit(given) or is_limit(claim)):
        return IMPLIED if implies(theirs, ours) else EXCLUDED if excludes(theirs, ours) else OPEN
    # "Up to 5 days" is often retold as "5 days", and "30 days to pay" as "within 30 days".
    is_retold = is_bounded(theirs) != is_bounded(ours) and theirs.bare == ours.bare
    return IMPLIED if is_retold and (is_limit(given) or is_limit(claim)) else OPEN


def meets(given: Meaning, claim: Meaning) -> bool | None:
    """Whether the claim's one value lies within a rule's bound. None if it is no such case."""
    is_rule = is_limit(given) or (given.place is Place.RESTRICTION and is_bounded(given.figure))
    if not is_rule or is_bounded(claim.figure):
        return None
    return implies(claim.figure, given.figure)

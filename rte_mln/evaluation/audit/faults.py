"""Name the kind of a rejected claim's fault."""

from rte_mln.pairs import CONTRADICTION
from rte_mln.prediction import Claim

# By the predicate of the claim's first reason.
_KINDS = {
    "wrong figure": (
        "RefutedBy",
        "ConflictingFigure",
        "MisplacedFigure",
        "BeyondLimit",
        "ScaledWord",
    ),
    "figure in no source": ("AbsentFigure", "UnsupportedFigure"),
    "wrong row, column or section": ("WrongCell", "WrongSection"),
    "negation or opposite": ("Negated", "Antonym"),
    "wrong role": ("SwappedRole", "WrongRole"),
    "too certain": ("Hedged",),
    "step that does not follow": ("UnlicensedStep", "Narrower"),
}


def fault_of(claim: Claim) -> str:
    if claim.effects:
        return "against one of your rules"
    named = {atom.partition("(")[0] for reason in claim.reasons[:1] for atom in reason.evidence}
    if kind := next((kind for kind, names in _KINDS.items() if not named.isdisjoint(names)), None):
        return kind
    marked = " ".join(claim.text[a - claim.start : b - claim.start] for a, b in claim.unsupported)
    what = "figure" if any(map(str.isdigit, marked)) else "wording"
    return f"contradicted {what}" if claim.label == CONTRADICTION else f"unsupported {what}"

"""Join a list's item to the lead-in that it needs, where the two make one plain sentence."""

import re

from rte_mln.answers.clauses import Said
from rte_mln.text.mapped import Mapped, join
from rte_mln.text.parser import parse_texts

_SUBJECT_GAP = re.compile(
    r"\bthe following (?P<verb>are|is|were|was|do|does|did|ha[sd]|have|can|will|must|may)\b", re.I
)
_LAST_GAP = re.compile(r"\b(?:the following|as follows)$", re.IGNORECASE)
_SINGULAR = {"are": "is", "were": "was", "do": "does", "have": "has"}


def is_unfinished(lead_in: Said) -> bool:
    """Whether it says nothing until an item ends it, as "You will need:" does."""
    words = lead_in.words.text.removesuffix(":")
    if words == lead_in.words.text:
        return False
    if not lead_in.is_sentence or _SUBJECT_GAP.search(words) or _LAST_GAP.search(words):
        return True
    ((tokens, _),) = parse_texts([words])
    return tokens[-1].pos in ("VERB", "AUX", "ADP", "PART", "SCONJ")


def joined(lead_in: Mapped, item: Mapped) -> Mapped:
    lead_in, bare = lead_in.strip(": "), item.strip(". ")
    if gap := _SUBJECT_GAP.search(lead_in.text):
        verb = gap["verb"] if bare.text.endswith("s") else _SINGULAR.get(gap["verb"], gap["verb"])
        return join(lead_in[: gap.start()], bare, f" {verb}", lead_in[gap.end() :], ".")
    if gap := _LAST_GAP.search(lead_in.text):
        lead_in = lead_in[: gap.start()].strip(", ")
    return join(lead_in, ": ", item)

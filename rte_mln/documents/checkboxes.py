"""Put the tick, the cross or the empty box before a line in words."""

import re

from rte_mln.documents.parts import TICKED, UNTICKED
from rte_mln.text.mapped import Mapped, join

_TICKS, _CROSSES = f"{TICKED}☑✓✔✅", "✗✘❌"
BOX = re.compile(f"[{_TICKS}{_CROSSES}{UNTICKED}]\N{VARIATION SELECTOR-16}? ?")
_DENIES = re.compile(r"\b(?:no|not|never|cannot)\b|n't\b", re.IGNORECASE)
# The detector overlooks a plainer denial, such as "not done".
_DONE, _NOT_DONE = ": done.", "? No, not so."


def take_box(line: Mapped) -> tuple[Mapped, Mapped]:
    """The box that opens a line, if any does, and the rest."""
    end = box.end() if (box := BOX.match(line.text)) else 0
    return line[:end], line[end:]


def with_box_in_words(box: Mapped, words: Mapped, *, is_source: bool) -> Mapped:
    sign, is_a_statement = box.text[0], words.text.endswith(".")
    # A cross before "No refunds" only stresses it. In an answer, it may mark a drawback.
    is_ornament = _DENIES.search(words.text) or (is_a_statement and not is_source)
    if sign in _CROSSES and is_ornament:
        return words
    if sign in _TICKS and (is_a_statement or not is_source):
        return words
    if is_a_statement or not is_source:
        denial = "It is not true that " if is_a_statement else "Not so: "
        return join(Mapped.standing_for(denial, box.span()), words)
    reply = _DONE if sign in _TICKS else _NOT_DONE
    return join(words.strip("?: "), Mapped.standing_for(reply, box.span()))

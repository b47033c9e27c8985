"""Put the tick, the cross or the empty box of a line in words."""

import re
from itertools import pairwise

from rte_mln.documents.parts import TICKED, UNTICKED
from rte_mln.text.mapped import Mapped, join
from rte_mln.text.parser import parse_texts

_TICKS, _CROSSES = f"{TICKED}☑✓✔✅", "✗✘✖❌❎🚫⛔"
BOX = re.compile(f"[{_TICKS}{_CROSSES}{UNTICKED}]\N{VARIATION SELECTOR-16}? ?")
_FORM_BOX = re.compile(f"[{TICKED}☑{UNTICKED}]")
# An option of one word, and then the next question: "☒ No Drinker: ☐".
_BEFORE_A_QUESTION = re.compile(rf"{_FORM_BOX.pattern} ?\w+(?= [\w ]+[:?] ?{_FORM_BOX.pattern})")
_CIRCLE_BEFORE_A_SENTENCE = re.compile(r"○[^○\n]*\.\s*$", re.MULTILINE)
_CHOSEN, _UNCHOSEN = re.compile(r"◉|\([•●]\)"), re.compile(r"○|\( \)")
_DENIES = re.compile(r"\b(?:no|not|never|cannot)\b|n't\b", re.IGNORECASE)
# The detector overlooks a plainer denial, such as "not done".
_DONE, _NOT_DONE = ": done.", "? No, not so."


def take_box(line: Mapped) -> tuple[Mapped, Mapped]:
    """The box that opens a line, if any does, and the rest."""
    end = box.end() if (box := BOX.match(line.text)) else 0
    return line[:end], line[end:]


def with_radios_as_boxes(text: Mapped) -> Mapped:
    """An empty circle is a bullet, unless another is filled and none opens a sentence."""
    if not _CHOSEN.search(text.text) or _CIRCLE_BEFORE_A_SENTENCE.search(text.text):
        return text
    return text.sub(_CHOSEN, TICKED).sub(_UNCHOSEN, UNTICKED)


def _options(line: Mapped, boxes: list[re.Match[str]]) -> tuple[Mapped, list[Mapped]]:
    """What is asked, and the words of each box. Those follow it, or stand before it."""
    ends = [*(box.start() for box in boxes[1:]), len(line)]
    options = [line[box.end() : end].strip(" ,/") for box, end in zip(boxes, ends, strict=True)]
    label = line[: boxes[0].start()].strip()
    if options[-1]:
        return label, options
    cut = max(label.text.rfind(":"), label.text.rfind("?")) + 1 or label.text.rfind(" ") + 1
    return label[:cut].strip(), [label[cut:].strip(), *options[:-1]]


def with_choices_in_words(line: Mapped) -> Mapped:
    """ "Pay by: ☐ Cash ☒ Card" is "Pay by: Card (not Cash)"."""
    cuts = [0, *(found.end() for found in _BEFORE_A_QUESTION.finditer(line.text)), len(line)]
    return _listed([_one_choice(line[start:end]) for start, end in pairwise(cuts)], ". ")


def _one_choice(line: Mapped) -> Mapped:
    boxes = list(_FORM_BOX.finditer(line.text))
    if len(boxes) < 2:
        return line
    label, options = _options(line, boxes)
    chosen = [one for one, box in zip(options, boxes, strict=True) if box[0] != UNTICKED]
    others = [one for one, box in zip(options, boxes, strict=True) if box[0] == UNTICKED]
    is_polar = {one.text.lower() for one in options} == {"yes", "no"}
    unsaid = join(" (not ", _listed(others, " or "), ")") if others and not is_polar else join()
    no_reply = Mapped.standing_for("not answered" if is_polar else "none", line.span())
    reply = _listed(chosen, " and ") or no_reply
    return join(label, " ", reply, unsaid).strip()


def _listed(options: list[Mapped], link: str) -> Mapped:
    return join(*[part for one in options for part in (link, one)][1:])


def _is_a_thing(words: Mapped) -> bool:
    ((tokens, _),) = parse_texts([f"a {words.text.lower()}"])
    return all(token.pos in ("NOUN", "PROPN") for token in tokens[1:])


def with_box_in_words(box: Mapped, words: Mapped, *, is_source: bool) -> Mapped:
    sign, is_a_statement = box.text[0], words.text.endswith(".")
    if sign in _CROSSES and _DENIES.search(words.text):
        return words
    if not is_source:
        # In an answer, "❌ Short battery life" is a drawback, and "❌ Sauna" a lack.
        is_lacking = sign not in _TICKS and _is_a_thing(words)
        return join(Mapped.standing_for("No ", box.span()), words) if is_lacking else words
    if not is_a_statement:
        reply = _DONE if sign in _TICKS else _NOT_DONE
        return join(words.strip("?: "), Mapped.standing_for(reply, box.span()))
    denial = "" if sign in _TICKS else "It is not true that "
    return join(Mapped.standing_for(denial, box.span()), words)

"""Part what a sentence claims from the filler and the label that share it."""

import re
from itertools import pairwise
from typing import NamedTuple

from rte_mln.answers.filler import Wording, wordings
from rte_mln.text.cleaning import common_words
from rte_mln.text.mapped import Mapped, join

# When unsure, check. Each is the most that the chance of a claim may be in what is passed over: a
# sentence, one with a name or a figure, an opening or a whole clause, a later phrase, a label.
_SENTENCE, _SPECIFIC, _OPENER, _CLAUSE, _LABEL = 0.25, 0.1, 0.1, 0.04, 0.5
_SHORTEST_CLAUSE_WORDS = 4
_JOINT = re.compile(
    r"[,;]? (?:but|(?:even )?(?:al)?though),? |[,;] (?:however|yet|while|whereas|which|and|so),? "
    r"| (?:and|because) (?=the |there |none )|[;:] | [–-] | ?— ?| \((?=[^()]*\)\W*$)",
    re.IGNORECASE,
)
_OPENING = re.compile(
    r"(?:(?:although|(?:even )?though|while) [^,]*|(?:[\w']+ ){0,2}[\w']+)(, )", re.IGNORECASE
)
_NOTE_THAT = re.compile(
    r"^(?:\w+, )?(?:(?:please )?note|it(?: i|')s (?:also )?(?:important|worth) (?:to note|noting))"
    r" that ",
    re.IGNORECASE,
)
_LONGEST_LABEL_WORDS = 6


class Said(NamedTuple):
    # Empty if the sentence claims nothing.
    words: Mapped
    # A topic such as "Pricing", which the words, or those after them, are about.
    label: Mapped | None
    is_sentence: bool


def is_specific(label: str) -> bool:
    """Whether it holds a figure or a name."""
    words = re.findall(r"\w+", label)
    return any(
        word[0].isupper() and word.lower() not in common_words() for word in words if word[1:]
    ) or any(map(str.isdigit, label))


def is_surely_filler(text: str) -> bool:
    return not any(map(str.isalnum, text)) or wordings(text)[0].claim < _CLAUSE


def _clauses(text: str) -> list[tuple[int, int, int]]:
    """Where each clause's joint begins, where its words do, and where it ends."""
    joints = [joint.span() for joint in _JOINT.finditer(text)]
    if (opening := _OPENING.match(text)) and not any(a < opening.end() for a, _ in joints):
        joints.insert(0, opening.span(1))
    edges = [(0, 0), *joints, (len(text), len(text))]
    return [(joint, start, end) for (joint, start), (end, _) in pairwise(edges) if start < end]


def _is_filler(wording: Wording, most: float) -> bool:
    return wording.claim < most and wording.filler > wording.label


def what_is_said(sentence: Mapped, *, may_be_label: bool) -> Said:
    sentence = sentence.sub(_NOTE_THAT, "").capitalised()
    text, clauses = sentence.text, _clauses(sentence.text)
    parts = [text[start:end] for _, start, end in clauses] if len(clauses) > 1 else []
    whole, *each = wordings(text, *(part[0].upper() + part[1:] for part in parts))
    if may_be_label and whole.claim < _LABEL and whole.label > whole.filler:
        return Said(join(), sentence.strip(": "), False)
    hides_a_claim = any(one.is_sentence and one.claim > 1 - _SENTENCE for one in each)
    if _is_filler(whole, _SPECIFIC if is_specific(text) else _SENTENCE) and not hides_a_claim:
        return Said(join(), None, False)
    kept = [
        n
        for n, one in enumerate(each)
        if not _is_filler(one, _CLAUSE if n and not one.is_sentence else _OPENER)
        or (n and len(parts[n].split()) < _SHORTEST_CLAUSE_WORDS)
    ]
    if not kept:
        return Said(sentence, None, whole.is_sentence)
    label = None
    first = kept[0]
    opens_as_label = text.startswith(":", clauses[first][2]) and not each[first].is_sentence
    if opens_as_label and len(kept) > 1 and each[kept[1]].is_sentence:
        name = parts[first]
        if len(name.split()) <= _LONGEST_LABEL_WORDS and not is_specific(name):
            label = sentence[slice(*clauses[kept.pop(0)][1:])]
    # The first that is kept loses its joint.
    (_, start, end), *later = (clauses[n] for n in kept)
    pieces = [sentence[start:end], *(sentence[joint:last] for joint, _, last in later)]
    words = join(*pieces).capitalised()
    return Said(words, label, whole.is_sentence or any(each[n].is_sentence for n in kept))

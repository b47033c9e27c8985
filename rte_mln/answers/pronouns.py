"""Put its referent in place of the pronoun that opens a claim, where only one is possible.

A wrong referent would reject a true claim, while a pronoun that stays costs little.
"""

import re

from rte_mln.features.lexicons.lexicon import Lexicon
from rte_mln.text.mapped import Mapped
from rte_mln.text.parser import parse_texts
from rte_mln.text.passage import Token

_OPENING = re.compile(r"(?:He|She|It|They|His|Her|Its|Their)\b(?!')")
_NAME_PARTS = ("det", "amod", "compound", "nummod", "poss", "case", "nmod")


def with_referents(claims: list[Mapped], lexicon: Lexicon) -> list[Mapped]:
    resolved: list[Mapped] = []
    for claim in claims:
        opening = _OPENING.match(claim.text)
        if resolved and opening and (name := _referent(resolved[-1].text, claim.text, lexicon)):
            claim = claim.replaced([(*opening.span(), name)]).capitalised()
        resolved.append(claim)
    return resolved


def _referent(before: str, claim: str, lexicon: Lexicon) -> str:
    (earlier, _), ((pronoun, *_), _) = parse_texts([before, claim])
    subjects = [token for token in earlier if token.dep in ("nsubj", "nsubjpass")]
    has_pronouns = any(token.tag.startswith("PRP") for token in earlier)
    if len(subjects) != 1 or has_pronouns or _is_empty(pronoun):
        return ""
    (head,) = subjects
    others = [token for token in earlier if not head.start <= token.index < head.end]
    if not _agrees(head, pronoun, lexicon) or any(
        token.pos == "PROPN" and token.entity != "DATE" and _agrees(token, pronoun, lexicon)
        for token in others
    ):
        return ""
    starts = (child.start for child in head.children if child.dep in _NAME_PARTS)
    name = before[earlier[min([head.index, *starts])].offset : head.offset + len(head.word)]
    name = re.sub(r"^(?:An?|The) ", "the ", name, flags=re.IGNORECASE)
    return f"{name}'s" if pronoun.tag == "PRP$" else name


def _agrees(head: Token, pronoun: Token, lexicon: Lexicon) -> bool:
    if head.pos not in ("NOUN", "PROPN") or head.child("conj"):
        return False
    if pronoun.word in ("They", "Their"):
        return head.tag.endswith("S")
    is_person = head.entity == "PERSON" or lexicon.category(head.lemma, "n") == "noun.person"
    if pronoun.word in ("It", "Its"):
        return not is_person and not head.tag.endswith("S")
    return head.pos == "PROPN" and (is_person or not lexicon.senses(head.lemma, "n"))


def _is_empty(pronoun: Token) -> bool:
    """As in "it is clear that" and "it takes a day to", where "it" stands for nothing."""
    verb = pronoun.head
    is_linking = verb.lemma in ("be", "seem", "appear", "take") or bool(verb.child("auxpass"))
    complements = (verb, *(child for child in verb.children if child.dep in ("acomp", "attr")))
    has_clause = any(word.child("ccomp", "xcomp") for word in complements)
    return pronoun.lemma == "it" and is_linking and has_clause

"""A bound takes its direction from its place.

As a fact, "under 5" implies "under 12". Where it picks out those whom a rule is for, it is the
reverse. A limit or a deadline implies no other, and nor does a figure whose place is in doubt.
"""

from collections.abc import Sequence
from enum import Enum
from itertools import pairwise, takewhile

from mln_models import word_list
from rte_mln.text.passage import Token

_CONDITIONS = ("if", "when", "whenever", "once", "provided", "providing", "assuming", "where")
# A plain "not" may leave a figure outside its scope: "did not refund at least 50 passengers".
_SWEEPING = ("no", "never", "none")
_DENYING = (*_SWEEPING, "not", "n't", "deny", "doubt", "fail")
_DOUBTFUL = (*_DENYING, "only", "unless", "except", "without", "until")
_SHARES = ("%", "percent", "cent", "half", "third", "quarter")
_UNIVERSAL = ("any", "every", "all", "each", "anyone", "everyone", "anybody", "those", "whoever")
_FINITE = ("VBZ", "VBP", "VBD", "MD")
_RELATIVE = ("WP", "WDT")


class Place(Enum):
    FACT = "fact"
    RESTRICTION = "restriction"
    LIMIT = "limit"
    # A rule or a standing state in the present tense: a fact, unless its bound makes it a limit.
    STANDING = "standing"
    UNSURE = "unsure"


def _main_verbs(words: Sequence[Token]) -> list[Token]:
    """The finite ones, less that of a relative clause: "who earn"."""
    verbs, is_relative = [], False
    for word in words:
        if word.tag in _RELATIVE:
            is_relative = True
        # The tagger takes "residents aged 70" for a past tense.
        elif word.tag in _FINITE and word.word != "aged":
            verbs += [] if is_relative else [word]
            is_relative = False
    return verbs


def _restricts(before: Sequence[Token], after: Sequence[Token]) -> Place | None:
    """Whether the figure lies within its clause's subject, after the noun."""
    nouns = [word for word in before if word.pos in ("NOUN", "PROPN") or word.lemma in _UNIVERSAL]
    later = _main_verbs(after)
    # The tagger takes "placed" in "orders placed by noon are sent" for a past tense.
    verbs = [verb for verb in _main_verbs(before) if not (later and verb.tag == "VBD")]
    is_a_sentence = bool(verbs) and any(word.lemma in (",", "and", "but") for word in after)
    if verbs or is_a_sentence or not nouns or not any(word.is_content for word in after):
        return None
    if any(word.lemma == "," for word in before):
        return None
    is_general = before[0].lemma in (*_UNIVERSAL, "a", "an") or (
        before[0].lemma not in ("the", "some", "many", "most")
        and before[0].pos not in ("NUM", "ADP")
    )
    is_past = bool(later) and later[0].tag == "VBD" and before[0].lemma not in _UNIVERSAL
    return Place.RESTRICTION if is_general and not is_past else Place.UNSURE


def _opens_a_condition(word: Token) -> bool:
    """In "has provided 500 meals" it is a plain verb."""
    is_a_verb = word.pos == "VERB" and word.child("nsubj", "nsubjpass", "aux", "auxpass", "dobj")
    return word.word.lower() in _CONDITIONS and not is_a_verb


def _has_a_condition(words: Sequence[Token]) -> bool:
    as_long_as = (
        (first.lemma, second.lemma) == ("long", "as") and second.dep == "mark"
        for first, second in pairwise(words)
    )
    return any(as_long_as) or any(map(_opens_a_condition, words))


def _is_of_a_share(earlier: Sequence[Token]) -> bool:
    """That one in eight waited over 12 hours does not say how many waited over 4."""
    subject = list(takewhile(lambda word: word.tag not in _FINITE, earlier))
    is_a_ratio = any(word.lemma == "in" and word.head.pos == "NUM" for word in subject)
    has_a_share = is_a_ratio or any(word.lemma in _SHARES for word in subject)
    return has_a_share and len(subject) < len(earlier)


def _is_a_denied_fact(before: Sequence[Token], others: Sequence[Token]) -> bool:
    """What never held more than 5 never held more than 8."""
    cues = [word for word in others if word.lemma in _DOUBTFUL]
    verbs = _main_verbs(before)
    is_past = len(verbs) == 1 and (verbs[0].tag == "VBD" or verbs[0].lemma == "have")
    other_cues = {*_UNIVERSAL, *_CONDITIONS, *word_list("limit_words"), "to", "that", "who"}
    is_plain = is_past and other_cues.isdisjoint(word.lemma for word in before)
    return is_plain and len(cues) == 1 and cues[0].lemma in _SWEEPING and cues[0] in before


def place_of(figure: Sequence[Token], phrase: Sequence[Token], sentence: Sequence[Token]) -> Place:
    before = [word for word in phrase if word.index < figure[0].index]
    after = [word for word in sentence if word.index > figure[-1].index]
    others = [word for word in phrase if word not in figure]
    if (restricting := _restricts(before, after)) and not any(w.lemma in _DOUBTFUL for w in before):
        return restricting
    earlier = [word for word in sentence if word.index < figure[0].index]
    if _is_of_a_share(earlier):
        return Place.UNSURE
    if any(word.lemma in _DOUBTFUL for word in others):
        return Place.RESTRICTION if _is_a_denied_fact(earlier, others) else Place.UNSURE
    since_comma = before[max((n for n, w in enumerate(before) if w.lemma == ","), default=0) :]
    if _has_a_condition(since_comma):
        is_past = any(verb.tag == "VBD" for verb in _main_verbs(sentence))
        return Place.UNSURE if is_past else Place.RESTRICTION
    if any(word.lemma in word_list("limit_words") for word in others):
        return Place.LIMIT
    # "covers children under 5" restricts, and "rose to levels above 5" does not.
    if before and before[-1].tag == "NNS" and figure[0].pos != "NUM":
        is_plain_past = any(verb.tag == "VBD" for verb in _main_verbs(before))
        return Place.FACT if is_plain_past and figure[-1].entity == "DATE" else Place.UNSURE
    verbs = _main_verbs(others) or _main_verbs(sentence)
    is_event = any(verb.tag == "VBD" or verb.lemma in ("will", "have") for verb in verbs)
    return Place.FACT if is_event else Place.STANDING

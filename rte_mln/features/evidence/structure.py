"""Evidence on whether the text puts the hypothesis's words together in the same way."""

from collections.abc import Iterator
from statistics import fmean

from rte_mln.features.evidence.aligned_pair import AlignedPair, Mention
from rte_mln.features.evidence.registry import Atoms, evidence
from rte_mln.features.lexicons import relatives as rel
from rte_mln.features.semantics.clauses import FARTHEST, OBJECT, SUBJECT
from rte_mln.features.semantics.factuality import (
    CONDITIONAL,
    DOUBTED,
    FUTURE,
    INTENDED,
    POSSIBLE,
    REPORTED,
    REQUIRED,
)
from rte_mln.features.semantics.verb_entailment import is_symmetric
from rte_mln.features.semantics.word_support import Match
from rte_mln.text.passage import Token

_OPPOSITE_SLOTS = ({"to", "from"}, {"before", "after"}, {"for", "against"}, {"with", "without"})
_OPEN = {POSSIBLE, CONDITIONAL, DOUBTED}
# For each way of stating the hypothesis, the text's hedges that fall short of it.
_WEAKER_THAN = {
    "": {*_OPEN, REQUIRED, INTENDED, FUTURE, REPORTED},
    REPORTED: {*_OPEN, REQUIRED, INTENDED, FUTURE},
    FUTURE: {*_OPEN, REQUIRED, INTENDED},
    REQUIRED: {*_OPEN, INTENDED},
}


def _predicates(pair: AlignedPair) -> Iterator[tuple[Token, Match]]:
    """The hypothesis's verbs and copulas' complements that have a counterpart in the text."""
    for own, match in pair.support.matches.items():
        is_predicate = own.pos == "VERB" or own.dep in ("attr", "acomp") or own.is_root
        is_predicate |= own.dep == "pobj" and own.head.head.lemma == "be"
        if is_predicate and (match.supports or match.relation == rel.ANTONYM):
            yield own, match


def _role_faults(pair: AlignedPair) -> Iterator[tuple[Mention, str, str]]:
    """Each role that the text's verb does not give the same filler: its id, slot and fault."""
    support = pair.support
    for own, match in _predicates(pair):
        verb = match.tokens[0]
        if own.pos != "VERB" or verb not in support.given.frames:
            continue
        ours, theirs = support.claimed.slots(own), support.given.slots(verb)
        held = {s: {t for t in theirs if support.fills(ours[s], theirs[t])} for s in ours}
        is_free = is_symmetric(own.lemma, ours, pair.knowledge.lexicon)
        for slot, head in ours.items():
            if not support.mentions(head):
                continue
            if match.relation == rel.CONVERSE:
                fault = "swapped" if slot == SUBJECT and held[slot] == {SUBJECT} else ""
            elif slot in held[slot] or (is_free and held[slot]):
                fault = ""
            else:
                fault = _fault(slot, held, theirs)
            if fault:
                filler = theirs.get(slot)
                words = pair.text.quote(filler.start, filler.end) if filler else verb.word
                quoted = pair.hypothesis.tokens[head.start : head.end]
                wid = pair.mention(f"R{own.index}_{head.index}", words, quoted)
                yield wid, slot if slot in (SUBJECT, OBJECT) else "adjunct", fault


def _fault(slot: str, held: dict[str, set[str]], theirs: dict[str, Token]) -> str:
    crosses = any(slot in held[other] and other not in held[other] for other in held)
    is_reversed = {slot, *held[slot]} in _OPPOSITE_SLOTS
    if held[slot] and (crosses or is_reversed):
        return "swapped"
    if (
        slot in theirs
        and theirs[slot].pos != "PRON"
        and (slot in (SUBJECT, OBJECT) or not held[slot])
    ):
        return "other"
    # "The vase broke" follows from "she broke the vase", but "she was sued" not from "she sued".
    return (
        "swapped"
        if slot == OBJECT and held[slot] == {SUBJECT} and len(theirs) > 1 and len(held) > 1
        else ""
    )


@evidence("SwappedRole", "wid", "pid")
def swapped_roles(pair: AlignedPair) -> Atoms:
    """The phrase and another have each other's roles in the text, and the verb is not symmetric."""
    yield from ((wid, pair.pid) for wid, _, fault in _role_faults(pair) if fault == "swapped")
    yield from unturned_converses(pair)


@evidence("UnturnedConverse", "wid", "pid")
def unturned_converses(pair: AlignedPair) -> Atoms:
    """The user's facts make this the converse of the text's term, and what stands before and
    after it has not changed sides."""
    support = pair.support
    own = [
        w for w, match in support.matches.items() if match.stated and match.relation == rel.CONVERSE
    ]
    if not own:
        return
    theirs = support.matches[own[0]].tokens[0]
    kept = [
        (word.index < own[0].index) == (support.candidates(word)[0].index < theirs.index)
        for word in support.words
        if word not in own and word.pos in ("NOUN", "PROPN") and support.candidates(word)
    ]
    if len(kept) > 1 and all(kept):
        yield pair.mention(f"U{own[0].index}", theirs.word, own), pair.pid


@evidence("WrongRole", "wid", "pid", "slot")
def wrong_roles(pair: AlignedPair) -> Atoms:
    """The text has this phrase, but gives the verb another subject, object or adjunct."""
    for wid, slot, fault in _role_faults(pair):
        if fault == "other":
            yield wid, pair.pid, slot
    for word, governor, distance in _gaps(pair):
        if distance > 1 and _is_in_apposition(pair, word):
            other = pair.support.candidates(word)[0].head
            yield pair.mention(f"P{word.index}", other.word, [governor]), pair.pid, SUBJECT


def _is_in_apposition(pair: AlignedPair, word: Token) -> bool:
    """The claim says who is so, and so does the text, as in "Karl Berg, a doctor"."""
    return word.dep == "attr" and all(one.dep == "appos" for one in pair.support.candidates(word))


def _gaps(pair: AlignedPair) -> Iterator[tuple[Token, Token, int]]:
    """Each tie of the hypothesis between supported words, with their distance in the text."""
    support = pair.support
    for word, governor in support.claimed.ties:
        some, others = support.candidates(word), support.mentions(governor)
        if some and others:
            distance = support.given.distance(some, others)
            is_taken = distance > 1 and _is_in_apposition(pair, word)
            yield word, governor, FARTHEST if is_taken else distance


@evidence("Detached", "wid", "pid", real=True)
def detached(pair: AlignedPair) -> Atoms:
    """Two words that the hypothesis ties together lie apart in the text: 1 for far apart."""
    for word, governor, distance in _gaps(pair):
        if distance > 1:
            wid = pair.mention(f"T{word.index}", "", [word, governor])
            yield wid, pair.pid, (distance - 1) / (FARTHEST - 1)


@evidence("TieCoverage", "pid", real=True)
def tie_coverage(pair: AlignedPair) -> Atoms:
    """The share of the hypothesis's ties between words that the text has too."""
    ties = [tie for tie in pair.support.claimed.ties if set(tie) <= set(pair.support.words)]
    kept = sum(distance <= 1 for _, _, distance in _gaps(pair))
    yield pair.pid, min(kept / len(ties), 1) if ties else 1


@evidence("Mirrored", "pid")
def mirrored(pair: AlignedPair) -> Atoms:
    """The text has the hypothesis's own clause: its verb, its ties, and all its words but one."""
    support = pair.support
    verbs = [m for c, m in _predicates(pair) if c.pos == "VERB" and m.relation == rel.SAME]
    lacking = sum(not support.candidates(own) for own in support.words)
    if verbs and lacking <= 1 and all(distance <= 1 for _, _, distance in _gaps(pair)):
        yield (pair.pid,)


@evidence("FrameCoverage", "pid", real=True)
def frame_coverage(pair: AlignedPair) -> Atoms:
    """The mean similarity of the hypothesis's frames to those that they are aligned with."""
    if pair.links:
        yield pair.pid, sum(link.similarity for link in pair.links) / len(pair.hypothesis.frames)


def _opposed(pair: AlignedPair, own: Token, match: Match) -> bool | None:
    """Whether just one side negates the predicate; None where the text leaves it open."""
    ours, theirs = map(pair.support.stance, (own, match.tokens[0]))
    return ours.positive != theirs.positive if theirs.hedge in ("", REPORTED, ours.hedge) else None


@evidence("SameEvent", "wid", real=True)
def same_event(pair: AlignedPair) -> Atoms:
    """Near 1 where the predicate has the same words around it in the text, and so tells of the
    same event. It is given for the words of `Negated`, `Antonym` and `Hedged`."""
    support = pair.support
    for own, match in support.matches.items():
        tied = [
            other for tie in support.claimed.ties if own in tie for other in tie if other is not own
        ]
        gaps = [
            support.given.distance(match.tokens[:1], support.mentions(t))
            for t in tied
            if t in support.words
        ]
        closeness = [1 if gap <= 1 else 0.5 if gap == 2 else 0 for gap in gaps]
        value = fmean(closeness or [1]) ** 2
        yield pair.word(own), value
        yield pair.mention(f"H{own.index}", "", [own]), value


@evidence("Negated", "wid", "pid")
def negated(pair: AlignedPair) -> Atoms:
    """One side affirms the predicate and the other denies it, as by "not" or "failed to"."""
    for own, match in _predicates(pair):
        if match.supports and match.relation != rel.NEGATED_FORM and _opposed(pair, own, match):
            yield pair.word(own, match.tokens[0]), pair.pid


@evidence("Antonym", "wid", "pid")
def antonyms(pair: AlignedPair) -> Atoms:
    """The text says the opposite word of the same thing, and no negation undoes it."""
    support = pair.support
    for own, match in support.matches.items():
        if match.relation == rel.ANTONYM and _opposed(pair, own, match) is False:
            tied = (other for tie in support.claimed.ties if own in tie for other in tie)
            gaps = [
                support.given.distance(match.tokens, support.mentions(t))
                for t in tied
                if t is not own
            ]
            if match.stated or min(gaps, default=0) <= 1:
                yield pair.word(own, match.tokens[0]), pair.pid


@evidence("Hedged", "wid", "pid", "hedge")
def hedged(pair: AlignedPair) -> Atoms:
    """The hypothesis is firmer than the text, which has it only as possible, required,
    conditional, intended, doubted, reported or future."""
    for own, match in _predicates(pair):
        ours, theirs = map(pair.support.stance, (own, match.tokens[0]))
        if match.relation == rel.NEGATED_FORM:
            continue
        if theirs.cue and theirs.hedge in _WEAKER_THAN.get(ours.hedge, ()):
            yield pair.mention(f"H{own.index}", theirs.cue.word, [own]), pair.pid, theirs.hedge
    if not any(token.lemma == "or" for token in pair.hypothesis.tokens):
        for own in pair.support.words:
            words = pair.support.candidates(own)
            if (
                words
                and all(map(_is_an_alternative, words))
                and pair.support.stance(own.head).positive
            ):
                yield pair.mention(f"H{own.index}", "or", [own]), pair.pid, POSSIBLE


def _is_an_alternative(token: Token) -> bool:
    first = token.head if token.dep == "conj" else token
    conjunction = first.child("cc")
    return conjunction is not None and conjunction.lemma == "or"

"""How two verbs with the same participants bear on each other."""

from collections.abc import Collection

from entgraph.predicates import Reading
from mln_models import word_list
from rte_mln.features.lexicons import relatives as rel
from rte_mln.features.lexicons.knowledge import Knowledge
from rte_mln.features.lexicons.lexicon import Lexicon
from rte_mln.features.semantics.clauses import OBJECT, SUBJECT

# An unverified edge with this score is believed: a domain's graph knows its jargon.
_SURE_SCORE = 0.3
# These were set on the RTE dev sets and tests/phenomena.tsv. An edge is as good as its reverse
# from this share of its score, strong from this strength, and has a direction from this ratio.
_NEARLY, _STRONG, _DIRECTED = 0.9, 0.5, 1.5
_NOISE = 0.02
_POSSIBLE, _LIKELY = 0.4, 0.7
_RULED_OUT, _SURE_GUESS = 0.9, 0.8
_LINKS = ("synonym", "premise_is_kind", "premise_implies", "premise_lists", "derived")
# Antonyms of these kinds describe one event from its two sides: buy and sell, lead and follow.
_TWO_SIDED = ("verb.possession", "verb.competition", "verb.stative", "verb.motion")
_CONVERSES = [set(pair.split("/")) for pair in word_list("converses")]
# VerbNet's classes of reciprocal verbs: marry, meet, correspond, mix, differ.
_RECIPROCAL_CLASSES = ("marry-", "meet-", "correspond-", "chit_chat-", "contiguous_location-")
_RECIPROCAL = word_list("reciprocal_verbs")
_NOT_RECIPROCAL = word_list("not_reciprocal_verbs")
_TOGETHER = ("mix-", "amalgamate-", "talk-", "cooperate-", "battle-", "bump-")

Shared = Collection[tuple[str, str]]


def is_symmetric(lemma: str, slots: Collection[str], lexicon: Lexicon) -> bool:
    """Whether the verb's two participants may change places, as in "marry" and "merge with"."""
    classes = lexicon.verb_classes(lemma)
    is_reciprocal = any(name.startswith(_RECIPROCAL_CLASSES) for name in classes)
    if OBJECT not in slots and "with" in slots:
        return (
            is_reciprocal or lemma in _RECIPROCAL or any(c.startswith(_TOGETHER) for c in classes)
        )
    return lemma in _RECIPROCAL or (is_reciprocal and lemma not in _NOT_RECIPROCAL)


def verb_relation(
    knowledge: Knowledge, given: str, claimed: str, shared: Shared, by_lexicon: str
) -> str:
    """What the claimed verb is to the given one; empty if nothing.

    `shared` pairs the claimed verb's slots with those of the given one that have the same filler.
    `by_lexicon` is the relation that WordNet has for the two.
    """
    subject_is = {theirs for ours, theirs in shared if ours == SUBJECT}
    swapped = bool(subject_is) and SUBJECT not in subject_is
    if swapped and _are_converses(knowledge.lexicon, given, claimed, by_lexicon):
        return rel.CONVERSE
    # The graph and the scorer know predicates with two arguments, of which one is the subject.
    others = [(a, b) for a, b in shared if a != SUBJECT and (b == SUBJECT) == swapped]
    if not subject_is or not others:
        return ""
    ours, theirs = others[0]
    premise = _predicate(given, min(subject_is) if swapped else theirs)
    hypothesis = _predicate(claimed, ours)
    if knowledge.graph.is_verified:
        # The encoder lets "move" entail "run", where WordNet knows which is the narrower.
        if by_lexicon == rel.NARROWER and not swapped:
            return ""
        return _by_verdict(knowledge, premise, hypothesis, swapped)
    if _follows(knowledge, premise, hypothesis, swapped):
        return rel.CONVERSE if swapped else rel.ENTAILED
    if not swapped and _is_converse_in_graph(knowledge, premise, hypothesis):
        return rel.ANTONYM
    if swapped:
        return rel.CONVERSE if _is_converse_in_graph(knowledge, premise, hypothesis) else ""
    is_open = not by_lexicon or by_lexicon == rel.SIMILAR
    return rel.ENTAILED if is_open and _is_likely(knowledge, premise, hypothesis) else ""


def _by_verdict(knowledge: Knowledge, premise: str, hypothesis: str, swapped: bool) -> str:
    """Where the encoder has not read the edge, the scorer's guess must be a strong one."""
    verdict = knowledge.graph.verdicts(premise).get(Reading(hypothesis, swapped))
    chance = knowledge.scorer.probability(premise, hypothesis, swapped, is_wary=True)
    if verdict and verdict.contradicts >= _RULED_OUT and not swapped:
        return rel.ANTONYM
    if (verdict.entails >= _LIKELY and chance >= _POSSIBLE) if verdict else chance >= _SURE_GUESS:
        return rel.CONVERSE if swapped else rel.ENTAILED
    # "Lose to" entails "play" and is not entailed by it, so it says more.
    reverse = knowledge.graph.verdicts(hypothesis).get(Reading(premise, swapped))
    return rel.NARROWER if reverse and reverse.entails >= _RULED_OUT and not swapped else ""


def _is_likely(knowledge: Knowledge, premise: str, hypothesis: str) -> bool:
    """In an unverified graph, an edge or a lexicon must link the two, and the scorer agree."""
    edge, scorer = knowledge.graph.edge, knowledge.scorer
    forward, backward = edge(premise, hypothesis), edge(hypothesis, premise)
    if backward.score > max(_DIRECTED * forward.score, _NOISE):
        return False
    if forward.strength >= _STRONG and forward.score >= _DIRECTED * backward.score:
        return scorer.probability(premise, hypothesis, is_wary=True) >= _POSSIBLE
    features = scorer.features(premise, hypothesis)
    is_linked = any(features[name] for name in _LINKS)
    return is_linked and scorer.probability(premise, hypothesis, is_wary=True) >= _LIKELY


def _predicate(lemma: str, slot: str) -> str:
    return lemma if slot in (SUBJECT, OBJECT) else f"{lemma} {slot}"


def _are_converses(lexicon: Lexicon, given: str, claimed: str, by_lexicon: str) -> bool:
    is_two_sided = any(lexicon.category(verb, "v") in _TWO_SIDED for verb in (given, claimed))
    return (by_lexicon == rel.ANTONYM and is_two_sided) or {given, claimed} in _CONVERSES


def _follows(knowledge: Knowledge, premise: str, hypothesis: str, swapped: bool) -> bool:
    edge = knowledge.graph.edge
    rivals = edge(hypothesis, premise, swapped).score, edge(premise, hypothesis, not swapped).score
    return edge(premise, hypothesis, swapped).score >= max(_SURE_SCORE, _NEARLY * max(rivals))


def _is_converse_in_graph(knowledge: Knowledge, premise: str, hypothesis: str) -> bool:
    """The two go together with their arguments swapped, and far less in the same order."""
    edge = knowledge.graph.edge
    crossed, straight = (
        max(
            edge(premise, hypothesis, swapped).strength, edge(hypothesis, premise, swapped).strength
        )
        for swapped in (True, False)
    )
    return crossed >= _STRONG and straight <= _STRONG * crossed

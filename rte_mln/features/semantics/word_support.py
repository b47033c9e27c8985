"""For each word, number and date of the hypothesis, what in the text supports it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from rte_mln.features.lexicons import relatives as rel
from rte_mln.features.lexicons.knowledge import Knowledge
from rte_mln.features.semantics.clauses import OBJECT, SUBJECT, Clauses
from rte_mln.features.semantics.factuality import Stance, stance
from rte_mln.features.semantics.figures.dates import Period, find_periods
from rte_mln.features.semantics.figures.measures import is_measure
from rte_mln.features.semantics.figures.quantities import Quantity
from rte_mln.features.semantics.figures.quantity_reading import find_quantities
from rte_mln.features.semantics.polarity import DOWN, Polarity, polarities
from rte_mln.features.semantics.relations import Relation, shared_relation
from rte_mln.features.semantics.verb_entailment import verb_relation
from rte_mln.text.passage import Passage, Token

QUANTIFIERS = frozenset(["all", "every", "each", "only", "most", "always"])
_UNIVERSAL = frozenset(["all", "every", "each", "any"])
_OWNING = ("have", "own", "possess")
_SAME_SPELLING = 0.87
_NOT_LETTERS = re.compile(r"[\W_]")
_MAX_CANDIDATES = 20
# Where the lexicons find one of these, they are surer than the graph's scorer.
_SETTLED = (rel.CONVERSE, rel.NARROWER)
_NEGATIVE_PREFIX = re.compile(r"^(?:un|non-?|in|im|dis)(?=\w{4})")


class Match(NamedTuple):
    relation: str
    # The text's words that stand in this relation, the one in the likest context first.
    tokens: list[Token]
    # Whether it comes from the user's facts.
    stated: bool = False

    @property
    def supports(self) -> bool:
        return self.relation in rel.SUPPORTING


class Support:
    def __init__(self, text: Passage, hypothesis: Passage, knowledge: Knowledge) -> None:
        self._text, self._hypothesis, self._knowledge = text, hypothesis, knowledge
        self.given, self.claimed = (Clauses(p, knowledge.lexicon) for p in (text, hypothesis))
        self.periods = find_periods(hypothesis)
        counted = {token for period in self.periods for token in period.tokens}
        self.quantities = find_quantities(hypothesis, counted)
        for quantity in self.quantities:
            # What is counted needs support, even where it stands before a rate: "36 rolls a day".
            noun = "" if is_measure(quantity.unit) else quantity.unit
            counted.update(
                token for token in quantity.tokens if token.lemma != noun or not quantity.rate
            )
        words = [token for token in hypothesis.tokens if token not in counted]
        # The words that need support. Numbers and dates are compared by value instead.
        self.words = [token for token in words if _needs_support(token)] or (
            [] if counted else words
        )
        self.matches: dict[Token, Match] = {}
        self._match_words()
        self._match_verbs()
        self._match_owning()
        self._match_negated_forms()
        self._match_facts()
        for own, match in self.matches.items():
            if len(match.tokens) > 1:
                self._rank(own, match.tokens)

    def candidates(self, own: Token) -> list[Token]:
        match = self.matches.get(own)
        return match.tokens if match and match.supports else []

    @property
    def used(self) -> set[Token]:
        """The text's words that support some word of the claim."""
        return {token for word in self.words for token in self.candidates(word)}

    def mentions(self, head: Token) -> list[Token]:
        """The text's words for a phrase's head, or for any other part of its name."""
        referent = self.claimed.referent(head)
        parts = (t for t in self.words if self.claimed.referent(t) is referent)
        return self.candidates(head) or [word for t in parts for word in self.candidates(t)]

    def fills(self, head: Token | None, filler: Token | None) -> bool:
        """Whether a phrase of the text holds what a phrase of the hypothesis names."""
        if head is None or filler is None:
            return False
        return not self.given.phrase(filler).isdisjoint(
            map(self.given.referent, self.mentions(head))
        )

    def stance(self, token: Token) -> Stance:
        return stance(token, self._knowledge.lexicon)

    @cached_property
    def _text_profiles(self) -> list[tuple[rel.Term, rel.Profile]]:
        relatives = self._knowledge.relatives
        terms = relatives.terms(self._text.tokens)
        return [(term, relatives.profile(term.lemma, term.pos)) for term in terms]

    def _offer(self, own: Token, relation: str, token: Token) -> None:
        known = self.matches.get(own)
        if known is None or rel.RELATIONS.index(relation) < rel.RELATIONS.index(known.relation):
            self.matches[own] = Match(relation, [token])
        elif known.relation == relation and len(known.tokens) < _MAX_CANDIDATES:
            known.tokens.append(token)

    def _match_words(self) -> None:
        spelled = defaultdict(list)
        for token in self._text.tokens:
            for form in self._forms(token):
                spelled[form].append(token)
        for own in self.words:
            if same := [token for form in self._forms(own) for token in spelled.get(form, ())]:
                self.matches[own] = Match(rel.SAME, sorted(set(same), key=lambda t: t.index))
        if missing := set(self.words) - set(self.matches):
            self._match_relatives(missing)
            self._match_names(missing, spelled)

    def _forms(self, token: Token) -> set[str]:
        word = token.word.lower()
        forms = {token.lemma, word.replace(".", "") or word}
        if token.lemma in _UNIVERSAL:
            forms.add("all")
        # The tagger often takes a verb for a noun or an adjective, and then misses its lemma.
        if token.pos in ("NOUN", "ADJ", "PROPN") and word.endswith(("ed", "ing", "s")):
            forms.add(
                self._knowledge.lexicon.base_form(word, "n" if word[-1] == "s" else "v") or word
            )
        return forms

    def _match_relatives(self, missing: set[Token]) -> None:
        relatives = self._knowledge.relatives
        for claimed in relatives.terms(self._hypothesis.tokens):
            if claimed_words := [token for token in claimed.tokens if token in missing]:
                profile = relatives.profile(claimed.lemma, claimed.pos)
                for given, other in self._text_profiles:
                    relation = rel.relation(other, profile)
                    if relation in (rel.BROADER, rel.NARROWER) and self._is_downward(
                        claimed_words[0]
                    ):
                        relation = rel.BROADER if relation == rel.NARROWER else rel.NARROWER
                    if relation and not (
                        relation == rel.SIMILAR and claimed_words[0].pos == "PROPN"
                    ):
                        for own in claimed_words:
                            self._offer(own, relation, given.head)

    def _is_downward(self, own: Token) -> bool:
        """After "no" or "every", what is said of dogs holds for poodles, and not the reverse."""
        return self._polarities[own.index].direction == DOWN

    @cached_property
    def _polarities(self) -> list[Polarity]:
        return polarities(self._hypothesis, self._knowledge.lexicon)

    def _match_names(self, missing: set[Token], spelled: dict[str, list[Token]]) -> None:
        """Acronyms in either direction, and other spellings of a name."""
        for initials, name in _acronyms(self._hypothesis.tokens):
            for token in spelled.get(initials, ()):
                if token.word.isupper():
                    for own in missing.intersection(name):
                        self._offer(own, rel.SYNONYM, token)
        for own in (t for t in self.words if t in missing and t.word[0].isupper()):
            letters = _NOT_LETTERS.sub("", own.word).lower()
            if own.word.isupper():
                for initials, name in _acronyms(self._text.tokens):
                    if initials == letters:
                        self._offer(own, rel.SYNONYM, name[-1])
            if not self._knowledge.lexicon.senses(letters, "n"):
                for token in self._text.tokens:
                    is_like = token.pos == "PROPN" and token.lemma[0] == letters[0]
                    if (
                        is_like
                        and SequenceMatcher(None, letters, token.lemma).ratio() >= _SAME_SPELLING
                    ):
                        self._offer(own, rel.SYNONYM, token)

    def _match_verbs(self) -> None:
        """A verb may follow from a different one that has the same participants."""
        for own in self.words:
            known = self.matches.get(own)
            if own.pos != "VERB" or (known and known.relation in (rel.SAME, rel.SYNONYM)):
                continue
            ours = self.claimed.slots(own)
            for verb, frame in self.given.frames.items():
                theirs = self.given.slots(verb)
                shared = [(a, b) for a in ours for b in theirs if self.fills(ours[a], theirs[b])]
                by_lexicon = known.relation if known and verb in known.tokens else ""
                if len(shared) >= min(2, len(ours)) and shared:
                    relation = verb_relation(
                        self._knowledge, frame.lemma, own.lemma, shared, by_lexicon
                    )
                    if relation:
                        self._offer(own, relation, verb)

    @cached_property
    def relation(self) -> tuple[Relation, float] | None:
        """Another predicate between the claim's arguments, and the chance that it entails."""
        if (found := shared_relation(self._text, self._hypothesis)) is None:
            return None
        known = (self.matches[word] for word in found.claimed if word in self.matches)
        if any(match.stated or match.relation in _SETTLED for match in known):
            return None
        sides = found.given, found.claimed
        # A predicate's normal form drops its modals, and knows nothing of the clause around it.
        stances = (
            self.stance(word) for words in sides for word in words if word.wordnet_pos == "v"
        )
        if any(stance.cue for stance in stances):
            return None
        given, claimed = (" ".join(word.word for word in words) for words in sides)
        scorer = self._knowledge.scorer
        if not (scorer.is_covered(given) and scorer.is_covered(claimed)):
            return None
        return found, scorer.probability(given, claimed, found.swapped, is_wary=True)

    def _match_owning(self) -> None:
        """ "Karl's car" says that Karl has a car."""
        for own in self.words:
            if own.lemma not in _OWNING or self.candidates(own):
                continue
            slots = self.claimed.slots(own)
            if OBJECT in slots:
                for thing in self.mentions(slots[OBJECT]):
                    if self.fills(slots.get(SUBJECT), thing.child("poss")):
                        self._offer(own, rel.ENTAILED, thing)

    def _match_negated_forms(self) -> None:
        """ "Untested" says what "not been tested" does."""
        for own in self.words:
            bare = _NEGATIVE_PREFIX.sub("", own.word.lower())
            if bare != own.word.lower() and not self.candidates(own):
                for token in self._text.tokens:
                    if token.word.lower() == bare and self._is_denied(token):
                        self.matches[own] = Match(rel.NEGATED_FORM, [token])

    def _is_denied(self, token: Token) -> bool:
        is_pending = any(
            word.lemma == "yet" for word in self._text.tokens[max(token.index - 3, 0) : token.index]
        )
        return is_pending or not self.stance(token).positive

    def _match_facts(self) -> None:
        facts = self._knowledge.facts.between(self._text.text, self._hypothesis.text)
        for theirs, (_, relation, _), ours in facts:
            head = max(self._text.within(*theirs), key=lambda token: token.end - token.start)
            for own in filter(self.words.__contains__, self._hypothesis.within(*ours)):
                if own not in self.matches or self.matches[own].relation != rel.SAME:
                    self.matches[own] = Match(relation, [head], stated=True)

    def _rank(self, own: Token, tokens: list[Token]) -> None:
        tied = (other for tie in self.claimed.ties if own in tie for other in tie)
        context = [self.candidates(other) for other in tied if other is not own]
        ours = self.claimed.slots(own) if own.pos == "VERB" else {}

        def cost(token: Token) -> tuple[int, int, bool]:
            theirs = self.given.slots(token) if ours else {}
            kept = sum(self.fills(ours.get(slot), theirs.get(slot)) for slot in (SUBJECT, OBJECT))
            distance = sum(self.given.distance([token], words) for words in context if words)
            differs = bool(ours) and self.stance(token)[:2] != self.stance(own)[:2]
            return -kept, distance, differs

        tokens[:] = sorted(tokens[:_MAX_CANDIDATES], key=cost)

    @cached_property
    def text_periods(self) -> list[Period]:
        return find_periods(self._text)

    @cached_property
    def text_quantities(self) -> list[Quantity]:
        dates = {token for period in self.text_periods for token in period.tokens}
        return find_quantities(self._text, dates)


def _needs_support(token: Token) -> bool:
    if token.lemma in ("not", "never", "no", "longer", "do") and token.dep in (
        "neg",
        "advmod",
        "aux",
    ):
        return False
    return (token.is_content and any(map(str.isalnum, token.word))) or token.lemma in QUANTIFIERS


def _acronyms(tokens: list[Token]) -> Iterator[tuple[str, list[Token]]]:
    """The initials of each run of capitalised words, with and without its "of" and "and"."""
    for inside, run in groupby(
        tokens, lambda t: t.word.istitle() or t.lemma in ("of", "and", "for")
    ):
        words = [token for token in run if token.lemma != "the"] if inside else []
        for start in range(min(len(words), 3)):
            for end in range(start + 2, min(len(words), start + 8) + 1):
                name = words[start:end]
                if name[0].word.istitle() and name[-1].word.istitle():
                    for kept in (name, [token for token in name if token.word.istitle()]):
                        yield "".join(token.word[0] for token in kept).lower(), name

"""Evidence on the words of the hypothesis that the text supports."""

import re
from collections.abc import Iterator

from mln_models import word_list
from rte_mln.features.evidence.aligned_pair import AlignedPair, Mention
from rte_mln.features.evidence.layout import wrong_section
from rte_mln.features.evidence.registry import Atoms, evidence
from rte_mln.features.lexicons import relatives as rel
from rte_mln.features.semantics.figures.bounds import EXCLUDED
from rte_mln.features.semantics.figures.measures import PERCENT
from rte_mln.features.semantics.word_support import QUANTIFIERS
from rte_mln.text.passage import Token

_KINDS = {"PROPN": "name", "NUM": "name", "NOUN": "noun", "VERB": "verb"}
_LINKING_VERBS = word_list("linking_verbs")
# With this many content words to spare, or this many tokens in all, a text is half terse.
_SPARE_WORDS = 5
_TERSE_TOKENS = 20
_SCALE = re.compile(
    r"\b(?:half|twice|double|\w+[ -](?:times|thirds?|quarters?|fifths?|tenths?)) the $"
)
_CLAUSES = ("ROOT", "ccomp", "advcl", "relcl", "conj", "parataxis")
# In ties between words.
_NEAR = 3


def word_kind(pair: AlignedPair, own: Token) -> str:
    support = pair.support
    if own.lemma in QUANTIFIERS:
        return "quantifier"
    if own.pos == "PROPN" and support.mentions(own) and own.dep == "compound":
        return "first name or title"
    if own.pos == "VERB" and own.lemma in _LINKING_VERBS:
        return "linking verb"
    return "name" if own.entity == "NORP" else _KINDS.get(own.pos, "modifier")


def _related(pair: AlignedPair, *relations: str) -> Iterator[tuple[Mention, Token]]:
    for own, match in pair.support.matches.items():
        if match.relation in relations:
            yield pair.word(own, match.tokens[0]), own


def _aliased(pair: AlignedPair) -> Iterator[Mention]:
    for words, span in pair.setting.aliases:
        yield pair.mention(f"A{span[0]}", words, pair.hypothesis.within(*span))


@evidence("Repetition", "pid")
def repetition(pair: AlignedPair) -> Atoms:
    """The hypothesis repeats the text, or one whole sentence of it."""

    def words(tokens: list[Token]) -> list[str]:
        return [token.word.lower() for token in tokens if token.word not in ".!"]

    repeats = words(pair.hypothesis.tokens) in map(words, [pair.text.tokens, *pair.text.sentences])
    # The same letters may be another figure, as "Mb" and "MB" are, or stand under another heading.
    repeats = repeats and not any(wrong_section(pair))
    repeats = repeats and all(judged.verdict != EXCLUDED for judged in pair.figures)
    # A source that is all punctuation gives no evidence to compare with.
    sources = pair.setting.sources
    documents = (sources.documents[part.source] for part in sources.citables)
    repeats |= any(one.text == pair.hypothesis.text for one in documents)
    return [(pair.pid,)] if repeats else []


@evidence("InText", "pid", "lemma")
def text_lemmas(pair: AlignedPair) -> Atoms:
    """The text has a word with this lemma, in lower case."""
    return ((pair.pid, token.lemma) for token in pair.text.tokens)


@evidence("InHypothesis", "pid", "lemma")
def hypothesis_lemmas(pair: AlignedPair) -> Atoms:
    """The hypothesis has a word with this lemma, in lower case."""
    return ((pair.pid, token.lemma) for token in pair.hypothesis.tokens)


@evidence("Coverage", "pid", real=True)
def coverage(pair: AlignedPair) -> Atoms:
    """The share of the hypothesis's content words that the text supports."""
    claimed_words = pair.support.words
    yield (
        pair.pid,
        sum(bool(pair.support.candidates(c)) for c in claimed_words) / len(claimed_words)
        if claimed_words
        else 1,
    )


@evidence("Terse", "pid", real=True)
def terse(pair: AlignedPair) -> Atoms:
    """Near 1 where the text has few other words that could imply what it does not say."""
    used = {token for own in pair.support.words for token in pair.support.candidates(own)}
    spare = sum(token.is_content and token not in used for token in pair.text.tokens)
    length = len(pair.text.tokens) / _TERSE_TOKENS
    yield pair.pid, 1 / (1 + (spare / _SPARE_WORDS) ** 4) / (1 + length**6)


@evidence("Unsupported", "wid", "pid", "kind")
def unsupported(pair: AlignedPair) -> Atoms:
    """Nothing in the text supports this name, noun, verb, modifier, quantifier, "linking verb"
    or "first name or title"."""
    for own in pair.support.words:
        if not pair.support.candidates(own):
            yield pair.word(own), pair.pid, word_kind(pair, own)


@evidence("Inferred", "wid", "pid", "relation")
def inferred(pair: AlignedPair) -> Atoms:
    """Another word supports this one, which is its synonym or converse, or is derived, broader,
    entailed or (in the user's facts) stated."""
    for wid, own in _related(pair, *rel.SUPPORTING[1:]):
        yield wid, pair.pid, pair.support.matches[own].relation
    yield from ((wid, pair.pid, rel.STATED) for wid in _aliased(pair))


@evidence("Similar", "wid", "pid")
def similar(pair: AlignedPair) -> Atoms:
    """The word is unsupported, but Lin's thesaurus has it near one of the text's."""
    return ((wid, pair.pid) for wid, _ in _related(pair, rel.SIMILAR))


@evidence("Narrower", "wid", "pid")
def narrower(pair: AlignedPair) -> Atoms:
    """The word says more than the text's does, as "poodle" against "dog"."""
    return ((wid, pair.pid) for wid, _ in _related(pair, rel.NARROWER))


@evidence("UserFact", "wid", "pid")
def user_fact(pair: AlignedPair) -> Atoms:
    """One of the user's facts relates the word to one of the text's."""
    for own, match in pair.support.matches.items():
        if match.stated:
            yield pair.word(own, match.tokens[0]), pair.pid
    yield from ((wid, pair.pid) for wid in _aliased(pair))


@evidence("TightClause", "pid", real=True)
def tight_clause(pair: AlignedPair) -> Atoms:
    """Near 1 where the clauses that match the claim have few other words, however long the text."""
    yield pair.pid, _tightness(pair)


@evidence("LooseClause", "pid", real=True)
def loose_clause(pair: AlignedPair) -> Atoms:
    """1 less `TightClause`."""
    yield pair.pid, 1 - _tightness(pair)


def _tightness(pair: AlignedPair) -> float:
    matches = (pair.support.matches.get(own) for own in pair.support.words)
    used = {match.tokens[0] for match in matches if match and match.supports}
    clauses = set(map(_clause_head, used))
    words = (token for token in pair.text.tokens if token.is_content and token not in used)
    spare = sum(_clause_head(token) in clauses for token in words)
    return 1 / (1 + (spare / _SPARE_WORDS) ** 4)


def _clause_head(token: Token) -> Token:
    words = [token, *token.ancestors()]
    return next((t for t in words if t.pos in ("VERB", "AUX") and t.dep in _CLAUSES), words[-1])


@evidence("AddedConjunct", "wid", "pid")
def added_conjunct(pair: AlignedPair) -> Atoms:
    """The claim joins this unsupported phrase, by "and", to one that is supported."""
    support = pair.support
    for own in support.words:
        conjunction = own.head.child("cc")
        if (
            own.dep == "conj"
            and conjunction
            and conjunction.lemma == "and"
            and support.candidates(own.head)
        ):
            phrase = [word for word in support.words if own.start <= word.index < own.end]
            if not any(
                map(support.candidates, (word for word in phrase if word.index <= own.index))
            ):
                yield (
                    pair.mention(f"C{own.index}", "", (w for w in phrase if w.index <= own.index)),
                    pair.pid,
                )


@evidence("ScaledWord", "wid", "pid")
def scaled(pair: AlignedPair) -> Atoms:
    """The text has only a share or a multiple of this, as in "a third the size"."""
    if any(quantity.unit == PERCENT for quantity in pair.support.quantities):
        return
    for own in pair.support.words:
        if (given := pair.support.candidates(own)) and own.pos == "NOUN":
            scales = [_SCALE.search(pair.text.text, max(t.offset - 30, 0), t.offset) for t in given]
            is_kept = _SCALE.search(pair.hypothesis.text, 0, own.offset)
            if (scale := scales[0]) and all(scales) and not is_kept:
                yield pair.mention(f"X{own.index}", scale[0] + given[0].word, [own]), pair.pid


@evidence("ReplacedWord", "wid", "pid", "kind")
def replaced(pair: AlignedPair) -> Atoms:
    """The word is unsupported, and the text has another of its kind in its very place."""
    support = pair.support
    used = {token for own in support.words for token in support.candidates(own)}
    for own in support.words:
        if support.candidates(own) or own.wordnet_pos != "n" or support.mentions(own):
            continue
        anchors = [
            token
            for tie in support.claimed.ties
            if own in tie
            for other in tie
            for token in support.candidates(other)
        ]
        rivals = [
            token
            for token in pair.text.tokens
            if token not in used
            and _is_like(own, token, pair)
            and support.given.distance([token], anchors) <= _NEAR
            and used.isdisjoint(
                [token.head, *token.children]
                if token.pos == "PROPN" and token.head.pos == "PROPN"
                else []
            )
        ]
        if rivals:
            nearest = min(rivals, key=lambda token: support.given.distance([token], anchors))
            yield pair.word(own, nearest), pair.pid, word_kind(pair, own)


def _is_like(own: Token, token: Token, pair: AlignedPair) -> bool:
    """Two names of one type, or two nouns that are kinds of one thing."""
    if own.pos == "PROPN" or token.pos == "PROPN":
        return own.pos == token.pos and own.entity == token.entity and token.dep != "compound"
    ours, theirs = (pair.knowledge.lexicon.hypernyms(word.lemma, "n")[:2] for word in (own, token))
    return token.pos == "NOUN" and not set(ours).isdisjoint(theirs)

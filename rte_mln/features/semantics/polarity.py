"""Mark each word as upward, downward or neither: may it be made more general, or more specific?"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mln_models import word_list
from rte_mln.features.lexicons.lexicon import Lexicon
from rte_mln.features.semantics.verb_kinds import is_downward_verb
from rte_mln.text.passage import Passage, Token

UP, NEITHER, DOWN = 1, 0, -1
# What a determiner does to its noun, and to what is said of that noun.
_DETERMINERS = [
    (re.compile(rf"(?:{words})(?= |$)"), on_noun, on_clause)
    for words, on_noun, on_clause in (
        (
            r"not? (?:less|fewer) than|at least|a few|no (?:matter|doubt)|not (?:only|just)",
            UP,
            UP,
        ),
        (r"no longer", UP, DOWN),
        (r"at most|not? more than|(?:less|fewer) than|not many|hardly any", DOWN, DOWN),
        (
            r"no one|no|few|neither|none|nobody|nothing",
            DOWN,
            DOWN,
        ),
        (r"not (?:all|every|everyone)", UP, DOWN),
        (r"(?:almost|nearly) (?:all|every)|most|both", NEITHER, UP),
        (r"every|each|all|everyone|everybody|everything|whoever", DOWN, UP),
        (r"exactly|just \d+", NEITHER, NEITHER),
    )
]
_NEGATING_ADVERBS = ("never", "hardly", "rarely", "seldom", "scarcely", "barely", "nor")
_COUNTING = ("many", "several", "few", "most")
_SUMMARIES = ("average", "mean", "median", "total", "typical")
_CONDITIONS = ("if", "whenever")
_SUBJECTS = ("nsubj", "nsubjpass", "csubj")


class Polarity(NamedTuple):
    direction: int = UP
    # The innermost word that changed it.
    cue: str = ""


def polarities(passage: Passage, lexicon: Lexicon) -> list[Polarity]:
    marked = [Polarity()] * len(passage.tokens)
    for cue, effect, scope in _operators(passage.tokens, lexicon):
        if effect != UP:
            for token in scope:
                marked[token.index] = Polarity(marked[token.index].direction * effect, cue)
    return marked


def _operators(tokens: list[Token], lexicon: Lexicon) -> Iterator[tuple[str, int, list[Token]]]:
    position = 0
    while position < len(tokens):
        token, words = (
            tokens[position],
            " ".join(t.word.lower() for t in tokens[position : position + 4]),
        )
        found = (
            (match[0], on_noun, on_clause)
            for pattern, on_noun, on_clause in _DETERMINERS
            if (match := pattern.match(words))
        )
        cue, on_noun, on_clause = next(found, ("", UP, UP))
        length = len(cue.split()) or 1
        if cue and _is_determiner(token, tokens):
            noun = _noun(tokens[position + length - 1])
            yield cue, on_noun, tokens[position + length : noun.end]
            yield cue, on_clause, _said_of(noun, tokens)
        elif not cue:
            yield from _other_operator(token, tokens, lexicon)
        position += length


def _is_determiner(token: Token, tokens: list[Token]) -> bool:
    """Not so in "at all", "each other", "the most" and "No, thanks"."""
    before = tokens[token.index - 1].lemma if token.index else ""
    after = tokens[token.index + 1].lemma if token.index + 1 < len(tokens) else ""
    is_idiom = (before, token.lemma) in (
        ("at", "all"),
        ("the", "most"),
        ("the", "few"),
    ) or after in ("other", ",")
    return not is_idiom and token.dep != "preconj"


def _noun(word: Token) -> Token:
    """The head of the phrase that a determiner opens."""
    while word.dep in (
        "det",
        "predet",
        "amod",
        "advmod",
        "quantmod",
        "nummod",
        "nmod",
        "compound",
        "neg",
    ):
        if word.head.pos in ("VERB", "AUX"):
            break
        word = word.head
    return word


def _verb_above(word: Token) -> Token:
    return next((above for above in word.ancestors() if above.pos in ("VERB", "AUX")), word)


def _clause(verb: Token, tokens: list[Token]) -> list[Token]:
    """Its words, less the clauses that are only set beside it."""
    apart: set[Token] = set()
    is_contrast = any(child.dep == "cc" and child.lemma in ("but", "so") for child in verb.children)
    for child in verb.children:
        is_own_clause = child.dep == "conj" and (is_contrast or child.child(*_SUBJECTS))
        is_adverbial = (
            child.dep == "advcl" and child.child("mark", "advmod") and child.child(*_SUBJECTS)
        )
        is_before = child.dep in ("ccomp", "advcl", "parataxis") and child.index < verb.index
        if is_own_clause or is_adverbial or is_before:
            apart.update(tokens[child.start : child.end])
    return [token for token in tokens[verb.start : verb.end] if token not in apart]


def _said_of(noun: Token, tokens: list[Token]) -> list[Token]:
    verb = _verb_above(noun)
    if verb is noun:
        return tokens[noun.end :]
    return [token for token in _clause(verb, tokens) if token.index >= noun.end or token is verb]


def _is_a_statistic(subject: Token, tokens: list[Token]) -> bool:
    """What rose, doubled or stands at 20% is one measure, and no other follows from it."""
    verb = subject.head
    changes = word_list("rising_words") | word_list("falling_words") | word_list("change_words")
    has_a_share = any(word.lemma in ("%", "percent") for word in tokens[verb.index : verb.end])
    return subject.pos == "NOUN" and (
        has_a_share or (verb.lemma in changes and not verb.child("dobj"))
    )


def _is_generic(subject: Token) -> bool:
    """ "Unworn shoes can be returned" is about all that are unworn, and about no others."""
    verb = subject.head
    tags = {verb.tag, *(child.tag for child in verb.children if child.dep in ("aux", "auxpass"))}
    is_bare = subject.tag == "NNS" and not subject.child("det", "nummod", "poss", "predet")
    is_counted = any(child.lemma in _COUNTING for child in subject.children)
    return is_bare and not is_counted and bool(tags & {"VBP", "MD"}) and "VBG" not in tags


def _other_operator(
    token: Token, tokens: list[Token], lexicon: Lexicon
) -> Iterator[tuple[str, int, list[Token]]]:
    head, cue = token.head, token.word
    if token.dep == "neg" or token.lemma in (*_NEGATING_ADVERBS, "not"):
        cue = "not" if token.lemma in ("not", "n't") else cue
        yield cue, DOWN, [word for word in _clause(head, tokens) if word.index > token.index]
    elif token.lemma in ("without", "except") and token.pos in ("ADP", "SCONJ"):
        effect = DOWN if token.lemma == "without" else NEITHER
        yield cue, effect, tokens[token.index + 1 : max(token.end, token.index + 2)]
    elif token.lemma in _CONDITIONS and head.dep == "advcl":
        yield cue, DOWN, tokens[token.index + 1 : head.end]
    elif token.lemma == "only":
        noun = _noun(token)
        has_number = any(word.pos == "NUM" for word in tokens[token.index + 1 : token.index + 2])
        yield cue, NEITHER, tokens[token.index + 1 : noun.end]
        yield cue, NEITHER if has_number else DOWN, _said_of(noun, tokens)
    elif token.tag in ("JJS", "RBS") or token.lemma in ("first", "last"):
        if token.dep == "amod" and head.child("det"):
            yield cue, NEITHER, tokens[token.index + 1 : head.end]
    elif token.lemma in _SUMMARIES and token.dep in ("amod", "compound"):
        yield cue, NEITHER, tokens[token.index + 1 : head.end]
    elif token.dep in _SUBJECTS and _is_a_statistic(token, tokens):
        yield head.word, NEITHER, tokens[token.start : token.end]
    elif token.dep in _SUBJECTS and _is_generic(token):
        yield cue, NEITHER, tokens[token.start : token.end]
    elif token.lemma in ("half", "percent", "%", "third", "quarter", "average") and token.child(
        "prep"
    ):
        yield cue, NEITHER, tokens[token.index + 1 : token.end]
    elif token.pos in ("VERB", "ADJ") and is_downward_verb(token.lemma, lexicon):
        for child in token.children:
            if child.dep in ("xcomp", "ccomp") or child.lemma == "from":
                yield cue, DOWN, tokens[child.start : child.end]

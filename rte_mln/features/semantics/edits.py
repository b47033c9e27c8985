"""The insertions, deletions and substitutions that turn a sentence of the text into the claim."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from mln_models import word_list
from rte_mln.features.lexicons.lexicon import Lexicon
from rte_mln.features.semantics.polarity import DOWN, NEITHER, UP, Polarity, polarities
from rte_mln.text.passage import Passage, Token

# What the claim's words are to the text's. They match the directions that allow them.
BROADER, NARROWER, EQUAL = UP, DOWN, 2
# Leaving out "fake" or "except Monday" is allowed nowhere.
OTHER = 3
_REVERSED: dict[int | None, int] = {BROADER: NARROWER, NARROWER: BROADER}
_MOST_EDITS = 4
_SENSES = 6
_OPTIONAL = (
    "amod",
    "compound",
    "nmod",
    "prep",
    "advmod",
    "npadvmod",
    "relcl",
    "acl",
    "appos",
    "poss",
    "nummod",
    "dobj",
    "advcl",
    "conj",
    "cc",
    "agent",
    "dative",
    "punct",
)


class Edit(NamedTuple):
    theirs: list[Token]
    ours: list[Token]
    # None where the lexicons do not say.
    relation: int | None
    polarity: Polarity

    @property
    def is_valid(self) -> bool:
        return self.relation in (EQUAL, self.polarity.direction)

    @property
    def is_never_valid(self) -> bool:
        return self.relation == OTHER


def _words(tokens: list[Token]) -> list[Token]:
    """Less punctuation, articles, and words such as "ever" that only echo a negation."""
    idle = word_list("idle_words")
    at_all = {t for a, b in pairwise(tokens) if (a.lemma, b.lemma) == ("at", "all") for t in (a, b)}
    return [
        t
        for t in tokens
        if any(map(str.isalnum, t.word)) and t.lemma not in idle and t not in at_all
    ]


def _key(token: Token) -> str:
    word = token.word.lower()
    return "not" if word == "n't" else word


def find_edits(text: Passage, hypothesis: Passage, lexicon: Lexicon) -> list[Edit] | None:
    """None where no sentence of the text is close enough to the claim."""
    ours = _words(hypothesis.tokens)
    keys = list(map(_key, ours))
    candidates = [_words(sentence) for sentence in [*text.sentences, text.tokens]]
    theirs = max(
        candidates, key=lambda words: (len(set(keys) & set(map(_key, words))), -len(words))
    )
    if not ours or 2 * len(set(keys) & set(map(_key, theirs))) < min(len(set(keys)), len(theirs)):
        return None
    matcher = SequenceMatcher(None, list(map(_key, theirs)), keys, autojunk=False)
    changes = [code[1:] for code in matcher.get_opcodes() if code[0] != "equal"]
    if len(changes) > _MOST_EDITS:
        return None
    given, claimed = polarities(text, lexicon), polarities(hypothesis, lexicon)
    edits = []
    for a, b, c, d in changes:
        removed, added = theirs[a:b], ours[c:d]
        if removed and added:
            relation, polarity = _substitution(removed, added, lexicon), given[removed[-1].index]
        elif removed:
            relation, polarity = _deletion(theirs, a, b, given)
            if relation == BROADER and not polarity.cue and _may_be_a_condition(removed):
                relation = None
        else:
            reverse, polarity = _deletion(ours, c, d, claimed)
            relation = _REVERSED.get(reverse)
        edits.append(Edit(removed, added, relation, polarity))
    return edits


def _shifts(words: list[Token], start: int, end: int) -> Iterator[list[Token]]:
    """In "had a fever or had a cold", what is left out may be cut at either "had"."""
    while start and _key(words[start - 1]) == _key(words[end - 1]):
        start, end = start - 1, end - 1
    yield words[start:end]
    while end < len(words) and _key(words[start]) == _key(words[end]):
        start, end = start + 1, end + 1
        yield words[start:end]


def _deletion(
    words: list[Token], start: int, end: int, marked: list[Polarity]
) -> tuple[int | None, Polarity]:
    for span in _shifts(words, start, end):
        edges = {span[0].lemma, span[-1].lemma}
        if span[0].word.lower() in word_list("privative_words") and _is_optional(span, words):
            return OTHER, marked[span[0].index]
        if any(
            token.lemma in word_list("nonrestrictive_words")
            for token in span
            if _is_on_top(token, span)
        ):
            continue
        if _bounds_a_superlative(span, words):
            return None, marked[span[0].index]
        if not edges.isdisjoint(["or", "nor"]):
            # In plain prose "or" as often gives another name, or a free choice.
            return NARROWER if marked[span[0].index].cue else None, marked[span[0].index]
        if "and" in edges and any(
            word.pos == "PROPN" or word.lemma == "respectively" for word in span
        ):
            return None, marked[span[0].index]
        if "and" in edges or _is_optional(span, words):
            return BROADER, marked[span[0].index]
    return None, marked[words[start].index]


def _bounds_a_superlative(span: list[Token], words: list[Token]) -> bool:
    """The second tallest tower, or the tallest in Japan, need not be the tallest."""
    # The parser often hangs such a phrase on the verb.
    is_after_one = any(word.tag in ("JJS", "RBS") for word in words[: words.index(span[0])])
    if is_after_one and span[0].pos in ("ADP", "SCONJ"):
        return True
    heads = (word.head for word in span if word.head not in span)
    return any(
        word.tag in ("JJS", "RBS") and word not in span
        for head in heads
        for word in (head, *head.children)
    )


def _may_be_a_condition(span: list[Token]) -> bool:
    """What happened on Sunday happened, but what is free on Sundays need not be free."""
    top = next(word for word in span if word.head not in span or word.is_root)
    if top.dep in ("conj", "cc", "appos", "dobj"):
        return False
    verb = next((word for word in top.ancestors() if word.pos in ("VERB", "AUX")), top)
    helpers = {child.lemma for child in verb.children if child.dep == "aux"}
    tags = {verb.tag, *(child.tag for child in verb.children if child.dep in ("aux", "auxpass"))}
    is_event = bool(tags & {"VBD", "VBG"} or "have" in helpers) and "MD" not in tags
    return (
        top.dep == "advcl"
        or top.lemma == "accord"
        or (not is_event and top.dep not in ("amod", "compound"))
    )


def _is_on_top(token: Token, span: list[Token]) -> bool:
    """A negation deep inside a dropped clause goes with that clause."""
    return token.head not in span or token.head.dep not in ("relcl", "acl", "conj", "appos")


def _is_optional(span: list[Token], words: list[Token]) -> bool:
    """Whether these words only modify others, and none that stays hangs on them."""
    if any(word.head in span for word in words if word not in span):
        return False
    return all(word.dep in _OPTIONAL for word in span if word.head not in span or word.is_root)


def _senses(words: list[Token], lexicon: Lexicon) -> list[str]:
    spelled = " ".join([*(word.word.lower() for word in words[:-1]), words[-1].lemma])
    spellings = {spelled, " ".join(word.lemma for word in words), lexicon.base_form(spelled, "n")}
    kinds = {words[-1].wordnet_pos, words[0].wordnet_pos}
    return [
        sense
        for one in spellings
        if one
        for pos in kinds
        for sense in lexicon.senses(one, pos)[:_SENSES]
    ]


def _above(senses: list[str], lexicon: Lexicon) -> set[str]:
    above = {
        name
        for sense in senses
        for name in (*lexicon.ancestors(sense), *lexicon.synset(sense).entails)
    }
    # An adjective's satellite, such as "scarlet", is a kind of its head.
    return above.union(*(lexicon.synset(sense).similar for sense in senses if ".s." in sense))


def _substitution(removed: list[Token], added: list[Token], lexicon: Lexicon) -> int | None:
    if any(
        word.lemma in word_list("nonrestrictive_words") or word.pos == "NUM"
        for word in (*removed, *added)
    ):
        return None
    if [word.lemma for word in removed] == [word.lemma for word in added]:
        return EQUAL
    for theirs, ours in ((removed, added), (removed[-1:], added[-1:])):
        given, claimed = _senses(theirs, lexicon), _senses(ours, lexicon)
        is_whole = theirs is removed
        if not set(claimed).isdisjoint(given) and is_whole:
            return EQUAL
        if not _above(given, lexicon).isdisjoint(claimed) and (is_whole or len(added) == 1):
            return BROADER
        if not _above(claimed, lexicon).isdisjoint(given) and (is_whole or len(removed) == 1):
            return NARROWER
    return None


def describe(edit: Edit, text: Passage, hypothesis: Passage) -> str:
    """The step in words, such as: under "no", "dog" covers "poodle"."""
    theirs = edit.theirs and text.quote(edit.theirs[0].index, edit.theirs[-1].index + 1)
    ours = edit.ours and hypothesis.quote(edit.ours[0].index, edit.ours[-1].index + 1)
    may = "may" if edit.is_valid else "may not"
    if not (theirs and ours):
        step = f'"{ours or theirs}" {may} be {"added" if ours else "left out"}'
    elif edit.relation == EQUAL:
        step = f'"{theirs}" means "{ours}"'
    elif edit.relation == NARROWER:
        step = f'"{theirs}" {"covers" if edit.is_valid else "need not be"} "{ours}"'
    else:
        step = f'"{theirs}" {"is a case of" if edit.is_valid else "does not cover"} "{ours}"'
    is_under = edit.polarity.direction in (DOWN, NEITHER)
    return f'under "{edit.polarity.cue.lower()}", {step}' if is_under else step

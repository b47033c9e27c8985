"""A user's own entailments, synonyms, antonyms and converses."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rte_common.io.records import headless_rows
from rte_common.io.tables import column_key, from_text_cell
from rte_mln.errors import BadInputError, Source
from rte_mln.features.lexicons.lexicon import Lexicon
from rte_mln.features.lexicons.relatives import ANTONYM, CONVERSE, STATED
from rte_mln.text.sentences import Span

_ENTAILS = "entails"
_WORD = re.compile(r"[^\W\d_]+|\d+|[^\w\s-]")
_ARTICLE = re.compile(r"^(?:the|an?) (?=\S)")
_LONGEST_TERM = 12
_RELATIONS = {
    **dict.fromkeys([_ENTAILS, "entailment", "implies"], _ENTAILS),
    **dict.fromkeys(["synonym", "synonyms", "same"], "synonym"),
    **dict.fromkeys([ANTONYM, "antonyms", "contradicts", "contradiction"], ANTONYM),
    CONVERSE: CONVERSE,
}
_COLUMNS = (
    ("text", "premise", "source", "from", "term1", "term_1", "subject", "left", "lhs"),
    ("relation", "label", "relationship", "type", "predicate"),
    (
        "hypothesis",
        "claim",
        "conclusion",
        "target",
        "to",
        "term2",
        "term_2",
        "object",
        "right",
        "rhs",
    ),
)


class Fact(NamedTuple):
    """What the hypothesis's term is to the text's."""

    text: str
    relation: str
    hypothesis: str


def read_facts(path: Source, encoding: str = "utf-8") -> tuple[Fact, ...]:
    return facts_in(headless_rows(path, encoding), path)


def facts_in(rows: Iterable[tuple[int, list[str]]], path: Source) -> tuple[Fact, ...]:
    """Rows of a term, a relation and a term. The relation may also come last."""
    facts, order = [], None
    for position, (number, cells) in enumerate(rows):
        row = [" ".join(from_text_cell(cell).lower().split()) for cell in cells]
        if position == 0 and not _RELATIONS.keys() & set(row[1:]) and _is_header(row):
            order = _column_order(list(map(column_key, row)), path, number)
            continue
        if order:
            row = [row[column] for column in order if column < len(row)]
        if len(row) == 3 and row[1] not in _RELATIONS:
            row = [row[0], row[2], row[1]]
        if len(row) != 3 or row[1] not in _RELATIONS or not all(row):
            problem = (
                "a fact is a term, a relation and a term, such as: acqui-hire, entails, buy. "
                "The relations are entails, synonym, antonym and converse."
            )
            raise BadInputError(problem, path, number)
        first, kind, second = row[0], _RELATIONS[row[1]], row[2]
        relation = kind if kind in (ANTONYM, CONVERSE) else STATED
        facts.append(Fact(first, relation, second))
        if kind != _ENTAILS:
            facts.append(Fact(second, relation, first))
    if not facts:
        raise BadInputError(
            "there are no facts here. One looks like: acqui-hire, entails, buy", path
        )
    return tuple(dict.fromkeys(facts))


def _is_header(row: list[str]) -> bool:
    return any(name in row for name in _COLUMNS[1])


def _column_order(names: list[str], path: Source, line: int) -> list[int]:
    """Where the text's term, the relation and the hypothesis's term stand.

    A side whose column has no known name takes the first that is left.
    """
    named = [next((names.index(n) for n in known if n in names), None) for known in _COLUMNS]
    left = [column for column in range(len(names)) if column not in named]
    if None in named and len(left) != named.count(None):
        raise BadInputError("name this table's columns text, relation and hypothesis.", path, line)
    return [left.pop(0) if column is None else column for column in named]


class Alias(NamedTuple):
    """Words of the text that one of the user's facts lets stand for a span of the claim."""

    words: str
    span: Span


def _key(term: str) -> str:
    """Texts split a term at different places, so neither spaces nor hyphens count."""
    return "".join(_WORD.findall(_ARTICLE.sub("", term)))


class Facts:
    """Facts by their terms. Finding a text's terms takes no longer for many facts than for few."""

    def __init__(self, facts: Iterable[Fact], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._by_hypothesis: dict[str, list[Fact]] = {}
        self._terms: set[str] = set()
        for fact in facts:
            for form in self._forms(fact.hypothesis):
                self._by_hypothesis.setdefault(form, []).append(fact)
            self._terms.update(self._forms(fact.text), self._forms(fact.hypothesis))
        self._beginnings = {term[:end] for term in self._terms for end in range(1, len(term) + 1)}

    def _forms(self, term: str) -> set[str]:
        """A fact may be written in any inflection too."""
        forms, last = {_key(term)}, term.rpartition(" ")[2]
        if last.endswith(("s", "ed", "ing")):
            forms.update(_key(term.removesuffix(last) + base) for base in self._bases(last))
        return forms

    def _bases(self, word: str) -> set[str]:
        known = {self._lexicon.base_form(word, pos) for pos in "nv"} - {None}
        # The user's own jargon is in no lexicon.
        guessed = {re.sub(ending, "", word) for ending in ("s$", "e[sd]$", "(?<=e)d$", "ing$")}
        return {word, *(filter(None, known) if known else guessed)}

    def _find(self, text: str) -> dict[str, list[Span]]:
        """Where each term stands, in any inflection."""
        found: dict[str, list[Span]] = {}
        words = list(_WORD.finditer(text)) if self._terms else []
        forms = [self._bases(word[0].lower()) for word in words]
        for first, opening in enumerate(words):
            spelled = {""}
            for last in range(first, min(first + _LONGEST_TERM, len(words))):
                spelled = {so_far + form for so_far in spelled for form in forms[last]}
                spelled &= self._beginnings
                for term in spelled & self._terms:
                    found.setdefault(term, []).append((opening.start(), words[last].end()))
        return found

    def terms_behind(self, claim: str) -> list[str]:
        """The terms that a text might have for those of this claim."""
        facts = (fact for term in self._find(claim) for fact in self._by_hypothesis.get(term, ()))
        return sorted({fact.text for fact in facts})

    def is_synonymy(self, fact: Fact) -> bool:
        return Fact(fact.hypothesis, STATED, fact.text) in self._by_hypothesis.get(
            _key(fact.text), ()
        )

    def between(self, text: str, claim: str) -> Iterator[tuple[Span, Fact, Span]]:
        """Each fact that fits, between its span of the text and its span of the claim."""
        claimed = self._find(claim)
        given = self._find(text) if claimed else {}
        for term, spans in sorted(claimed.items()):
            for fact in self._by_hypothesis.get(term, ()):
                for theirs in sorted(
                    {at for form in self._forms(fact.text) for at in given.get(form, ())}
                ):
                    yield from ((theirs, fact, ours) for ours in spans)

"""The evidence predicates that rules may name, and the functions that compute them."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from rte_mln.features.evidence.aligned_pair import AlignedPair, Mention
from rte_mln.features.lexicons.relatives import SUPPORTING
from rte_mln.features.semantics.clauses import OBJECT, SUBJECT
from rte_mln.features.semantics.factuality import HEDGES
from rte_mln.mln.language.syntax import Predicate

# The constants of each true atom. A real predicate's atoms end with their value.
Atoms: TypeAlias = Iterable[tuple[str | float | Mention, ...]]
PairExtractor: TypeAlias = Callable[[AlignedPair], Atoms]
# From pairs, and whether costly results may be kept on disk, to each pair's atoms by predicate.
Extractor: TypeAlias = Callable[[Sequence[AlignedPair], bool], Iterable[Mapping[str, Atoms]]]
# A resource that each model names for itself.
ENCODER = "encoder"
# The base encoder, whose states the detector reads.
DETECTOR = "detector"


@dataclass(frozen=True)
class EvidencePredicate:
    declaration: Predicate
    # Predicates may share one, which then runs once.
    extractor: Extractor
    meaning: str
    resources: tuple[str, ...] = ()


@dataclass(frozen=True)
class _PairByPair:
    name: str
    extract: PairExtractor

    def __call__(self, pairs: Sequence[AlignedPair], remember: bool) -> list[dict[str, Atoms]]:
        return [{self.name: self.extract(pair)} for pair in pairs]


BUILT_IN: dict[str, EvidencePredicate] = {}


def register(
    name: str,
    types: tuple[str, ...],
    extractor: Extractor,
    meaning: str,
    *,
    real: bool = False,
    resources: tuple[str, ...] = (),
) -> None:
    declaration = Predicate(name, types, closed=True, real=real)
    BUILT_IN[name] = EvidencePredicate(declaration, extractor, " ".join(meaning.split()), resources)


def evidence(
    name: str, *types: str, real: bool = False, resources: tuple[str, ...] = ()
) -> Callable[[PairExtractor], PairExtractor]:
    """Register a function of one pair as a predicate. Its docstring is the meaning."""

    def decorate(extract: PairExtractor) -> PairExtractor:
        meaning = inspect.getdoc(extract) or ""
        register(name, types, _PairByPair(name, extract), meaning, real=real, resources=resources)
        return extract

    return decorate


# Every constant that the evidence gives each of these types, so that a misspelt one is caught.
VALUES = {
    "kind": (
        "name",
        "noun",
        "verb",
        "modifier",
        "quantifier",
        "linking verb",
        "first name or title",
    ),
    "relation": SUPPORTING[1:],
    "slot": (SUBJECT, OBJECT, "adjunct"),
    "hedge": HEDGES,
    "figure": ("number", "date"),
    "method": ("amount", "arithmetic", "time", "duration", "upward", "downward", "nonmonotone"),
    "flag": ("0", "1"),
}

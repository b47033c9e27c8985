"""What a model knows of words, apart from any pair. Each part opens on first use."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from entgraph.graph.pooling import PooledGraph
from rte_common.io.once import once
from rte_mln.features.lexicons.facts import Fact, Facts
from rte_mln.features.lexicons.graph import open_graph
from rte_mln.features.lexicons.lexicon import Lexicon
from rte_mln.features.lexicons.predicate_scorer import LexicalScorer
from rte_mln.features.lexicons.relatives import Relatives


@once
def _shipped_graph() -> PooledGraph:
    return PooledGraph(open_graph())


# These remember what they have looked up, so models that differ only in their facts share them.
_relatives, _scorer = lru_cache(2)(Relatives), lru_cache(2)(LexicalScorer)


@dataclass(frozen=True)
class Knowledge:
    lexicon: Lexicon
    directional_rules: frozenset[tuple[str, str]] = frozenset()
    stated_facts: tuple[Fact, ...] = ()
    # None is the shipped graph.
    graph_path: Path | None = None
    # None where the rules need no encoder.
    encoder: str | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy opens its own files."""
        return Knowledge, tuple(getattr(self, field.name) for field in fields(self))

    @cached_property
    def relatives(self) -> Relatives:
        return _relatives(self.lexicon)

    @cached_property
    def facts(self) -> Facts:
        return Facts(self.stated_facts, self.lexicon)

    @cached_property
    def graph(self) -> PooledGraph:
        if self.graph_path is None:
            return _shipped_graph()
        return PooledGraph(open_graph(self.graph_path))

    @cached_property
    def scorer(self) -> LexicalScorer:
        return _scorer(self.lexicon, self.graph)

    def with_facts(self, stated: Sequence[Fact]) -> "Knowledge":
        """More facts, and the same open graph."""
        extended = replace(self, stated_facts=(*self.stated_facts, *stated))
        if "graph" in vars(self):
            vars(extended)["graph"] = self.graph
        return extended

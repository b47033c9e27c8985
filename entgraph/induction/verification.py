"""Have an NLI model read a graph's likeliest edges, and add its verdicts as measures."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from entgraph.graph.lookup import Graph
from entgraph.graph.matrices import Matrices
from entgraph.graph.pooling import PooledGraph, Verdict
from entgraph.graph.slots import slot_of
from entgraph.graph.storage import ANY, CONTRADICTS, VERIFIED, GraphFile, write_graph
from entgraph.induction.candidates import (
    ACCEPTED,
    Candidate,
    Suggester,
    first_candidates,
    shortcuts,
    stored_verdicts,
)
from entgraph.induction.sentences import edge_sentences
from entgraph.predicates import THING
from rte_common.errors import Source
from rte_common.io.batching import batches
from rte_common.io.files import check_output
from rte_common.io.progress import progress
from rte_common.io.workers import executor, in_order

# From pairs of sentences to the probabilities of entailment and of contradiction.
Judge: TypeAlias = Callable[[Sequence[tuple[str, str]]], list[tuple[float, float]]]
_BATCH = 512
# The share of the budget that waits for shortcuts.
_FOR_SHORTCUTS = 0.25
# A stored 0 means that an edge was not read, so no verdict is rounded down to it.
_STEP = 1 / 128


class Journal:
    """Verdicts by their sentences, appended to a file as they come, so that a kill loses few."""

    def __init__(self, path: Path, judge_name: str) -> None:
        self._path, self._judge = path, judge_name
        self.verdicts: dict[tuple[str, str], Verdict] = {}
        for line in path.read_text("utf-8").splitlines() if path.exists() else []:
            # A kill may have cut the last line short.
            with suppress(ValueError, TypeError):
                judge, premise, hypothesis, *chances = json.loads(line)
                if judge == judge_name:
                    self.verdicts[premise, hypothesis] = Verdict(*chances)

    def add(
        self, sentences: Sequence[tuple[str, str]], verdicts: Iterable[tuple[float, float]]
    ) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            file.write("\n")
            for pair, chances in zip(sentences, verdicts, strict=True):
                self.verdicts[pair] = verdict = Verdict(*(round(chance, 4) for chance in chances))
                print(json.dumps([self._judge, *pair, *verdict]), file=file)


def types_for(graph: Graph, candidate: Candidate) -> tuple[str, str]:
    """The premise's commonest types, among those that the hypothesis has too if there are any."""
    file = graph.file
    shared = [row for row, _ in graph.typed_pairs(*candidate).values()]
    rows = shared or file.rows_of.get(candidate.premise)
    if not rows:
        return "person", THING
    return file.nodes[max(rows, key=lambda row: file.counts[row])][1:]


def verify_graph(
    graph: Graph,
    output: Source,
    judge: Judge,
    judge_name: str,
    *,
    budget: int,
    predicates: int,
    suggester: Suggester | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> dict[str, Any]:
    """Read at most `budget` edges that have no verdict yet.

    `judge` must be picklable, and `judge_name` hold its version.
    """
    check_output(output, [graph.file.path])
    journal_path = Path(f"{output}.verdicts")
    journal = Journal(journal_path, judge_name)
    resumed, verdicts = len(journal.verdicts), stored_verdicts(PooledGraph(graph))
    earlier = len(verdicts)
    with executor(jobs, scheduler) as (pool, width):

        def read(candidates: list[Candidate], title: str) -> None:
            said = {
                one: edge_sentences(*one, types_for(graph, one), graph.wordnet)
                for one in candidates
            }
            new = [pair for pair in dict.fromkeys(said.values()) if pair not in journal.verdicts]
            parts = list(batches(new, lambda _: 1, _BATCH))
            with progress(None, title, total=len(new), unit=" edges") as bar:
                for part, chances in zip(parts, in_order(pool, width, judge, parts), strict=True):
                    journal.add(part, chances)
                    bar.update(len(part))
            verdicts.update((one, journal.verdicts[pair]) for one, pair in said.items())

        candidates = first_candidates(graph, suggester, predicates)

        def unread() -> list[Candidate]:
            return [one for one in candidates if one not in verdicts]

        read(unread()[: budget - int(budget * _FOR_SHORTCUTS)], "Verifying")
        chained = shortcuts(verdicts)[: earlier + budget - len(verdicts)]
        read(chained, "Verifying shortcuts")
        read(unread()[: earlier + budget - len(verdicts)], "Verifying")
    summary = {
        "edges_read": len(verdicts) - earlier,
        "edges_with_verdicts": len(verdicts),
        "resumed": resumed,
        "shortcuts": len(chained),
        "candidates_cut_by_budget": len(unread()),
        "premises": len({one.premise for one in verdicts}),
        VERIFIED: sum(one.entails >= ACCEPTED for one in verdicts.values()),
        CONTRADICTS: sum(one.contradicts >= ACCEPTED for one in verdicts.values()),
    }
    header = graph.file.header | {"verification": {"encoder": judge_name, **summary}}
    write_graph(output, [_with_verdicts(graph.file, verdicts)], header)
    journal_path.unlink(missing_ok=True)
    return summary


def _with_verdicts(file: GraphFile, verdicts: Mapping[Candidate, Verdict]) -> Matrices:
    """They go in pooled rows, which are added for the predicates that lack one."""
    rows = dict(file.pooled_rows)
    new = sorted({name for candidate in verdicts for name in candidate[:2]} - rows.keys())
    rows |= {name: row for row, name in enumerate(new, len(file.nodes))}
    added: dict[str, Sequence[Any]] = {
        "predicate": new,
        "type1": [ANY] * len(new),
        "type2": [ANY] * len(new),
        "count": [0] * len(new),
    }
    chances = np.maximum(np.round(np.reshape(list(verdicts.values()), (-1, 2)) / _STEP), 1) * _STEP
    return (
        file.matrices()
        .with_nodes(added)
        .with_scores(
            np.array([rows[one.premise] for one in verdicts], np.int64),
            np.array([slot_of(rows[one.hypothesis], one.swapped) for one in verdicts], np.int64),
            {VERIFIED: chances[:, 0], CONTRADICTS: chances[:, 1]},
        )
    )

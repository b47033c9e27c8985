"""Import and export graphs: entGraph's files, TSV, and GraphML through NetworkX."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, TypeAlias
from xml.etree.ElementTree import ParseError

import networkx as nx
import numpy as np
import pyarrow as pa

from entgraph.graph.entgraph_format import Spellings, read_sim_file, write_sim_files
from entgraph.graph.matrices import Matrices
from entgraph.graph.slots import slot_of
from entgraph.graph.storage import Edge, GraphFile, Node, write_graph
from entgraph.predicates import THING, plain_name
from rte_common.errors import BadInputError, Source, reading
from rte_common.io.files import atomic_path, atomic_text, check_output, format_suffix, read_lines
from rte_common.io.tables import Record, as_text_cell, from_text_cell, parse_number, table_records

FORMATS = ("entgraph", "tsv", "graphml")
Entry: TypeAlias = tuple[Node, Edge | None]
_COLUMNS = ("premise", "type1", "type2", "hypothesis", "swapped")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}


def _format_of(path: Source, stated: str | None) -> str:
    by_suffix = {
        ".tsv": "tsv",
        ".csv": "tsv",
        ".graphml": "graphml",
        ".txt": "entgraph",
        "": "entgraph",
    }
    if (name := stated or by_suffix.get(format_suffix(path))) not in FORMATS:
        raise BadInputError(
            f"unknown format. Pass `format=` with one of {', '.join(FORMATS)}.", path
        )
    return str(name)


def export_graph(graph: GraphFile, output: Source, format: str | None = None) -> dict[str, Any]:
    """entGraph's format is a folder, with a file for each pair of types."""
    format = _format_of(output, format)
    if format == "entgraph":
        write_sim_files(graph, Path(output))
    else:
        check_output(output, [graph.path])
        (_write_table if format == "tsv" else _write_graphml)(graph, output)
    return {"format": format, "predicates": len(graph.nodes), "output": str(output)}


def _write_table(graph: GraphFile, output: Source) -> None:
    with atomic_text(output) as file:
        dialect = "excel" if format_suffix(output) == ".csv" else "excel-tab"
        table = csv.writer(file, dialect, lineterminator="\n")
        table.writerow([*_COLUMNS, *graph.measures])
        for row, node in enumerate(graph.nodes):
            premise = list(map(as_text_cell, node))
            rows = [
                [*premise, as_text_cell(other.predicate), str(swapped).lower()]
                + [f"{score:.9g}" for score in scores.values()]
                for other, swapped, scores in graph.edges(row)
            ]
            # A predicate with no edge still counts in the mean over graphs, so it keeps a row.
            table.writerows(rows or [premise + [""] * (2 + len(graph.measures))])


def to_networkx(graph: GraphFile) -> Any:
    """A multigraph, since two predicates can be linked with their arguments in either order."""
    network = nx.MultiDiGraph()
    names = {node: f"{node.predicate} ({node.type1}, {node.type2})" for node in graph.nodes}
    network.add_nodes_from((name, node._asdict()) for node, name in names.items())
    # An edge's key becomes its id in GraphML, where ids must differ.
    keys = count()
    for row, node in enumerate(graph.nodes):
        for other, swapped, scores in graph.edges(row):
            network.add_edge(names[node], names[other], next(keys), swapped=swapped, **scores)
    return network


def _write_graphml(graph: GraphFile, output: Source) -> None:
    with atomic_path(output) as scratch:
        nx.write_graphml(to_networkx(graph), scratch)


def import_graph(
    paths: Sequence[Source], output: Source, format: str | None = None, encoding: str = "utf-8"
) -> dict[str, Any]:
    """Read files, or folders of entGraph's files, into one graph."""
    files = [
        file
        for path in map(Path, paths)
        for file in (sorted(path.glob("*sim.txt")) if path.is_dir() else [path])
    ]
    check_output(output, files)
    spellings = Spellings()
    readers: dict[str, Callable[[Source, str], Iterator[Entry]]] = {
        "entgraph": partial(read_sim_file, spellings=spellings),
        "tsv": _read_table,
        "graphml": _read_graphml,
    }
    entries = (
        entry for file in files for entry in readers[_format_of(file, format)](file, encoding)
    )
    edges, measures = _merge(entries)
    if not measures:
        raise BadInputError("there are no scored edges to import.", paths[0])
    rows = {node: row for row, node in enumerate(sorted(edges))}
    summary = {"predicates": len(rows), "edges": sum(map(len, edges.values()))}
    flat = [edge for node in rows for edge in edges[node].items()]
    names = dict(zip(Node._fields, zip(*rows, strict=True), strict=True))
    graph = Matrices(
        pa.table({**names, "count": [0] * len(rows)}),
        np.cumsum([0, *(len(edges[node]) for node in rows)]),
        np.array([slot_of(rows[other], swapped) for (other, swapped), _ in flat]),
        {m: np.array([scores.get(m, 0) for _, scores in flat], np.float32) for m in measures},
    )
    header = {"settings": {}, "summary": summary, "spellings": spellings.unusual()}
    write_graph(output, [graph], header)
    return {**summary, "measures": measures}


def _merge(
    entries: Iterable[Entry],
) -> tuple[dict[Node, dict[tuple[Node, bool], dict[str, float]]], list[str]]:
    """Where two spellings name one edge, the higher score stands. Self-edges say nothing."""
    edges: dict[Node, dict[tuple[Node, bool], dict[str, float]]] = {}
    measures: dict[str, None] = {}
    for premise, edge in entries:
        neighbours = edges.setdefault(premise, {})
        if edge and edge[:2] != (premise, False):
            edges.setdefault(edge.hypothesis, {})
            scores = neighbours.setdefault((edge.hypothesis, edge.swapped), {})
            for measure, score in edge.scores.items():
                measures[measure] = None
                scores[measure] = max(score, scores.get(measure, score))
    return edges, list(measures)


def _read_table(path: Source, encoding: str) -> Iterator[Entry]:
    for record in table_records(read_lines(path, encoding), path, [("premise", "hypothesis")]):
        premise, type1, type2, hypothesis, swapped = (
            plain_name(from_text_cell(record.text(column))) for column in _COLUMNS
        )
        if swapped not in _TRUTH or not premise:
            raise record.error("a row needs a premise, and swapped must be true or false.")
        if not hypothesis and any(_scores(record).values()):
            raise record.error("this row has scores, and no hypothesis.")
        types = [type1 or THING, type2 or THING]
        other = Node(hypothesis, *types[:: -1 if _TRUTH[swapped] else 1])
        yield (
            Node(premise, *types),
            Edge(other, _TRUTH[swapped], _scores(record)) if hypothesis else None,
        )


def _scores(record: Record) -> dict[str, float]:
    try:
        measures = (name for name in record.fields if name and name not in _COLUMNS)
        return {name: parse_number(record.text(name) or "0") for name in measures}
    except ValueError as error:
        raise record.error(
            f"every other column is a measure, and holds numbers ({error})."
        ) from error


def _read_graphml(path: Source, encoding: str) -> Iterator[Entry]:
    """The file declares its own encoding."""
    try:
        with reading(path):
            network = nx.read_graphml(path)
    except (ParseError, nx.NetworkXError, ValueError, KeyError) as error:
        raise BadInputError(f"this GraphML is broken: {error}.", path) from error
    nodes = {}
    for name, stated in network.nodes(data=True):
        fields = network.graph.get("node_default", {}) | stated
        predicate = plain_name(str(fields.get("predicate", name)))
        nodes[name] = Node(predicate, fields.get("type1", THING), fields.get("type2", THING))
    yield from ((node, None) for node in nodes.values())
    for premise, hypothesis, stated in network.to_directed().edges(data=True):
        fields = network.graph.get("edge_default", {}) | stated
        scores = {
            name: float(value)
            for name, value in fields.items()
            if type(value) in (int, float) and name != "id"
        }
        yield nodes[premise], Edge(nodes[hypothesis], bool(fields.get("swapped")), scores)

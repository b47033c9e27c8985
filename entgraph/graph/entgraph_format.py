"""entGraph's `_sim.txt` and `_gsim.txt` files, and its spelling of predicates."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from entgraph.graph.storage import Edge, GraphFile, Node
from entgraph.predicates import NEGATION, PREPOSITIONS
from rte_common.errors import BadInputError, Source
from rte_common.io.files import atomic_text, read_lines
from rte_common.io.tables import parse_number

_NEGATED = "NEG__"
_HEADINGS = {"binc_pmi": "BInc"}
_SLOTS = re.compile(r"\(([^,]+)\.([12]),([^,]+)\.2\)")
_NODE = re.compile(r"(.+)#([^#]+?)(_[12])?#([^#]+?)(_[12])?")
_COUNT_LINE = re.compile(r"(max )?num (max )?neighbors:|types:|.*num preds:")


def read_predicate(spelling: str) -> str:
    """Turn `(arrive.1,arrive.in.2)` into "arrive in". What has no such form is kept as it is."""
    slots = _SLOTS.fullmatch(spelling.removeprefix(_NEGATED))
    if not slots or not f"{slots[3]}.".startswith(f"{slots[1]}."):
        return unquote(spelling)
    words = [unquote(word) for word in slots[3].split(".")]
    is_nominal = slots[1] == slots[3] and len(words) > 1 and words[-1] in PREPOSITIONS
    copula = ["be"] if slots[2] == "2" or is_nominal else []
    return " ".join([NEGATION] * spelling.startswith(_NEGATED) + copula + words)


def _escape(word: str) -> str:
    return quote(word, safe="'").replace(".", "%2E")


def spell_predicate(predicate: str) -> str:
    if predicate.endswith(")") and "(" in predicate and not re.search(r"[\s%#]", predicate):
        return predicate
    words = [_escape(word) for word in predicate.removeprefix(f"{NEGATION} ").split(" ")]
    negation = _NEGATED if predicate.startswith(f"{NEGATION} ") else ""
    return f"{negation}({words[0]}.1,{'.'.join(words)}.2)"


class Spellings:
    """entGraph's spelling of each imported predicate, where ours would differ."""

    def __init__(self) -> None:
        self._of_predicate: dict[str, str] = {}
        self._predicates: dict[str, str] = {}

    def read(self, spelling: str) -> str:
        """Of two spellings that read alike, the second keeps its own as its name."""
        if spelling not in self._predicates:
            predicate = read_predicate(spelling)
            if predicate in self._of_predicate:
                predicate = spelling
            self._predicates[spelling], self._of_predicate[predicate] = predicate, spelling
        return self._predicates[spelling]

    def unusual(self) -> dict[str, str]:
        return {p: own for p, own in self._of_predicate.items() if spell_predicate(p) != own}


def _read_node(spelling: str, spellings: Spellings) -> tuple[Node, bool]:
    """The node, and whether its arguments are reversed against its graph's order."""
    match = _NODE.fullmatch(spelling)
    if not match:
        raise ValueError(spelling)
    node = Node(spellings.read(match[1]), unquote(match[2]), unquote(match[4]))
    return node, match[3] == "_2" if node.type1 == node.type2 else node.type1 > node.type2


def read_sim_file(
    path: Source, encoding: str, spellings: Spellings
) -> Iterator[tuple[Node, Edge | None]]:
    """Each premise alone, and then with an edge for each score that it has."""
    premise, measure = None, None
    for number, line in enumerate(map(str.strip, read_lines(path, encoding)), 1):
        try:
            if line.startswith("predicate:"):
                premise, measure = (
                    _read_node(line.removeprefix("predicate:").strip(), spellings),
                    None,
                )
                yield premise[0], None
            elif heading := re.fullmatch(r"([^#]+?)\s+sims?", line):
                slug = re.sub(r"\W+", "_", heading[1].lower().replace("'", ""))
                measure = {name.lower(): ours for ours, name in _HEADINGS.items()}.get(slug, slug)
            elif line and not _COUNT_LINE.match(line):
                spelling, score = line.rsplit(maxsplit=1)
                if premise is None or measure is None:
                    raise ValueError(line)
                hypothesis, is_reversed = _read_node(spelling, spellings)
                scores = {measure: parse_number(score)}
                yield premise[0], Edge(hypothesis, is_reversed != premise[1], scores)
        except ValueError as error:
            problem = "expected 'predicate: NODE', a heading such as 'BInc sims', or 'NODE SCORE'."
            raise BadInputError(problem, path, number) from error


def _spell_node(graph: GraphFile, node: Node, is_reversed: bool) -> str:
    types = [_escape(node.type1), _escape(node.type2)]
    if node.type1 == node.type2:
        types = [f"{types[0]}_{n}" for n in ((2, 1) if is_reversed else (1, 2))]
    imported = graph.header.get("spellings", {}).get(node.predicate)
    return "#".join([imported or spell_predicate(node.predicate), *types])


def write_sim_files(graph: GraphFile, folder: Path) -> None:
    """A file for each pair of types. With equal types, each premise stands in both orders."""
    blocks: dict[str, list[tuple[int, bool]]] = defaultdict(list)
    for row, node in enumerate(graph.nodes):
        name = "#".join(sorted(map(_escape, node[1:])))
        blocks[name] += [(row, False), (row, True)] if node.type1 == node.type2 else [(row, False)]
    if others := {one.name for one in folder.glob("*sim.txt")} - {f"{n}_sim.txt" for n in blocks}:
        raise BadInputError(f"{min(others)} here is another graph's. Use a new folder.", folder)
    folder.mkdir(exist_ok=True)
    for name, premises in blocks.items():
        with atomic_text(folder / f"{name}_sim.txt") as file:
            file.write(f"types: {name}, num preds: {len(premises)}\n")
            for row, is_reversed in premises:
                file.writelines(_block(graph, row, is_reversed))


def _block(graph: GraphFile, row: int, is_reversed: bool) -> Iterator[str]:
    edges = [
        (_spell_node(graph, edge.hypothesis, edge.swapped != is_reversed), edge.scores)
        for edge in graph.edges(row)
    ]
    premise = _spell_node(graph, graph.nodes[row], is_reversed)
    yield f"predicate: {premise}\nnum neighbors: {len(edges)}\n"
    for measure in graph.measures:
        yield f"\n{_HEADINGS.get(measure, measure)} sims\n"
        for spelling, scores in sorted(edges, key=lambda edge: -edge[1][measure]):
            yield f"{spelling} {scores[measure]:.9g}\n"
    yield "\n\n"

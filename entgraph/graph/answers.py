"""What `graph query` and `graph predicates` report."""

from typing import Any

from entgraph.graph.lookup import Graph, Question, Types, overlaps
from entgraph.graph.storage import CONTRADICTS, VERIFIED, Mention
from rte_common.errors import BadInputError

# A verified graph has a verdict on every edge that was read, and lists those above this.
_LIKELIER_THAN_NOT = 0.5


def _spell(predicate: str, swapped: bool) -> str:
    return f"Y {predicate} X" if swapped else f"X {predicate} Y"


def entailments(
    graph: Graph, words: str, measure: str | None, types: Types | None, top: int
) -> dict[str, Any]:
    """The best `top` of what a predicate entails, what entails it, and what it rules out.

    Each row has the scores that a query of that pair gives.
    """
    measure = graph.check_measure(measure)
    if measure == CONTRADICTS:
        raise BadInputError(
            f"{measure} ranks no entailments. Every listing shows what it rules out."
        )
    predicate, turned = graph.require(words)
    own_types = types[::-1] if types and turned else types
    file, rows = graph.file, graph.file.rows_of[predicate]
    if types and own_types not in {file.nodes[row][1:] for row in rows}:
        how = "only with other types" if rows else "with no types"
        raise BadInputError(f"the graph has {predicate!r} {how}. Leave `types=` out.")

    def listed(key: str, ranking: str, *, incoming: bool = False) -> list[dict[str, Any]]:
        found: list[dict[str, Any]] = []
        for other, swapped in graph.neighbours(predicate, ranking, incoming=incoming):
            question = Question(predicate, other, swapped, own_types)
            if incoming:
                question = Question(
                    other,
                    predicate,
                    swapped,
                    own_types[::-1] if own_types and swapped else own_types,
                )
            found.append({key: _spell(other, swapped != turned), "scores": graph.scores(question)})
        least = _LIKELIER_THAN_NOT if ranking in (VERIFIED, CONTRADICTS) else 0
        kept = (row for row in found if row["scores"][ranking] > least)
        return sorted(kept, key=lambda row: -row["scores"][ranking])[:top]

    usual = file.nodes[max(rows, key=lambda row: file.counts[row])][1:] if rows else ()
    return {
        "premise": _spell(predicate, turned),
        "types": types or usual[:: -1 if turned else 1],
        "measure": measure,
        "entails": listed("hypothesis", measure),
        "entailed_by": listed("premise", measure, incoming=True),
        "rules_out": listed("hypothesis", CONTRADICTS) if CONTRADICTS in graph.measures else [],
    }


def vocabulary(graph: Graph, search: str, top: int) -> dict[str, Any]:
    """The predicates that hold these words, in any inflection: whole words first, then by use."""
    file = graph.file
    forms = [{word, graph.wordnet.base_form(word, "v") or word} for word in search.lower().split()]
    found = [
        name for name in file.rows_of if all(any(form in name for form in word) for word in forms)
    ]
    mentions = {name: int(file.counts[file.rows_of[name]].sum()) for name in found}
    whole = {name for name in found if all(word & set(name.split()) for word in forms)}
    shown = sorted(found, key=lambda name: (name not in whole, -mentions[name]))[:top]

    def types_of(name: str) -> list[Types]:
        rows = sorted(file.rows_of[name], key=lambda row: -file.counts[row])
        return [file.nodes[row][1:] for row in rows]

    rows = [
        {"predicate": name, "mentions": mentions[name], "types": types_of(name)} for name in shown
    ]
    return {"matches": len(found), "predicates": rows}


def pair_answer(
    graph: Graph, premise: str, hypothesis: str, types: Types | None, top: int
) -> dict[str, Any]:
    """The pair's scores, and the `top` argument pairs behind them with their dates."""
    found = [(words, graph.find(words)) for words in (premise, hypothesis)]
    question = graph.question(premise, hypothesis, types)
    shared = sorted(
        graph.shared_pairs(question) if question else (), key=lambda pair: -len(pair.premise)
    )
    step = -1 if found[0][1] and found[0][1].swapped else 1
    spelled = [_spell(*reading) if reading else words for words, reading in found]
    return {
        "premise": spelled[0],
        "hypothesis": spelled[1],
        "unknown": [words for words, reading in found if reading is None],
        "scores": graph.scores(question),
        "argument_pairs": len(shared) if graph.file.has_mentions else None,
        "evidence": [
            {
                "arguments": ours[0][:2][::step],
                "premise_dates": _dates(ours),
                "hypothesis_dates": _dates(theirs),
                "overlap": any(overlaps(one, other) for one in ours for other in theirs),
            }
            for ours, theirs in shared[:top]
        ],
    }


def _dates(mentions: list[Mention]) -> list[str]:
    return sorted({str(m.start) if m.start == m.end else f"{m.start}/{m.end}" for m in mentions})

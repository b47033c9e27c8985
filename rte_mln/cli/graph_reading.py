"""The `graph` commands that query, score and draw a graph."""

import logging
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from rte_mln.cli import options
from rte_mln.cli.terminal import print_table, report

_log = logging.getLogger(__name__)
app = typer.Typer()
Premise = Annotated[str, Argument(help='Plain words: "lost to", or "X beat Y".')]
Measure = Annotated[str | None, Option(help="Rank by this. Default: the best that it has.")]
TypePair = Annotated[str | None, Option(help="The arguments' types: person,location.")]
Judge = Annotated[bool, Option(help="Add `judged`, for which the encoder reads each pair.")]
Top = Annotated[int, Option(min=1, help="How many to show.")]


def _type_pair(types: str | None) -> tuple[str, str] | None:
    if types is None:
        return None
    try:
        first, second = options.comma_list(types.lower())
    except ValueError as error:
        raise typer.BadParameter("--types is two types, such as person,location.") from error
    return first, second


@app.command()
def query(
    premise: Premise,
    hypothesis: Annotated[str | None, Argument(help='"play", or "Y lose to X".')] = None,
    graph: options.GraphPath = None,
    measure: Measure = None,
    types: TypePair = None,
    top: Top = 15,
    judge: Judge = False,
    as_json: options.Json = False,
) -> None:
    """List what a predicate entails, or score a pair and show the mentions behind it."""
    from entgraph.graph.answers import entailments, pair_answer
    from rte_mln.features.lexicons.graph import open_graph
    from rte_mln.features.lexicons.predicate_scorer import combined_answer

    opened = open_graph(graph)
    if judge and hypothesis is None:
        raise typer.BadParameter("--judge reads a pair. Give a hypothesis too.")
    if hypothesis is None:
        report(entailments(opened, premise, measure, _type_pair(types), top), as_json, _show_list)
        return
    opened.check_measure(measure)
    answer = pair_answer(opened, premise, hypothesis, _type_pair(types), top)
    answer |= combined_answer(opened, premise, hypothesis)
    if judge:
        from rte_mln.features.encoders.judged import judged_pair

        answer["judged"] = judged_pair(opened, premise, hypothesis, _type_pair(types))
        answer["scores"]["judged"] = answer["judged"]
    for words in answer["unknown"]:
        _log.warning("warning: %s", opened.unknown(words))
    report(answer, as_json, _show_pair)


def _show_list(answer: dict[str, Any]) -> None:
    types = f" ({', '.join(answer['types'])})" if answer["types"] else ""
    print(f"{answer['premise']}{types}")
    for key, side, measure in (
        ("entails", "hypothesis", answer["measure"]),
        ("entailed_by", "premise", answer["measure"]),
        ("rules_out", "hypothesis", "contradicts"),
    ):
        if answer[key]:
            print()
            rows = ((f"{row['scores'][measure]:.3f}", row[side]) for row in answer[key])
            print_table([measure, key.replace("_", " ")], rows)
    if not answer["entails"]:
        print(f"\nBy {answer['measure']}, it entails nothing that this graph knows.")


def _show_pair(answer: dict[str, Any]) -> None:
    scores = answer["scores"] | {"combined": answer["combined"]}
    rows = ((name, f"{score:.3f}") for name, score in scores.items())
    print_table(["measure", "score"], rows, f"{answer['premise']} => {answer['hypothesis']}")
    for words, lenders in answer["borrowed"].items():
        print(f"\nThe graph lacks {words!r}, so combined borrows from: {', '.join(lenders)}.")
    if answer["argument_pairs"] is None:
        print("\nThis graph keeps scores alone. One that you build also shows the mentions.")
    elif answer["evidence"]:
        mentions = (
            (
                *row["arguments"],
                *(_dates(row[f"{side}_dates"]) for side in ("premise", "hypothesis")),
                "yes" if row["overlap"] else "no",
            )
            for row in answer["evidence"]
        )
        title = f"{len(answer['evidence'])} of {answer['argument_pairs']} shared argument pairs"
        print_table(["X", "Y", "premise", "hypothesis", "overlap"], mentions, title)


def _dates(dates: list[str], shown: int = 3) -> str:
    return ", ".join(dates[:shown]) + (f" and {len(dates) - shown} more" if dates[shown:] else "")


@app.command()
def predicates(
    search: Annotated[str, Argument(help="Words that the predicate holds.")] = "",
    graph: options.GraphPath = None,
    top: Top = 30,
    as_json: options.Json = False,
) -> None:
    """List or search a graph's predicates, the commonest first."""
    from entgraph.graph.answers import vocabulary
    from rte_mln.features.lexicons.graph import open_graph

    report(vocabulary(open_graph(graph), search, top), as_json, _show_vocabulary)


def _show_vocabulary(answer: dict[str, Any]) -> None:
    rows = [
        (row["predicate"], row["mentions"], "  ".join(map(",".join, row["types"][:3])))
        for row in answer["predicates"]
    ]
    title = f"{len(rows)} of {answer['matches']:,} predicates"
    print_table(["predicate", "mentions", "commonest types"], rows, title)


@app.command()
def evaluate(
    data: Annotated[str, Argument(help="A benchmark's file, or its name: ant-dev, sports.")],
    graph: options.GraphPath = None,
    format: Annotated[Literal["ant", "levy-holt", "sports"] | None, Option()] = None,
    plot: Annotated[Path | None, Option(help="Draw precision-recall curves to this file.")] = None,
    judge: Judge = False,
    encoding: options.Encoding = "utf-8",
    as_json: options.Json = False,
) -> None:
    """Score each measure of a graph on ANT, Levy/Holt or the Sports format."""
    import numpy as np

    from entgraph.evaluation import plots, scoring
    from entgraph.graph.pooling import PooledGraph
    from rte_mln.evaluation.metrics import signature
    from rte_mln.features.lexicons.graph import benchmark, open_graph
    from rte_mln.features.lexicons.lexicon import load_lexicon
    from rte_mln.features.lexicons.predicate_scorer import LexicalScorer

    figure = plot and plots.new_figure(plot)
    pairs, opened = benchmark(data, format, encoding), open_graph(graph)
    asked = scoring.questions(opened, pairs, load_lexicon())
    scores = scoring.graph_scores(opened, asked)
    scorer = LexicalScorer(load_lexicon(), PooledGraph(opened))
    scores["combined"] = np.array([scorer.probability(*one.predicates) for one in pairs.examples])
    if judge:
        from rte_mln.features.encoders.judged import Case, judged_features, probability

        found = judged_features(scorer, list(map(Case.of, pairs.examples)), remember=True)
        scores["judged"] = np.array(list(map(probability, found)))
    result = {
        "results": scoring.results(pairs, scores),
        **scoring.time_analysis(opened, pairs, asked),
        "signature": signature(
            data=Path(data).name, graph=opened.file.path.name, **opened.file.header["settings"]
        ),
    }
    if plot:
        plots.draw_curves(figure, pairs, scores)
        plots.save(figure, plot)
    report(result, as_json, _show_evaluation)


def _show_evaluation(result: dict[str, Any]) -> None:
    figures = ["average_precision", "recall_capped_area", "area_above_half_precision", "coverage"]
    for subset in dict.fromkeys(row["subset"] for row in result["results"]):
        rows = [row for row in result["results"] if row["subset"] == subset]
        table = [
            [
                row["measure"],
                *(f"{row[key]:.3f}" if key in row else "" for key in [*figures, "p_against_twin"]),
            ]
            for row in rows
        ]
        table.append(
            ["chance", *(f"{rows[0][key]:.3f}" for key in ("chance", "recall_capped_chance"))]
        )
        areas = [
            "average precision",
            f"area, recall < {rows[0]['recall_cap']}",
            "area, precision >= 0.5",
        ]
        print_table(
            ["", *areas, "coverage", "p against twin"],
            table,
            f"{subset} ({rows[0]['pairs']} pairs)",
        )
    for key, names, title in (
        ("separation", ["entails"], "The effect of time (the paper's Table 2)"),
        (
            "most_separated",
            ["premise", "hypothesis", "entails"],
            "The pairs that time separates most",
        ),
    ):
        table = [
            [
                *(row[name] for name in names),
                row["argument_pairs"],
                f"{row['percent_scaled']:.1f}",
                f"{row['percent_overlap']:.1f}",
            ]
            for row in result[key]
        ]
        if table:
            print_table([*names, "argument pairs", "% scaled", "% overlap"], table, title)
    print(f"\n{result['signature']}")


@app.command()
def plot(
    premise: Premise,
    output: options.Output,
    graph: options.GraphPath = None,
    measure: Measure = None,
    types: TypePair = None,
    top: Top = 12,
    as_json: options.Json = False,
) -> None:
    """Draw what a predicate entails, as a .png, .svg or .pdf file."""
    from entgraph.evaluation import plots
    from entgraph.graph.answers import entailments
    from rte_mln.features.lexicons.graph import open_graph

    figure = plots.new_figure(output)
    answer = entailments(open_graph(graph), premise, measure, _type_pair(types), top)
    plots.draw_neighbourhood(figure, answer)
    plots.save(figure, output)
    report({"neighbours": len(answer["entails"]), "output": str(output)}, as_json)

"""The `graph` commands that make and convert files."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from rte_common.io.files import atomic_text, check_output
from rte_mln.cli import options
from rte_mln.cli.terminal import report

app = typer.Typer()
DateOrder = Annotated[Literal["dmy", "mdy"] | None, Option(help="How to read 03/04/2021.")]
Relations = Annotated[Path, Argument(help="A store from `graph extract`.")]
GraphFormat = Annotated[
    Literal["entgraph", "tsv", "graphml"] | None, Option(help="If the extension does not say.")
]


@app.command()
def extract(
    corpus: Annotated[list[Path], Argument(help="Files or folders of dated articles.")],
    output: Annotated[Path, Option("--output", "-o", help="The store to make or add to.")],
    jobs: Annotated[int | None, Option(min=1, help="Processes. Default: one a core.")] = None,
    scheduler: options.Scheduler = None,
    date_order: DateOrder = None,
    encoding: options.Encoding = "utf-8",
    as_json: options.Json = False,
) -> None:
    """Extract relations from dated articles. Run it again to resume, or to add articles."""
    from entgraph.extraction import run
    from rte_mln.features.lexicons.graph import extraction_tools

    summary = run.extract(
        corpus,
        output,
        extraction_tools,
        jobs=jobs,
        scheduler=scheduler,
        encoding=encoding,
        date_order=date_order,
    )
    report(summary, as_json)


@app.command()
def build(
    relations: Annotated[Path, Argument(help="A store, or a table of your own relations.")],
    output: options.Output,
    window: Annotated[str, Option(help="Days on each side of an interval, or dynamic.")] = "5",
    min_count: Annotated[int, Option(min=1, help="Drop rarer pairs and predicates.")] = 2,
    max_pair_predicates: Annotated[int, Option(min=1, help="Drop pairs with more.")] = 1000,
    max_neighbours: Annotated[int, Option(min=1, help="Edges kept for a predicate.")] = 500,
    durations: Annotated[Path | None, Option(help="A model for the dynamic window.")] = None,
    compact: Annotated[bool, Option("--compact", help="Keep scores alone, rounded.")] = False,
    smoothing: Annotated[bool, Option(help="Add the two smoothed measures.")] = True,
    date_order: DateOrder = None,
    encoding: options.Encoding = "utf-8",
    as_json: options.Json = False,
) -> None:
    """Learn an entailment graph from relations."""
    from entgraph.induction.build import build_graph
    from entgraph.induction.counts import DYNAMIC, Settings
    from rte_mln.features.lexicons.graph import duration_model

    if window != DYNAMIC and not window.isdecimal():
        raise typer.BadParameter("--window is a whole number of days, or dynamic.")
    if durations and window != DYNAMIC:
        raise typer.BadParameter("--durations needs --window dynamic.")
    days = window if window == DYNAMIC else int(window)
    settings = Settings(days, min_count, max_pair_predicates, max_neighbours, compact, smoothing)
    classify = duration_model(durations).classify if window == DYNAMIC else lambda _: None
    summary = build_graph(
        relations, output, settings, classify, encoding=encoding, date_order=date_order
    )
    report(summary, as_json)


@app.command()
def verify(
    graph: Annotated[Path, Argument(help="The graph whose edges to read.")],
    output: options.Output,
    encoder: Annotated[str | None, Option(help="An NLI model's name or folder.")] = None,
    budget: Annotated[int, Option(min=1, help="The most edges to read.")] = 50_000,
    predicates: Annotated[
        int, Option(min=1, help="How many of the commonest to start from.")
    ] = 3000,
    everyday: Annotated[bool, Option(help="Add everyday verbs that the graph lacks.")] = False,
    jobs: Annotated[int | None, Option(min=1, help="Processes. Default: one a core.")] = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Have an NLI model read the likeliest edges. Run it again to resume."""
    from functools import partial

    from joblib import cpu_count

    from entgraph.graph.pooling import PooledGraph
    from entgraph.induction.verification import verify_graph
    from rte_mln.features.encoders.backends import prepare_encoder, scorer_name
    from rte_mln.features.encoders.checkpoints import DEFAULT_ENCODER
    from rte_mln.features.encoders.scores import encoder_chances
    from rte_mln.features.lexicons.graph import open_graph
    from rte_mln.features.lexicons.lexicon import load_lexicon
    from rte_mln.features.lexicons.suggestions import LexiconSuggester

    name, opened = encoder or DEFAULT_ENCODER, open_graph(graph)
    prepare_encoder(name)
    summary = verify_graph(
        opened,
        output,
        partial(encoder_chances, name),
        scorer_name(name),
        budget=budget,
        predicates=predicates,
        suggester=LexiconSuggester(load_lexicon(), PooledGraph(opened), everyday),
        jobs=jobs or cpu_count(),
        scheduler=scheduler,
    )
    report(summary, as_json)


@app.command()
def durations(relations: Relations, output: options.Output, as_json: options.Json = False) -> None:
    """Learn how long eventualities last, from the durations that a corpus states."""
    from entgraph.extraction.store import duration_counts
    from entgraph.time.durations import DurationModel
    from rte_mln.features.lexicons.lexicon import load_lexicon

    counts = duration_counts(relations)
    DurationModel.learn(counts, load_lexicon()).save(output)
    report({"statements": sum(count for _, stated, count in counts if stated)}, as_json)


@app.command("import")
def import_files(
    files: Annotated[list[Path], Argument(help="_sim.txt files or their folder, TSV or GraphML.")],
    output: options.Output,
    format: GraphFormat = None,
    encoding: options.Encoding = "utf-8",
    as_json: options.Json = False,
) -> None:
    """Make a graph from entGraph's files, TSV or GraphML."""
    from entgraph.graph.exchange import import_graph

    report(import_graph(files, output, format, encoding), as_json)


@app.command()
def export(
    output: Annotated[Path, Option("--output", "-o", help="A .tsv or .graphml file, or a folder.")],
    source: Annotated[Path | None, Argument(help="The graph; the same as --graph.")] = None,
    graph: options.GraphPath = None,
    format: GraphFormat = None,
    as_json: options.Json = False,
) -> None:
    """Write a graph as TSV, GraphML, or a folder of entGraph's _sim.txt files."""
    from entgraph.graph.exchange import export_graph
    from entgraph.graph.storage import GraphFile
    from rte_mln.features.lexicons.graph import SHIPPED_GRAPH

    report(export_graph(GraphFile(source or graph or SHIPPED_GRAPH), output, format), as_json)


@app.command()
def antonyms(as_json: options.Json = False) -> None:
    """List WordNet's pairs of antonymous verbs, from which ANT's clusters start."""
    from rte_mln.features.lexicons.lexicon import load_lexicon

    pairs = load_lexicon().verb_antonyms()
    report({"antonyms": pairs}, as_json, lambda _: print(*map("\t".join, pairs), sep="\n"))


@app.command()
def generate(
    clusters: Annotated[Path, Argument(help="A JSON file of entailment clusters.")],
    output: options.Output,
    seed: Annotated[int, Option(help="Chooses the arguments.")] = 0,
    encoding: options.Encoding = "utf-8",
    as_json: options.Json = False,
) -> None:
    """Generate pairs with ANT's four labels from entailment clusters."""
    from collections import Counter

    from entgraph.evaluation import ant

    check_output(output, [clusters])
    examples = ant.generate(clusters, seed, encoding)
    with atomic_text(output) as file:
        for premise, hypothesis, kind in examples:
            print(", ".join(premise), ", ".join(hypothesis), kind, sep="\t", file=file)
    report({"pairs": len(examples), **Counter(example.kind for example in examples)}, as_json)

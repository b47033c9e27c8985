"""The commands that decide, learn and score entailment."""

import json
import logging
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import rte_mln
from mln_models import WITHOUT_ENCODER
from rte_common.io.files import check_output
from rte_common.io.rows import stop
from rte_mln.cli import entailment_views as views
from rte_mln.cli import options
from rte_mln.cli.flags import with_flags
from rte_mln.cli.groups import Additions, Reader, TrainedModel, with_groups
from rte_mln.cli.terminal import report
from rte_mln.errors import BadInputError, InputError

_log = logging.getLogger(__name__)
app = typer.Typer()


@app.command()
@with_groups
def query(
    text: Annotated[str, Argument(help="The text; with --text-file, the path of a document.")],
    hypothesis: str,
    chosen: TrainedModel,
    threshold: options.Threshold = 0.5,
    text_file: Annotated[bool, Option("--text-file", help="Read TEXT from that file.")] = False,
    html: options.Html = None,
    as_json: options.Json = False,
) -> None:
    """Decide one pair, and show the alignment and the reasons."""
    from rte_mln.documents.files import read_document

    check_output(html, [*chosen.files, text if text_file else None])
    pair = rte_mln.Pair(read_document(text, chosen.encoding) if text_file else text, hypothesis)
    if not text_file and text.endswith(".txt"):
        _log.warning("warning: TEXT is taken as the text itself. For a file, add --text-file.")
    model = chosen.load()
    prediction = model.predict(pair.text, pair.hypothesis, threshold=threshold)
    for warning in prediction.warnings:
        _log.warning("warning: %s", warning)
    if model.aligned_only and not prediction.aligned:
        _log.warning("%s learned from aligned pairs, and this one is not. Try backoff.", model.name)
    if html:
        prediction.save_html(html)
    report(prediction.to_dict(), as_json, views.show_prediction)


@app.command()
@with_groups
def train(
    data: Annotated[list[str], Argument(help="Files of labelled pairs, or sets: rte3-dev.")],
    additions: Additions,
    reader: Reader,
    output: options.MaybeOutput = None,
    model: Annotated[str, Option("--model", "-m", help="A model's name or a .mln file.")] = "full",
    cv: Annotated[int | None, Option(min=2, help="Also cross-validate in so many folds.")] = None,
    directional_rules: Annotated[
        Path | None, Option(help="Rows of premise, hypothesis and score, for SimD.")
    ] = None,
    evidence: options.Evidence = None,
    jobs: options.Jobs = 1,
    as_json: options.Json = False,
) -> None:
    """Learn a model's weights from labelled pairs."""
    from rte_mln.evaluation.scoring import cross_validate
    from rte_mln.model import training
    from rte_mln.pairs import with_gold_labels

    if not (output or cv):
        raise typer.BadParameter("give --output for the model, or --cv to score it only.")
    inputs = [*data, model, directional_rules, *additions.files]
    check_output(output, [*inputs, evidence])
    check_output(evidence, inputs)
    given = [pair for source in data for pair in reader.read(source)]
    name = "+".join(Path(source).name for source in data)
    pairs = with_gold_labels(given, name)
    choices = additions.keywords()
    choices.update(directional_rules=directional_rules, jobs=jobs)

    def learn(pairs: list["rte_mln.Pair"], evidence: Path | None = None) -> "rte_mln.Model":
        return training.train(pairs, model, evidence=evidence, **choices)

    scores = {"cross_validation": cross_validate(learn, pairs, cv, name).to_dict()} if cv else {}
    trained = learn(pairs, evidence=evidence)
    summary = {**trained.summary(), "unlabelled": len(given) - len(pairs)}
    if output:
        trained.save(output)
        summary["output"] = str(output)
    report(summary | scores, as_json, views.show_training)


def _with_warnings_logged(
    predictions: Iterable["rte_mln.Prediction"],
) -> Iterator["rte_mln.Prediction"]:
    """A table has no column for them. One that the next pair shares is given once."""
    last: tuple[str, ...] = ()
    for prediction in predictions:
        for warning in prediction.warnings if prediction.warnings != last else ():
            _log.warning("warning: pair %s: %s", prediction.id, warning)
        last = prediction.warnings
        yield prediction


@app.command()
@with_groups
def predict(
    data: options.Data,
    chosen: TrainedModel,
    reader: Reader,
    output: options.MaybeOutput = None,
    documents: Annotated[
        list[Path] | None, Option("--document", help="Check DATA's claims against this source.")
    ] = None,
    threshold: options.Threshold = 0.5,
    evidence: options.Evidence = None,
    cache: Annotated[bool, Option(help="Keep the parses on disk for the next run.")] = True,
    scheduler: options.Scheduler = None,
    jobs: options.Jobs = 1,
    as_json: options.Json = False,
) -> None:
    """Decide many pairs. Print a JSON object for each, or write .jsonl, .csv or .tsv."""
    from rte_common.io.progress import progress
    from rte_mln.pipeline.batches import BATCH_SIZE
    from rte_mln.reports.answer_files import check_format, write_answers

    document = documents[0] if documents else None
    if documents and len(documents) > 1:
        raise typer.BadParameter("give one --document. For several sources, use `rte-mln check`.")
    if output:
        check_format(output)
    check_output(output, [data, document, evidence, *chosen.files])
    check_output(evidence, [data, document, *chosen.files])
    is_stream = data == "-" and not (output or scheduler)
    failures = 0

    def answer_with_error(error: InputError) -> None:
        nonlocal failures
        failures += 1
        print(json.dumps({"error": with_flags(str(error)), "line": error.line}), flush=True)

    if document:
        pairs = reader.claims(data, document)
    else:
        pairs = reader.read(data, False, answer_with_error if is_stream else stop)
    pairs, rows = tee(pairs) if output else (pairs, iter(()))
    predictions = chosen.load().predict_many(
        pairs,
        threshold=threshold,
        batch_size=1 if is_stream else BATCH_SIZE,
        cache=cache and not is_stream,
        evidence=evidence,
        jobs=1 if is_stream else jobs,
        scheduler=scheduler,
    )
    if output:
        counted = progress(_with_warnings_logged(predictions), unit=" pairs")
        write_answers(output, zip(rows, counted, strict=True))
    else:
        for prediction in predictions:
            print(json.dumps(prediction.to_dict()), flush=is_stream)
    if failures:
        raise BadInputError(
            f"{failures} of the lines could not be answered. Each got an error object."
        )


@app.command()
@with_groups
def evaluate(
    data: options.Data,
    chosen: TrainedModel,
    reader: Reader,
    threshold: options.Threshold = 0.5,
    html: options.Html = None,
    jobs: options.Jobs = 1,
    as_json: options.Json = False,
) -> None:
    """Score a model on labelled pairs."""
    check_output(html, [data, *chosen.files])
    pairs = list(reader.read(data))
    name = Path(data).name
    result = rte_mln.evaluate(chosen.load(), pairs, threshold=threshold, name=name, jobs=jobs)
    if html:
        result.save_html(html)
    report(result.to_dict(), as_json, views.show_evaluation)


@app.command()
@with_groups
def compare(
    reader: Reader,
    models: Annotated[str, Option(help="Names, .mln files or trained models.")] = ",".join(
        WITHOUT_ENCODER
    ),
    datasets: Annotated[
        str, Option(help="rte1, rte2, rte3, ant, levy-holt, sports, or your own files.")
    ] = "rte1,rte2,rte3",
    cv: Annotated[int, Option(min=2, help="Folds in which to score your own files.")] = 5,
    predicates: options.Predicates = None,
    graph: options.GraphPath = None,
    encoder: options.Encoder = None,
    html: options.Html = None,
    jobs: options.Jobs = 1,
    as_json: options.Json = False,
) -> None:
    """Train on dev and score on test, or cross-validate, beside the SVM and the paper."""
    from rte_mln.features.evidence.user import load_predicates

    names, sets = options.comma_list(models), options.comma_list(datasets)
    check_output(html, [*names, *sets, graph])
    for path in predicates or ():
        load_predicates(path)
    result = rte_mln.compare(
        names, sets, folds=cv, read=reader.read, graph=graph, encoder=encoder, jobs=jobs
    )
    if html:
        result.save_html(html)
    report(result.to_dict(), as_json, views.show_comparison)


@app.command()
@with_groups
def rules(chosen: TrainedModel, as_json: options.Json = False) -> None:
    """List a model's formulas with their weights, and every evidence predicate."""
    report(chosen.load().rules(), as_json, views.show_rules)

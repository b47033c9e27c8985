"""The commands for a log of answers: audit it, and calibrate on its labels."""

import logging
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from rte_common.io.files import check_output
from rte_mln.cli import options
from rte_mln.cli.check import GATE_FAILED, BestModel
from rte_mln.cli.groups import Reader, with_groups
from rte_mln.cli.terminal import print_table, printable, report
from rte_mln.errors import BadInputError, progress

_log = logging.getLogger(__name__)
app = typer.Typer()
Field = Annotated[
    str | None, Option(help="Its name, if it is no usual one. Dots lead into objects.")
]
_WORSE_SHOWN, _WORST_SHOWN = 20, 5


@app.command()
@with_groups
def audit(
    log: Annotated[str, Argument(help="JSON Lines, JSON, CSV, TSV, .xlsx or Parquet; or -.")],
    chosen: BestModel,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Write each result to this .jsonl. Run it again to resume."),
    ] = None,
    html: options.Html = None,
    baseline: Annotated[Path | None, Option(help="An earlier output to compare with.")] = None,
    fail_under: Annotated[
        float | None, Option(min=0, max=1, help="Exit with 3 if a smaller share of answers passes.")
    ] = None,
    by: Annotated[str | None, Option(help="Also sum up for each value of this column.")] = None,
    answer_column: Field = None,
    sources_column: Field = None,
    question_column: Field = None,
    format: options.Format = None,
    threshold: options.CheckThreshold = None,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Check each answer of a log against its sources, and sum up."""
    from rte_mln.evaluation.audit import run
    from rte_mln.evaluation.audit.summary import Baseline, Summary
    from rte_mln.readers.logs import LogLayout
    from rte_mln.reports.audit_page import AuditPage

    run.check_audit_output(output, [log, baseline, *chosen.files])
    check_output(html, [log, baseline, output, *chosen.files])
    summary = Summary(Baseline(baseline) if baseline else None)
    layout = LogLayout(answer_column, sources_column, question_column)
    rows = run.read_log(log, layout, by, chosen.encoding, format)
    results = run.audit(chosen.load(), rows, output, threshold, jobs, scheduler)
    worst: list[tuple[float, str]] = []
    with ExitStack() as stack:
        page = stack.enter_context(AuditPage()) if html else None
        for result in progress(results, "Auditing", unit=" answers"):
            is_worse = summary.add(result)
            if run.ERROR in result:
                _log.warning("warning: %s:%s: %s", log, result["line"], result[run.ERROR])
            if result["outcome"] == "rejected":
                worst = sorted([*worst, (result["probability"], _weakest(result))])[:_WORST_SHOWN]
            if page:
                page.add(result, is_worse)
        found = summary.to_dict()
        if page and html:
            page.save(html, Path(log).name, found)
    if by and set(found.get("by", ())) == {""}:
        _log.warning("warning: no row has a value in the column %s.", by)
    report(found, as_json, _show_audit)
    if worst and not as_json:
        print(
            "\nThe worst answers", *(f"{chance:.2f}  {words}" for chance, words in worst), sep="\n"
        )
    if found["errors"] == found["answers"]:
        raise BadInputError("no row could be checked.", log)
    if fail_under is not None and _passing(found) < fail_under:
        _log.error(
            "%.1f%% of the answers pass, under %.1f%%.", 100 * _passing(found), 100 * fail_under
        )
        raise typer.Exit(GATE_FAILED)


def _weakest(result: dict[str, Any]) -> str:
    claim = min(result["claims"], key=lambda one: one["probability"])
    return f"line {result['line']}: {printable(claim['reading'])}"


def _passing(summary: dict[str, Any]) -> float:
    """A row that could not be checked does not pass, and a refusal counts neither way."""
    return float(summary["supported"] / max(summary["answers"] - summary["no_claim"], 1))


def _percent(share: float | None) -> str:
    return "none" if share is None else f"{share:.1%}"


def _show_audit(summary: dict[str, Any]) -> None:
    groups = {"all": summary} | {
        f"  {printable(name) or '(none)'}": own for name, own in summary.get("by", {}).items()
    }
    counts = ("answers", "supported", "rejected", "no_claim", "errors", "miscited")
    rows = (
        [
            name,
            *(own[count] for count in counts),
            _percent(own["rejected_rate"]),
            " to ".join(map(_percent, own["rejected_interval"] or ())),
            _percent(own["faithfulness"]),
        ]
        for name, own in groups.items()
    )
    headers = [count.replace("_", " ") for count in counts]
    print_table(["", *headers, "rejected rate", "95% interval", "faithfulness"], rows)
    if summary["faults"]:
        print_table(["fault", "claims"], summary["faults"].items(), "The commonest faults")
    if summary["warnings"]:
        print(
            f"\n{summary['warnings']} answers have warnings on their sources. The output has them."
        )
    if earlier := summary.get("baseline"):
        noise = "more than noise" if earlier["significant"] else "within noise"
        print(
            f"\nThe baseline's rate was {_percent(earlier['rejected_rate'])}. "
            f"The change is {noise} "
            f"({earlier['test']}, p = {earlier['p_value']:.3f}). "
            f"Of {earlier['matched']} answers in "
            f"both, {len(earlier['worse'])} got worse and {earlier['better']} now pass."
        )
        if lines := [str(row["line"]) for row in earlier["worse"]]:
            more = " and more, which --json lists" * (len(lines) > _WORSE_SHOWN)
            print(f"Worse, by line: {', '.join(lines[:_WORSE_SHOWN])}{more}")


@app.command()
@with_groups
def calibrate(
    labelled: Annotated[str, Argument(help="A log with a column `label`, or labelled pairs.")],
    output: options.Output,
    chosen: BestModel,
    reader: Reader,
    false_alarms: Annotated[
        float, Option(help="The share of faithful answers that `check` may reject.")
    ] = 0.2,
    jobs: options.Jobs = 1,
    as_json: options.Json = False,
) -> None:
    """Adapt a model to some dozens of your own labels, and choose its threshold."""
    from rte_mln.evaluation import calibration

    check_output(output, [labelled, *chosen.files])
    pairs = list(reader.read(labelled))
    result = calibration.calibrate(pairs, chosen.load(), false_alarms=false_alarms, jobs=jobs)
    result.model.save(output)
    report(result.to_dict() | {"output": str(output)}, as_json, _show_calibration)


def _show_calibration(found: dict[str, Any]) -> None:
    rows = (
        [
            when,
            f"{found[when]['roc_auc']:.3f}",
            *(_percent(found[when][key]) for key in ("caught", "false_alarms")),
        ]
        for when in ("before", "after")
    )
    print_table(
        ["", "ROC AUC", "caught", "false alarms"], rows, f"Cross-validated on {found['rows']} rows"
    )
    moved = {
        "nothing": "The weights are kept, since no change did clearly better.",
        "bias": "Only the bias moved.",
        "weights": "The weights moved.",
    }
    print(f"\n{moved[found['moved']]} The threshold is {found['threshold']:g}.")
    print('"Caught" is the share of faulty rows that are rejected.')
    print(f"Use it with: --model {found['output']}")

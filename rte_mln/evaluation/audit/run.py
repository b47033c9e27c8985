"""Stream a log's rows through a model. The output so far is all that a resumed run needs."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

from filelock import FileLock, Timeout

from rte_common.io.files import check_output
from rte_common.io.records import read_records
from rte_common.io.tables import Record
from rte_mln.errors import BadInputError, InputError, RunError, Source
from rte_mln.evaluation.audit.faults import fault_of
from rte_mln.model.model import Model
from rte_mln.pipeline.batches import over_workers
from rte_mln.pipeline.stages import Pipeline
from rte_mln.readers.logs import Logged, LogLayout, field_at

Result: TypeAlias = dict[str, Any]
ERROR = "error"
# A prediction's other keys repeat those of its claims.
_KEPT = (
    "outcome",
    "entails",
    "probability",
    "label",
    "faithfulness",
    "model",
    "warnings",
    "claims",
    "skipped",
)


class Row(NamedTuple):
    line: int | None
    # The row's id, and its value in the column to group by.
    tags: dict[str, Any]
    # What it holds, or why it cannot be read.
    content: Logged | str


def read_log(
    path: Source, layout: LogLayout, by: str | None, encoding: str, format: str | None
) -> Iterator[Row]:
    faults: list[InputError] = []
    format = format or ("jsonl" if path == "-" else None)
    records = read_records(path, layout.headers, encoding, format, faults.append)
    count = 0
    for record in chain(records, [None]):
        rows = [Row(fault.line, {}, fault.problem) for fault in faults]
        faults.clear()
        if record:
            rows.append(_row(record, layout, by))
        count += len(rows)
        yield from rows
    if not count:
        raise BadInputError("there are no rows here. Check that this is the right file.", path)


def _row(record: Record, layout: LogLayout, by: str | None) -> Row:
    tags = {}
    if record.fields.get("id") not in (None, ""):
        tags["id"] = str(record.fields["id"])
    if by:
        tags["by"] = ""
        with suppress(LookupError, InputError):
            value = field_at(record.fields, by)
            tags["by"] = "" if value is None else str(value)
    try:
        return Row(record.line, tags, layout.read(record.fields))
    except InputError as error:
        return Row(record.line, tags, error.problem)


def _fingerprint(row: Row, settings: str) -> str:
    return hashlib.sha256(json.dumps([settings, row]).encode()).hexdigest()[:16]


def _check(pipeline: Pipeline, settings: str, row: Row) -> Result:
    result = {"line": row.line, **row.tags, "fingerprint": _fingerprint(row, settings)}
    if isinstance(row.content, str):
        return result | {"outcome": ERROR, ERROR: row.content}
    answer, sources, question = row.content
    result |= {
        "question": question,
        "answer": answer,
        "sources": [{"name": name, "text": text} for name, text in sources],
    }
    try:
        (prediction,) = pipeline.run_each([row.content.pair(needs_source=False)])
        # With nothing retrieved, "I don't know" is the right answer.
        if prediction.claims:
            row.content.require_source()
    except BadInputError as error:
        return result | {"outcome": ERROR, ERROR: str(error)}
    found = prediction.to_dict()
    result |= {key: found[key] for key in _KEPT}
    result["threshold"] = pipeline.threshold
    result["miscited"] = any(claim.miscited for claim in prediction.claims)
    result["faults"] = [fault_of(claim) for claim in prediction.claims if not claim.entails]
    # An empty answer was checked as a mark of ours.
    return result if answer.strip() else result | {"skipped": []}


def _resumed(
    file: IO[bytes], rows: Iterator[Row], settings: str, unread: list[Row]
) -> Iterator[Result]:
    """The results that still fit the log and the model. The file is cut after them."""
    for row in rows:
        start, line = file.tell(), file.readline()
        result: Result = {}
        # A kill may have cut the last line short.
        with suppress(ValueError):
            result = json.loads(line) if line.endswith(b"\n") else {}
        if result.get("fingerprint") != _fingerprint(row, settings):
            file.seek(start)
            unread.append(row)
            break
        yield result
    file.truncate()


def audit(
    model: Model,
    rows: Iterable[Row],
    output: Path | None,
    threshold: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Result]:
    """Each row's result, in order. `output` appears once they are all there."""
    pipeline = model._checker(threshold)
    settings = json.dumps([model._signature(), pipeline.threshold])
    check = partial(
        over_workers, partial(_check, pipeline, settings), jobs=jobs, scheduler=scheduler
    )
    if output is None:
        yield from check(rows)
        return
    unfinished, lock = (Path(f"{output}.{suffix}") for suffix in ("unfinished", "lock"))
    try:
        with FileLock(lock, timeout=0):
            unfinished.touch()
            with unfinished.open("rb+") as file:
                rest, unread = iter(rows), list[Row]()
                yield from _resumed(file, rest, settings, unread)
                for result in check(chain(unread, rest)):
                    file.write(json.dumps(result).encode() + b"\n")
                    file.flush()
                    yield result
            unfinished.replace(output)
    except Timeout as error:
        raise RunError("another audit is writing this file.", output) from error
    except InputError:
        if not unfinished.stat().st_size:
            unfinished.unlink()
        raise
    lock.unlink(missing_ok=True)


def check_audit_output(output: Path | None, inputs: Sequence[Source | None]) -> None:
    check_output(output, inputs)
    if output and (output.suffix.lower() not in (".jsonl", ".ndjson", ".json")):
        raise BadInputError("an audit is written as JSON Lines. Name it .jsonl.", output)

"""Read dated articles from files and folders."""

import hashlib
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from rte_common.errors import BadInputError, InputError, Source
from rte_common.io.files import format_suffix
from rte_common.io.records import FORMAT_OF_SUFFIX, read_records
from rte_common.io.rows import OnError
from rte_common.io.tables import Record
from rte_common.time.dates import AmbiguousDateError, read_date

MAX_LINE_CHARACTERS = 100_000
_DATE = ("date", "published", "published_at", "publishedat", "publication_date")
_TITLE = ("title", "headline")
_TEXT = ("text", "body", "content", "description", "summary")


class Article(NamedTuple):
    id: str
    date: date
    title: str
    text: str


def fingerprint(text: str) -> int:
    """Equal for texts that differ only in letter case and spacing."""
    digest = hashlib.blake2b(" ".join(text.lower().split()).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def corpus_files(paths: Iterable[Source]) -> list[Path]:
    files = []
    for path in map(Path, paths):
        if not path.exists():
            raise BadInputError("no such file or folder.", path)
        inside = sorted(path.rglob("*")) if path.is_dir() else [path]
        visible = (file for file in inside if file.is_file() and not file.name.startswith("."))
        if not (found := [file for file in visible if format_suffix(file) in FORMAT_OF_SUFFIX]):
            problem = "no articles here. Give .jsonl, .csv, .tsv, .parquet or .xlsx files."
            raise BadInputError(problem, path)
        files += found
    return files


def read_articles(
    files: Iterable[Path], on_error: OnError, encoding: str = "utf-8", date_order: str | None = None
) -> Iterator[Article]:
    """Report each bad row or file to `on_error`, and go on."""
    for file in files:
        try:
            for record in read_records(
                file, [[name] for name in _DATE], encoding, on_error=on_error
            ):
                if article := _article(record, date_order, on_error):
                    yield article
        except AmbiguousDateError:
            raise
        except InputError as error:
            on_error(error)


def _field(record: Record, names: Iterable[str]) -> str:
    return next((record.text(name) for name in names if name in record.fields), "")


def _article(record: Record, date_order: str | None, on_error: OnError) -> Article | None:
    try:
        day = read_date(_field(record, _DATE), date_order, record.source, record.line)
        title, text = _field(record, _TITLE), _field(record, _TEXT)
        if not title and not text:
            raise record.error("this article has neither a title nor a text.")
        if max(map(len, [title, *text.splitlines()])) > MAX_LINE_CHARACTERS:
            problem = f"a paragraph is over the limit of {MAX_LINE_CHARACTERS:,} characters."
            raise record.error(problem)
        identifier = record.text("id") or f"{Path(record.source).name}:{record.line}"
    except AmbiguousDateError:
        raise
    except InputError as error:
        on_error(error)
        return None
    return Article(identifier, day, title, text)

"""Write predictions beside the rows that they answer."""

from __future__ import annotations

import csv
import json
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from rte_common.io.files import atomic_text
from rte_common.io.tables import as_text_cell, column_key, parse_number
from rte_mln.errors import BadInputError
from rte_mln.pairs import Pair

if TYPE_CHECKING:
    from rte_mln.prediction import Prediction

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_NOT_WRITTEN = (
    ".xlsx",
    ".xls",
    ".parquet",
    ".xml",
    ".gz",
    ".xz",
    ".bz2",
    ".zip",
    ".html",
    ".htm",
    ".pdf",
    ".doc",
    ".docx",
    ".ods",
    ".md",
    ".yaml",
    ".yml",
)
_REASONS_IN_A_CELL = 3


def check_format(path: Path) -> None:
    """Refuse a name that promises a format which we do not write."""
    if path.suffix.lower() in _NOT_WRITTEN:
        raise BadInputError("answers are written as .jsonl, .csv or .tsv. Choose one.", path)


def write_answers(path: Path, answers: Iterable[tuple[Pair, Prediction]]) -> None:
    """CSV or TSV by the extension, and otherwise JSON Lines."""
    suffix = path.suffix.lower()
    with atomic_text(path) as file:
        if suffix in _SEPARATORS:
            rows = (_beside(pair, _summary(answer)) for pair, answer in answers)
            _write_table(file, rows, _SEPARATORS[suffix], path.resolve().parent)
        else:
            for pair, answer in answers:
                print(json.dumps(_beside(pair, answer.to_dict()), default=str), file=file)


def _summary(answer: Prediction) -> dict[str, Any]:
    fields = {
        key: vars(answer)[key] for key in ("id", "label", "entails", "probability", "aligned")
    }
    heaviest = (f"{one.reason} ({one.weight:+.2f})" for one in answer.reasons[:_REASONS_IN_A_CELL])
    return fields | {
        "top_reasons": "; ".join([*(effect.reason for effect in answer.effects), *heaviest]),
        "sentences": " ".join(sentence.words for sentence in answer.sentences),
        "marked_words": "; ".join(
            answer._pair.hypothesis[start:end]
            for claim in answer.claims
            for start, end in claim.unsupported
        ),
    }


def _beside(pair: Pair, answer: dict[str, Any]) -> dict[str, Any]:
    """An input column with the name of one of ours, such as the gold label, is renamed."""
    row: dict[str, Any] = {"id": pair.id}
    for name, value in pair.row.items():
        if column_key(name) != "id" or str(value).strip() != str(pair.id):
            while column_key(name) in answer or name in row:
                name = f"input_{name}"
            row[name] = value
    return row | answer


def _write_table(
    file: IO[str], rows: Iterable[dict[str, Any]], separator: str, folder: Path
) -> None:
    """Rows wait on disk, as the header must name the columns of all of them."""
    names: dict[str, None] = {}
    with tempfile.TemporaryFile("w+", encoding="utf-8", dir=folder) as spool:
        for row in rows:
            names |= dict.fromkeys(row)
            print(json.dumps(row, default=str), file=spool)
        spool.seek(0)
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(map(_cell, names))
        writer.writerows([_cell(row.get(n)) for n in names] for row in map(json.loads, spool))


def _cell(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    try:
        parse_number(text)
    except ValueError:
        return "" if value is None else as_text_cell(text)
    return text

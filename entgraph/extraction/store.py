"""A relation store: a folder of Parquet shards, each of which lists the articles that it covers."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from rte_common.errors import BadInputError, Source, check_version
from rte_common.io.files import atomic_path

FORMAT_VERSION = 1
SCHEMA = pa.schema(
    {
        **dict.fromkeys(["predicate", "arg1", "arg2", "type1", "type2"], pa.string()),
        **dict.fromkeys(["named1", "named2"], pa.bool_()),
        **dict.fromkeys(["start", "end"], pa.date32()),
        "time_stated": pa.bool_(),
        "duration": pa.string(),
        "date": pa.date32(),
        "article": pa.string(),
        "sentence": pa.int64(),
    }
)
# Copies of a text this many days apart, or fewer, are one report.
SYNDICATION_DAYS = 3
_KEY = b"entgraph.relations"
# An article's fingerprint, and the ordinal of its date.
Receipt = tuple[int, int]


def shard_paths(folder: Source) -> list[Path]:
    return sorted(Path(folder).glob("*.parquet"))


def write_shard(folder: Source, rows: Sequence[Mapping[str, Any]], articles: list[Receipt]) -> None:
    """The articles are listed in the same file as their relations, so a kill cannot part them."""
    header = json.dumps({"format_version": FORMAT_VERSION, "articles": articles}).encode()
    table = pa.Table.from_pylist(rows, SCHEMA.with_metadata({_KEY: header}))
    name = f"part-{hashlib.sha256(header).hexdigest()[:16]}.parquet"
    with atomic_path(Path(folder, name)) as scratch:
        pq.write_table(table, scratch, compression="zstd", write_page_checksum=True)


def is_shard(path: Source) -> bool:
    return _KEY in (parquet_metadata(path).metadata or {})


def parquet_metadata(path: Source) -> Any:
    try:
        return pq.read_metadata(path)
    except (pa.ArrowException, OSError) as error:
        raise BadInputError(
            f"this Parquet file is damaged ({error}). Make it again.", path
        ) from error


def read_receipts(paths: Iterable[Path]) -> tuple[list[Receipt], int]:
    """The articles that these shards cover, and their number of relations."""
    articles: list[Receipt] = []
    relations = 0
    for path in paths:
        metadata = parquet_metadata(path)
        if _KEY not in (metadata.metadata or {}):
            raise BadInputError("this is not a shard of a relation store. Move it away.", path)
        header = json.loads(metadata.metadata[_KEY])
        check_version(header["format_version"], FORMAT_VERSION, "relation store", path)
        articles += header["articles"]
        relations += metadata.num_rows
    return articles, relations


def duration_counts(folder: Source) -> list[tuple[str, str | None, int]]:
    """Each predicate's number of mentions with each stated duration class, and with none."""
    if not read_receipts(paths := shard_paths(folder))[0]:
        raise BadInputError(
            "there are no relations here. Run `rte-mln graph extract` first.", folder
        )
    table = pq.read_table(paths, columns=["predicate", "duration"])
    counts = table.group_by(["predicate", "duration"]).aggregate([([], "count_all")])
    return [(row["predicate"], row["duration"], row["count_all"]) for row in counts.to_pylist()]

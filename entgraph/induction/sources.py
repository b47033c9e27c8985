"""Present a relation store, or a user's own table, to DuckDB as the view `mentions`.

Its columns are predicate, arg1, type1, arg2, type2, first_day, last_day and duration.
"""

import glob
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from entgraph.extraction.store import (
    SYNDICATION_DAYS,
    is_shard,
    parquet_metadata,
    read_receipts,
    shard_paths,
)
from entgraph.induction.names import join_names
from entgraph.predicates import THING, plain_name
from entgraph.time.durations import CLASSES
from rte_common.errors import BadInputError, Source
from rte_common.io.batching import batches
from rte_common.io.files import format_suffix
from rte_common.io.records import read_records
from rte_common.io.tables import Record, column_key
from rte_common.time.dates import read_date

REQUIRED = ("predicate", "arg1", "arg2", "date")
_TEXT_COLUMNS = ("predicate", "arg1", "arg2", "type1", "type2", "duration")
_TABLE_SCHEMA = pa.schema({**dict.fromkeys(_TEXT_COLUMNS, pa.string()), "date": pa.date32()})


def load_mentions(
    sql: DuckDBPyConnection, path: Source, scratch: Path, encoding: str, date_order: str | None
) -> None:
    if not Path(path).exists():
        raise BadInputError("no such file or folder. Make one with `rte-mln graph extract`.", path)
    files = shard_paths(path) if Path(path).is_dir() else [Path(path)]
    if not files:
        raise BadInputError("there are no relations here. Run `rte-mln graph extract` first.", path)
    is_parquet = format_suffix(files[0]) == ".parquet"
    if is_parquet and any(map(is_shard, files)):
        read_receipts(files)
        _load_store(sql, files)
    elif not (is_parquet and _load_typed_table(sql, files)):
        records = (record for file in files for record in read_records(file, [REQUIRED], encoding))
        _convert(records, scratch / "table.parquet", date_order)
        _view_table(sql, [scratch / "table.parquet"])


def _scan(sql: DuckDBPyConnection, files: list[Path]) -> DuckDBPyRelation:
    """DuckDB would take `run[1]` for a pattern, and a folder `date=3` for a column."""
    names = [glob.escape(str(file.absolute())) for file in files]
    return sql.read_parquet(names, hive_partitioning=False)


def _load_store(sql: DuckDBPyConnection, files: list[Path]) -> None:
    """Count a syndicated sentence once, and give each entity one name and one type."""
    _scan(sql, files).create_view("stored")
    sql.execute(
        f"""CREATE TABLE reports AS FROM stored QUALIFY coalesce(date - lag(date) OVER (
            PARTITION BY sentence, predicate, arg1, arg2 ORDER BY date, start, "end", type1, type2
        ) > {SYNDICATION_DAYS}, true)"""
    )
    uses = sql.sql(
        """SELECT name, type, count(*), count(*) FILTER (acts) FROM (
            SELECT arg1 AS name, type1 AS type, predicate NOT SIMILAR TO 'be( .*)?' AS acts
            FROM reports WHERE named1
            UNION ALL SELECT arg2, type2, false FROM reports WHERE named2
        ) GROUP BY ALL ORDER BY ALL"""
    ).fetchall()
    entities = join_names(uses)
    columns = [list(entities), *([entity[n] for entity in entities.values()] for n in (0, 1))]
    arrays = [pa.array(column, pa.string()) for column in columns]
    sql.register("joined", pa.table(arrays, ["name", "entity", "type"]))
    sql.execute(
        """CREATE VIEW mentions AS SELECT predicate, duration,
            coalesce(one.entity, arg1) AS arg1, coalesce(one.type, type1) AS type1,
            coalesce(two.entity, arg2) AS arg2, coalesce(two.type, type2) AS type2,
            start AS first_day, "end" AS last_day
        FROM reports
        LEFT JOIN joined one ON one.name = if(named1, arg1, NULL)
        LEFT JOIN joined two ON two.name = if(named2, arg2, NULL)"""
    )


def _load_typed_table(sql: DuckDBPyConnection, files: list[Path]) -> bool:
    """Parquet whose dates are dates, with nothing missing, needs no pass through Python."""
    schemas = [parquet_metadata(file).schema.to_arrow_schema() for file in files]
    types = {column_key(field.name): field.type for field in schemas[0]}
    if not (set(REQUIRED) <= set(types) and _is_plain_date(types["date"])):
        return False
    _view_table(sql, files)
    blank = " OR ".join(f"coalesce({name}, '') = ''" for name in REQUIRED[:3])
    faults = sql.execute(
        f"FROM mentions WHERE {blank} OR first_day IS NULL OR duration NOT IN ? LIMIT 1", [CLASSES]
    )
    return not faults.fetchall()


def _is_plain_date(kind: pa.DataType) -> bool:
    """DuckDB would move a time with a zone into the machine's. Its date is the one in its own."""
    return bool(pa.types.is_date(kind) or (pa.types.is_timestamp(kind) and kind.tz is None))


def _view_table(sql: DuckDBPyConnection, files: list[Path]) -> None:
    table = _scan(sql, files)
    table.create_view("given")
    given = {column_key(name): '"{}"'.format(name.replace('"', '""')) for name in table.columns}
    text = {
        name: f"nullif(lower(trim(nfc_normalize({given.get(name, 'NULL')}::VARCHAR))), '')"
        for name in _TEXT_COLUMNS
    }
    sql.execute(
        f"""CREATE OR REPLACE VIEW mentions AS SELECT {text["predicate"]} AS predicate,
            {text["arg1"]} AS arg1, coalesce({text["type1"]}, '{THING}') AS type1,
            {text["arg2"]} AS arg2, coalesce({text["type2"]}, '{THING}') AS type2,
            {given["date"]}::DATE AS first_day, {given["date"]}::DATE AS last_day,
            {text["duration"]} AS duration
        FROM given"""
    )


def _convert(records: Iterator[Record], path: Path, date_order: str | None) -> None:
    with pq.ParquetWriter(path, _TABLE_SCHEMA) as writer:
        for batch in batches(records, lambda _: 1, 100_000):
            rows = [_row(record, date_order) for record in batch]
            writer.write_table(pa.Table.from_pylist(rows, _TABLE_SCHEMA))


def _row(record: Record, date_order: str | None) -> dict[str, Any]:
    row: dict[str, str | date] = {n: plain_name(record.text(n)) for n in _TEXT_COLUMNS}
    for name in REQUIRED[:3]:
        if not row[name]:
            raise record.error(f"{name} is missing. Each row needs {', '.join(REQUIRED)}.")
    if str(row["duration"]).lower() not in ("", *CLASSES):
        raise record.error(f"unknown duration {row['duration']!r}. Use {', '.join(CLASSES)}.")
    row["date"] = read_date(record.text("date"), date_order, record.source, record.line)
    return row

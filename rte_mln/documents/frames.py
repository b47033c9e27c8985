"""JSON that holds a table by its columns, or its header apart, as pandas and databases write it."""

from typing import TypeAlias

from rte_mln.text.mapped import Mapped, join

# An array's entries have empty keys.
Entries: TypeAlias = "list[tuple[Mapped, Value]]"
Value: TypeAlias = "Mapped | Entries"
_HEADER_KEYS = ("columns", "cols", "header", "headers", "fields", "column_names")
# Two lists of two may be as long as each other by chance.
_FEWEST_CELLS = 6


def _scalars(value: Value) -> list[Mapped]:
    """The values of an array, or of a record with numbers for keys, if none is nested."""
    entries = [] if isinstance(value, Mapped) else value
    found = [
        one
        for number, (key, one) in enumerate(entries)
        if isinstance(one, Mapped) and key.text in ("", str(number))
    ]
    return found if len(found) == len(entries) else []


def _records(names: list[Mapped], rows: list[list[Mapped]]) -> Entries:
    return [(join(), list(zip(names, row, strict=True))) for row in rows]


def _from_columns(record: Entries) -> Entries:
    names, columns = [key for key, _ in record], [_scalars(one) for _, one in record]
    is_even = len(set(map(len, columns))) == 1 and min(len(columns), len(columns[0])) > 1
    if not (all(names) and is_even and sum(map(len, columns)) >= _FEWEST_CELLS):
        return []
    # Lists of one kind, such as each team's players, are not columns: those have some figures.
    if len({column[0].text[:1].isdigit() for column in columns}) < 2:
        return []
    return _records(names, list(map(list, zip(*columns, strict=True))))


def _from_header(record: Entries) -> Entries:
    header = next((one for key, one in record if key.text.lower() in _HEADER_KEYS), join())
    names = _scalars(header)
    for _, member in record if names else ():
        rows = [] if isinstance(member, Mapped) else [_scalars(row) for _, row in member]
        if rows and all(len(row) == len(names) for row in rows):
            others = [(key, one) for key, one in record if one is not header and one is not member]
            return [*others, (join(), _records(names, rows))]
    return []


def with_rows_as_records(record: Entries) -> Entries:
    return _from_header(record) or _from_columns(record) or record

"""What every format is read as."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from rte_mln.errors import BadInputError, InputError
from rte_mln.text.mapped import Mapped
from rte_mln.text.sentences import Span

DEEPEST = 100
MOST_CELLS = 200_000
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
# Levels of heading below the six real ones: a bold line, and the key of a value that is prose.
BOLD_LEVEL, LONG_VALUE_LEVEL = 7, 8
TICKED, UNTICKED = "☒", "☐"


class Cell(NamedTuple):
    """A value of a table or a record, with all that it needs to stand alone."""

    row: Mapped
    # All of its column's headers, or its path of keys, as one phrase.
    column: Mapped
    # In words: a tick is "yes", and a figure has its table's scale.
    value: Mapped
    # What the rows are: the header over their names.
    kind: str = ""
    # The table's caption, or the records that this one lies in.
    caption: str = ""
    # Where its table or record begins, which tells one from another.
    table: int = 0


class Block(NamedTuple):
    # A field is a cell, put as a sentence.
    kind: Literal["heading", "paragraph", "item", "field", "code"]
    text: Mapped
    # How many lists it lies in, or a heading's level.
    depth: int = 0
    # What to quote for a field: its row, or its key and value.
    span: Span | None = None
    cell: Cell | None = None
    # An item's number, such as "2.".
    number: str = ""


class Table(NamedTuple):
    # A merged cell stands in each place that it covers.
    rows: Sequence[Sequence[Mapped]]
    # How many rows name the columns, if the format says.
    header_rows: int | None = None


class Unread(NamedTuple):
    """A warning on something that a reader of the source would see, and that we do not."""

    problem: str


Part: TypeAlias = Block | Table | Unread


def raised(text: str) -> str:
    """So that a footnote's mark or an exponent does not join the figure before it."""
    return text.translate(_RAISED)


def too_deep(what: str) -> InputError:
    return BadInputError(f"this {what} is nested past the limit of {DEEPEST} levels.")


def check_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise BadInputError(f"a table here spans more than the limit of {MOST_CELLS:,} cells.")

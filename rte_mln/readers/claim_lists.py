"""Read a list of claims to check against a document."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt

from rte_common.io.files import format_suffix, read_lines
from rte_common.io.records import FORMAT_OF_SUFFIX, has_header, headless_rows, read_records
from rte_common.io.tables import Layouts, Record, column_key, no_header
from rte_mln.errors import BadInputError, Source
from rte_mln.pairs import Pair
from rte_mln.readers.layouts import Layout

_CLAIM_COLUMNS = ("hypothesis", "claim", "claims")
_BULLET = re.compile(r"^(?:>\s*)*(?:(?:\(?\d{1,3}[.)]|[-+*•–])(?:\s+|$))?(?:\[[ xX]\](?:\s+|$))?")
_RULE = re.compile(r"[-=*_:|\s]{3,}")
_log = logging.getLogger(__name__)


def read_claims(
    path: Source, document: str, encoding: str, format: str | None, column: str | None
) -> Iterator[Pair]:
    """A table with a column of claims, or a plain file with one claim a line, less any bullet."""
    names = [column_key(column)] if column else _CLAIM_COLUMNS
    layouts, kind = [[name] for name in names], format or FORMAT_OF_SUFFIX.get(format_suffix(path))
    # Looking into a pipe would use up its first lines.
    may_lack_header = kind in (None, "table", "xlsx") and not format and Path(path).is_file()
    is_table = has_header(path, layouts, encoding) if may_lack_header else bool(kind)
    if is_table:
        records = read_records(path, layouts, encoding, format)
    else:
        listed = _lone_cells(path, encoding, layouts) if kind else _list_items(path, encoding)
        records = (Record({names[0]: claim}, path, number) for number, claim in listed)
    position = 0
    for record in records:
        claim = next((name for name in names if name in record.fields), names[0])
        if not _RULE.fullmatch(record.text(claim)):
            position += 1
            layout = Layout({"text": claim, "hypothesis": claim, "label": None}, {})
            yield layout.pair(record, position, document)
    if not position:
        raise BadInputError("there are no claims here. Write one a line.", path)


def _lone_cells(path: Source, encoding: str, layouts: Layouts) -> Iterator[tuple[int, str]]:
    """A sheet of one column needs no header."""
    for number, cells in headless_rows(path, encoding):
        if len(cells) > 1:
            raise no_header(layouts, path)
        yield number, cells[0]


def _list_items(path: Source, encoding: str) -> Iterator[tuple[int, str]]:
    """Each line less its bullet. Headings, rules and empty bullets are no claims."""
    lines = read_lines(path, encoding)
    headings: set[int] = set()
    if format_suffix(path) in (".md", ".markdown"):
        text = "".join(lines)
        lines = iter(text.split("\n"))
        for token in MarkdownIt().parse(text):
            if token.type == "heading_open" and token.map:
                headings.update(range(token.map[0] + 1, token.map[1] + 1))
    for number, line in enumerate(lines, 1):
        claim = _BULLET.sub("", line.strip())
        if not any(map(str.isalnum, claim)):
            continue
        if number in headings or re.match(r"#{1,6}\s", claim):
            _log.info("%s:%d: a heading is no claim: %s", path, number, claim)
        else:
            yield number, claim

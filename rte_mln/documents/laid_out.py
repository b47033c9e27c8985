"""The text of a PDF or a Word file, which keeps its layout and has no markup within a line.

It opens with a word joiner, which no screen shows. A blank line ends each block, and a form feed
opens each page. Tabs part a table's cells, and a row of dashes ends its header. An em space follows
the `#` of a heading, the bullet or number of an item, and the sign of a warning. So the text can
pass through a file, a form or JSON, and its own characters need no escapes.
"""

import re
from collections.abc import Iterable, Iterator

from rte_mln.documents.parts import Block, Part, Table, Unread
from rte_mln.text.mapped import Mapped

MARK, PAGE = "\N{WORD JOINER}", "\f"
_GAP, _WARNING, _BULLET, _RULE = "\N{EM SPACE}", "⚠", "•", "―"
_BLOCK = re.compile(r"[^\r\n]+(?:\r?\n[^\r\n]+)*")
_SIGN = re.compile(rf"[{MARK}{PAGE}]*+( *)(\S+){_GAP}")
_SPACE = re.compile(rf"[^\S{PAGE}]+")


def _line(text: Mapped) -> str:
    return _SPACE.sub(" ", text.text).strip(" ")


def _written(part: Part) -> str:
    if isinstance(part, Unread):
        return f"{_WARNING}{_GAP}{part.problem}"
    if isinstance(part, Table):
        lines = ["\t".join(map(_line, row)) for row in part.rows]
        if part.header_rows is not None:
            lines.insert(part.header_rows, f"{_RULE}\t{_RULE}")
        return "\n".join(filter(None, lines))
    text = _line(part.text)
    words = text.lstrip(PAGE)
    pages = text[: len(text) - len(words)]
    if part.kind == "heading":
        return f"{pages}{'#' * part.depth}{_GAP}{words}"
    if part.kind == "item":
        return f"{pages}{'  ' * (part.depth - 1)}{part.number or _BULLET}{_GAP}{words}"
    return text


def lay_out(parts: Iterable[Part]) -> Iterator[str]:
    yield MARK
    yield from (f"{_written(part)}\n\n".encode(errors="replace").decode() for part in parts)


def _table(block: Mapped) -> Table:
    rows = []
    for line in re.finditer(r"[^\r\n]+", block.text):
        cells = re.finditer(r"(?:^|(?<=\t))[^\t]*", line[0])
        rows.append([block[line.start() + one.start() : line.start() + one.end()] for one in cells])
    rule = next((n for n, row in enumerate(rows) if [c.text for c in row] == [_RULE] * 2), None)
    return Table([row for n, row in enumerate(rows) if n != rule], rule)


def laid_out_parts(text: Mapped) -> Iterator[Part]:
    for found in _BLOCK.finditer(text.text, text.text.index(MARK) + 1):
        block, sign = text[slice(*found.span())], _SIGN.match(found[0])
        if "\t" in block.text:
            yield _table(block)
        elif sign is None:
            yield Block("paragraph", block)
        elif sign[2] == _WARNING:
            yield Unread(block.text[sign.end() :])
        elif set(sign[2]) == {"#"}:
            yield Block("heading", block[sign.end() :], len(sign[2]))
        else:
            number = "" if sign[2] == _BULLET else sign[2]
            yield Block("item", block[sign.end() :], len(sign[1]) // 2 + 1, number=number)


def page_at(text: str, offset: int) -> int | None:
    """From 1, if the text is a PDF's."""
    return text.count(PAGE, 0, offset + 1) or None if text.startswith(MARK) else None

"""From the places of a page's words to its columns, tables, headings and paragraphs.

Distances are in units of the type's size.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple, TypeAlias

from rte_mln.documents.parts import Block, Part, Table
from rte_mln.text.cleaning import mend_broken_words
from rte_mln.text.mapped import Mapped, join

_GUTTER, _NEW_PARAGRAPH, _END_OF_TABLE = 0.9, 1.65, 3.2
_LARGER = 1.12
_LONGEST_HEADING_WORDS = 14
_LEAST_WORDS_OF_PROSE = 3
_ITEM = re.compile(r"(?:[•◦▪●■]|\(cid:127\)|[-–*] (?!\d)|(\(?(?:\d{1,2}|[a-z])[.)]) (?=[A-Z]))\s*")


class Word(NamedTuple):
    text: str
    left: float
    right: float
    top: float
    size: float
    is_bold: bool


class Ruled(NamedTuple):
    """A table whose cells are drawn."""

    rows: list[list[str]]
    box: tuple[float, float, float, float]
    words: set[Word]


Line: TypeAlias = list[Word]
Range: TypeAlias = tuple[float, float]


def text_of(line: Iterable[Word]) -> str:
    return " ".join(word.text for word in line)


def lines_of(words: Iterable[Word]) -> list[Line]:
    lines: list[Line] = []
    level = 0.0
    for word in sorted(words, key=lambda word: word.top + word.size / 2):
        if not lines or word.top + word.size / 2 - level > word.size / 2:
            lines.append([])
            level = word.top + word.size / 2
        lines[-1].append(word)
    return [sorted(line, key=lambda word: word.left) for line in lines]


def _columns(lines: Iterable[Line]) -> list[Range]:
    """The stretches across the page that these lines fill, between gutters."""
    ranges: list[Range] = []
    for word in sorted((word for line in lines for word in line), key=lambda word: word.left):
        if ranges and word.left - ranges[-1][1] < _GUTTER * word.size:
            ranges[-1] = ranges[-1][0], max(ranges[-1][1], word.right)
        else:
            ranges.append((word.left, word.right))
    return ranges


def _within(line: Line, column: Range) -> Line:
    return [word for word in line if word.left <= column[1] and column[0] <= word.right]


def _are_prose(lines: Sequence[Line]) -> bool:
    """Columns of prose have several words a line, and sentences that run over their lines."""
    for column in _columns(lines):
        own = [part for line in lines if (part := _within(line, column))]
        going_on = sum(part[0].text[0].islower() for part in own[1:])
        if fmean(map(len, own)) < _LEAST_WORDS_OF_PROSE or going_on < len(own) / 5:
            return False
    return True


def _table(lines: Sequence[Line]) -> Table:
    """The fullest rows show the columns, so that a header may span several."""
    most = max(len(_columns([line])) for line in lines)
    columns = _columns(line for line in lines if len(_columns([line])) == most)
    if len(everything := _columns(lines)) > len(columns):
        columns = everything
    rows: list[list[str]] = []
    for line in lines:
        row = [""] * len(columns)
        for start, end in _columns([line]):
            gaps = [max(left - end, start - right, 0) for left, right in columns]
            for n in (n for n, gap in enumerate(gaps) if gap == min(gaps)):
                row[n] = f"{row[n]} {text_of(_within(line, (start, end)))}".strip()
        filled = list(filter(None, row))
        if rows and len(filled) < len(row) and all(cell[0].islower() for cell in filled):
            rows[-1] = [
                f"{above} {cell}".strip() for above, cell in zip(rows[-1], row, strict=True)
            ]
        else:
            rows.append(row)
    return Table([list(map(Mapped.verbatim, row)) for row in rows])


def _has_cells(line: Line) -> bool:
    """A bullet or a number before its item makes no second column."""
    count = len(_columns([line]))
    return count > 2 or (count == 2 and not _ITEM.match(text_of(line)))


def _table_end(lines: Sequence[Line], start: int) -> int:
    end = start + 1
    while end < len(lines):
        line = lines[end]
        is_near = line[0].top - lines[end - 1][0].top < _END_OF_TABLE * line[0].size
        is_wrapped = line[0].text[0].islower() and line[0].left > lines[start][0].right
        is_between = end + 1 < len(lines) and _has_cells(lines[end + 1])
        fits = len(_columns(lines[start : end + 1])) >= len(_columns(lines[start:end]))
        if not (is_near and (_has_cells(line) or (fits and (is_wrapped or is_between)))):
            break
        end += 1
    return end


def _stands_apart(line: Line, above: Line, columns: Sequence[Range]) -> bool:
    """As a page's number does, far below the gutter."""
    is_far = line[0].top - above[0].top > _END_OF_TABLE * line[0].size
    return is_far and not any(_within(line, column) for column in columns)


def _band_end(lines: Sequence[Line], start: int) -> int:
    """How far down one gutter runs."""
    end = start + 2
    edges = [word for line in lines[start:end] for word in line]
    while end <= len(lines) and len(columns := _columns([edges])) > 1:
        if end < len(lines) and _stands_apart(lines[end], lines[end - 1], columns):
            return end
        size = edges[0].size
        edges = [Word("", left, right, 0, size, False) for left, right in columns]
        edges += lines[end] if end < len(lines) else []
        end += 1
    return end - 1


def _in_order(lines: Sequence[Line]) -> Iterator[Sequence[Line] | Table]:
    """Runs of lines that are read from top to bottom, and tables."""
    start = done = 0
    while start < len(lines):
        end = _band_end(lines, start)
        if end - start > 1 and _are_prose(lines[start:end]):
            yield lines[done:start]
            for column in _columns(lines[start:end]):
                words = (word for line in lines[start:end] for word in _within(line, column))
                yield from _in_order(lines_of(words))
            start = done = end
        elif _has_cells(lines[start]) and (end := _table_end(lines, start)) - start > 1:
            yield lines[done:start]
            yield _table(lines[start:end])
            start = done = end
        else:
            start += 1
    yield lines[done:]


def _block(lines: Sequence[Line], usual_size: float) -> Block:
    text = mend_broken_words(Mapped.verbatim("\n".join(map(text_of, lines))))
    words = [word for line in lines for word in line]
    could_head = len(words) <= _LONGEST_HEADING_WORDS and not text.text.endswith(".")
    if could_head and (ratio := words[0].size / usual_size) >= _LARGER:
        return Block("heading", text, min(max(round(9 - 4 * ratio), 1), 5))
    if could_head and all(word.is_bold for word in words):
        return Block("heading", text, 6)
    if item := _ITEM.match(text.text):
        return Block("item", text[item.end() :], 1, number=item[1] or "")
    return Block("paragraph", text)


def _paragraphs(lines: Sequence[Line], usual_size: float) -> Iterator[Block]:
    right, start = max((line[-1].right for line in lines), default=0), 0
    for end, (above, line) in enumerate(pairwise(lines), 1):
        first, size = line[0], above[0].size
        had_room = above[-1].right + (first.right - first.left) + 2 * size < right
        is_restyled = abs(first.size - size) > size / 10 or (
            all(word.is_bold for word in above) and not first.is_bold
        )
        is_apart = first.top - above[0].top > _NEW_PARAGRAPH * size
        is_new = (is_apart or had_room or is_restyled) and not first.text[0].islower()
        if is_new or _ITEM.match(text_of(line)):
            yield _block(lines[start:end], usual_size)
            start = end
    if lines:
        yield _block(lines[start:], usual_size)


def runs_on(last: Block, following: Block) -> bool:
    """Whether a sentence goes on from the end of a column or a page."""
    ending = last.text.text.split()[-1:] or ["."]
    is_open = last.kind != "heading" and not ending[0].endswith((".", "!", "?", ":", '"', "”"))
    is_sequel = following.text.text.lstrip()[:1].islower() or ending[0].islower()
    return is_open and is_sequel and following.kind == "paragraph"


def page_parts(words: list[Word], tables: list[Ruled], usual_size: float) -> list[Part]:
    """A ruled table follows the lines above it."""
    parts: list[Part] = []
    for table in [*sorted(tables, key=lambda one: one.box[1]), None]:
        above = [word for word in words if table is None or word.top < table.box[3]]
        words = [word for word in words if table and word.top >= table.box[3]]
        for run in _in_order(lines_of(above)):
            own = [run] if isinstance(run, Table) else list(_paragraphs(run, usual_size))
            last, first = next(reversed(parts), None), next(iter(own), None)
            if isinstance(last, Block) and isinstance(first, Block) and runs_on(last, first):
                parts[-1] = last._replace(text=join(last.text, " ", first.text))
                del own[0]
            parts += own
        if table:
            parts.append(Table([list(map(Mapped.verbatim, row)) for row in table.rows]))
    return parts

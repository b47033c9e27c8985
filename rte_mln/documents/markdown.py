"""Markdown, and plain text, which is its simplest kind.

markdown-it gives each block's lines but no offsets, so each piece of text is found again in them.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from rte_mln.documents.html import html_parts
from rte_mln.documents.inline import without_markup
from rte_mln.documents.parts import (
    BOLD_LEVEL,
    DEEPEST,
    TICKED,
    UNTICKED,
    Block,
    Part,
    Table,
    too_deep,
)
from rte_mln.text.mapped import Mapped, join
from rte_mln.text.sentences import Span

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_BLOCK_MARKUP = re.compile(r"^\s*(?:[-+*#>=~|<`]|\d+[.)]\s)|\|", re.MULTILINE)
_BULLET = re.compile(r"^([ \t]*)[•◦▪‣●·–](?=[ \t])", re.MULTILINE)
_NUMBERED = re.compile(r"^[ \t>]*(\d{1,9})[.)]\s", re.MULTILINE)
_PARAGRAPH = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
_PROSE = re.compile(r"\n|[^A-Z]\.$")
_CHECKBOX = re.compile(r"^\[([ xX])\](?=\s)")
_FENCE = re.compile(r"^[ >]*(```+|~~~+)", re.MULTILINE)
_UNDERLINE = re.compile(r"(?<=\S\n)~{3,}$|(?<=\S\r\n)~{3,}(?=\r$)", re.MULTILINE)
# A line that is all bold serves as a heading, below every real one.
_BOLD_LINE = re.compile(r"(\*\*|__)(?:(?!\1).){1,80}(?<![.!])\1:?[^\S\n]*(?:\n|$)")


@cache
def _parser() -> "MarkdownIt":
    """Indented prose is commoner than indented code."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt(options_update={"maxNesting": 2 * DEEPEST + 4})
    return parser.enable("table").disable(["code", "reference", "inline"])


def _as_meant(text: str) -> str:
    """As long as the text, so that offsets hold in both."""
    text = _BULLET.sub(r"\1-", text)
    numbers = {int(number) for number in _NUMBERED.findall(text)}

    def marker(line: re.Match[str]) -> str:
        """A number with no neighbours, as in "45. Roads shut", is a sentence and opens no list."""
        is_listed = int(line[1]) == 1 or not numbers.isdisjoint(
            [int(line[1]) - 1, int(line[1]) + 1]
        )
        return line[0] if is_listed and len(line[1]) < 4 else line[0].replace(line[1][0], "x", 1)

    text = _NUMBERED.sub(marker, text)
    text = _UNDERLINE.sub(lambda rule: "-" * len(rule[0]), text)
    fences = list(_FENCE.finditer(text))
    if len(fences) % 2:
        # A fence that is never closed would make code of all that follows.
        start, end = fences[-1].span(1)
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _paragraph(text: Mapped) -> Iterator[Block]:
    if bold := _BOLD_LINE.match(text.text):
        yield Block("heading", without_markup(text[: bold.end()].strip()), BOLD_LEVEL)
        text = text[bold.end() :]
    yield Block("paragraph", without_markup(text))


class _Reader:
    def __init__(self, source: Mapped) -> None:
        self._source, text = source, source.text
        self._line_starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text)), len(text)]
        self._cursor = 0
        self._parsed = _as_meant(text)

    def _lines(self, token: "Token") -> Span:
        first, end = token.map or (0, 0)
        return self._line_starts[first], self._line_starts[min(end, len(self._line_starts) - 1)]

    def _find(self, token: "Token") -> Mapped:
        """A token's content as the source has it, less the markers before each line."""
        start, end = self._lines(token)
        self._cursor = max(self._cursor, start)
        parts: list[Mapped | str] = []
        for line in map(str.strip, token.content.split("\n")):
            found = self._parsed.find(line, self._cursor, end)
            if found < 0:
                parts += [Mapped.standing_for(line, self._source.span(self._cursor, end)), "\n"]
            else:
                self._cursor = found + len(line)
                parts += [self._source[found : self._cursor], "\n"]
        return join(*parts[:-1])

    def _surplus(self, row: "Token") -> list[Mapped]:
        """The parser drops the cells that lie beyond the header's."""
        rest = self._source[self._cursor : self._lines(row)[1]].strip("| \t\r\n")
        return [without_markup(rest)] if rest else []

    def parts(self) -> Iterator[Part]:
        depth, number = 0, ""
        rows: list[list[Mapped]] = []
        tokens = _parser().parse(self._parsed)
        for opener, token in zip([*tokens[:1], *tokens], tokens, strict=False):
            if token.level > 2 * DEEPEST:
                raise too_deep("text")
            if token.type in ("list_item_open", "list_item_close"):
                depth += token.nesting
                number = f"{token.info}." if token.info else ""
            elif token.type == "tr_open":
                rows.append([])
                row = token
            elif token.type == "tr_close":
                rows[-1] += self._surplus(row)
            elif token.type == "table_close":
                yield Table(rows, _header_rows(rows[0]))
                rows = []
            elif token.type == "html_block":
                yield from html_parts(self._find(token))
            elif token.type == "fence":
                yield Block("code", self._find(token))
            elif token.type == "inline" and opener.type in ("th_open", "td_open"):
                rows[-1].append(without_markup(self._find(token)))
            elif token.type == "inline":
                yield from _blocks(self._find(token), opener, depth, number)
                number = ""


def _header_rows(first: list[Mapped]) -> int | None:
    """Markdown must have a header row. With gaps or repeats, that may be a title, or one of two."""
    if len(first) <= 2:
        return int(any(first))
    return 1 if len({cell.text for cell in first if cell}) == len(first) else None


def _blocks(text: Mapped, opener: "Token", depth: int, number: str) -> Iterator[Block]:
    # A rule right under a paragraph would make a heading of it.
    if opener.type == "heading_open" and (opener.markup[0] == "#" or not _PROSE.search(text.text)):
        yield Block("heading", without_markup(text), int(opener.tag[1]))
    elif depth:
        text = text.sub(_CHECKBOX, lambda box: UNTICKED if box[1] == " " else TICKED)
        yield Block("item", without_markup(text), depth, number=number)
    else:
        yield from _paragraph(text)


def markdown_parts(text: Mapped) -> Iterator[Part]:
    if _BLOCK_MARKUP.search(text.text) or _BULLET.search(text.text):
        yield from _Reader(text).parts()
    else:
        for paragraph in _PARAGRAPH.finditer(text.text):
            yield from _paragraph(text[slice(*paragraph.span())])

"""HTML as a browser displays it. justhtml builds the tree that the standard asks for."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any, Literal

from rte_mln.documents.parts import (
    BOLD_LEVEL,
    DEEPEST,
    TICKED,
    UNTICKED,
    Block,
    Part,
    Table,
    Unread,
    check_cells,
    raised,
    too_deep,
)
from rte_mln.text.mapped import Mapped, join

# Any other tag, known or not, is inline.
BLOCK_TAGS = frozenset(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol option p "
    "pre section summary table td textarea th title tr ul".split()
)
# What is struck out is no longer said.
UNSAID_TAGS = frozenset(["del", "s", "strike", "script", "style", "template"])
_EMBEDDED = ("iframe", "object", "embed", "canvas")
_LEVELS = {"title": 1} | {f"h{level}": level for level in range(1, 7)}
_LISTS = ("ul", "ol", "dl", "menu")
_HIDING = r"display\s*:\s*none|visibility\s*:\s*hidden"
_STYLE_RULE = re.compile(r"@[^{};]*+\{(?:[^{}]++|\{[^{}]*+\})*+\}|([^{}]*+)\{([^{}]*+)\}")
_ANY_RULE = re.compile(r"(?<![^{}])([^{}]*+)\{([^{}]*+)\}")
_SHOWING = re.compile(r"display\s*:\s*+(?!none)|visibility\s*:\s*visible")
_SIMPLE_SELECTOR = re.compile(r"[.#][\w-]+")
_SWALLOWING = re.compile(r"<!--|<(script|style|template)\b", re.IGNORECASE)
_XML_MARKS = re.compile(r"<!\[CDATA\[|\]\]>|<\?xml[^<>]*>")
_WRITTEN = re.compile(r"&#?\w+;?|\r\n?|</?[a-zA-Z][^<>]*>|[^&\r<]+|.", re.DOTALL)
_LINE_BREAK, _RAISABLE = re.compile(r"[\r\n]"), re.compile(r"[\d+−-]+")
_XML = re.compile(r"[\s\ufeff]*<\?xml(?!.*<html)", re.IGNORECASE | re.DOTALL)
_WIDEST_SPAN = 50
# A browser keeps tags open where an author forgot to close them, so trees run deeper than lists.
_DEEPEST_TREE = 3 * DEEPEST


def _extent(cell: Any, name: str) -> int:
    written = re.match(r"\s*0*([1-9]\d{0,5})", cell.attrs.get(name) or "")
    return int(written[1]) if written else 1


def _children(node: Any, *names: str) -> list[Any]:
    return [child for child in node.children if child.name in names]


def _has_words(node: Any) -> bool:
    return any(child.name == "#text" and child.data.strip() for child in node.children or [])


def _own_attributes(node: Any) -> list[tuple[str, str]]:
    """Those of an XML element, less the ones that name its schema."""
    attributes = (getattr(node, "attrs", None) or {}).items()
    return [(name, value) for name, value in attributes if not name.startswith(("xml", "xsi:"))]


def _is_stressed(cell: Any) -> bool:
    bold = "".join(one.to_text() for one in cell.query("b, strong"))
    return bool(cell.name == "th" or (bold and bold == cell.to_text()))


class _Reader:
    def __init__(self, markup: Mapped, hidden: frozenset[str], is_xml: bool = False) -> None:
        self.parts: list[Part] = []
        self._markup, self._hidden = markup, hidden
        self._words: list[Mapped | str] = []
        self._kind: Literal["heading", "paragraph", "item"] = "paragraph"
        self._depth, self._number, self._cursor = 0, "", 0
        self._is_preformatted = False
        self._is_xml = is_xml

    def _text(self, node: Any) -> Mapped:
        """The parser gives where a text begins, and its characters once they are decoded."""
        shown, start = node.data, node.origin_offset
        if start is not None and self._markup.text.startswith(shown, start):
            self._cursor = start + len(shown)
            return self._markup[start : self._cursor]
        pieces, done = [], 0
        for written in _WRITTEN.finditer(
            self._markup.text, self._cursor if start is None else start
        ):
            decoded = "\n" if written[0][0] == "\r" else unescape(written[0])
            if done < len(shown) and shown.startswith(decoded, done):
                piece = self._markup[slice(*written.span())]
                pieces.append(piece.replaced([(0, len(piece), decoded)]))
                done, self._cursor = done + len(decoded), written.end()
            elif done == len(shown) or written[0][0] not in "<\r\n":
                break
        return join(*pieces, self._here(shown[done:]))

    def _here(self, words: str) -> Mapped:
        return Mapped.standing_for(words, self._markup.span(self._cursor, self._cursor + 1))

    def _is_hidden(self, node: Any) -> bool:
        attributes = getattr(node, "attrs", None) or {}
        names = [f".{name}" for name in (attributes.get("class") or "").split()]
        return bool(
            node.name in (*UNSAID_TAGS, "#comment", "!doctype")
            or "hidden" in attributes
            or re.search(_HIDING, attributes.get("style") or "", re.IGNORECASE)
            or not self._hidden.isdisjoint([*names, f"#{attributes.get('id')}"])
        )

    def end_block(self) -> None:
        text, self._words = join(*self._words).strip(), []
        if text:
            self.parts.append(Block(self._kind, text, self._depth, number=self._number))
            self._number = ""

    def walk(self, node: Any, nesting: int = 0) -> None:
        if nesting > _DEEPEST_TREE or self._depth > DEEPEST:
            raise too_deep("HTML")
        if self._is_hidden(node):
            return
        if node.name == "#text":
            text = self._text(node)
            self._words.append(text if self._is_preformatted else text.sub(_LINE_BREAK, " "))
        elif node.name == "table":
            self.end_block()
            self._table(node, nesting)
        elif node.name in BLOCK_TAGS:
            self._block(node, nesting)
        elif self._is_xml and node.parent and not _has_words(node.parent):
            self._element(node, nesting)
        elif node.name in _EMBEDDED:
            self.parts.append(Unread(f"what an <{node.name}> shows is not in this page."))
        else:
            self._inline(node, nesting)

    def _element(self, node: Any, nesting: int) -> None:
        """In XML an element's name says what its text is."""
        self.end_block()
        if values := [f"{name} is {value}" for name, value in _own_attributes(node)]:
            self._cursor = node.origin_offset or self._cursor
            self._words.append(self._here(f"{node.name}: {'; '.join(values)}"))
            self.end_block()
        if _has_words(node):
            self._words.append(f"{node.name}: ")
        for child in node.children or []:
            self.walk(child, nesting + 1)
        self.end_block()

    def _inline(self, node: Any, nesting: int) -> None:
        first, attributes = len(self._words), getattr(node, "attrs", None) or {}
        self._cursor = node.origin_offset or self._cursor
        kind = attributes.get("type")
        if node.name == "br":
            self._words.append("\n")
        elif node.name == "input" and kind in ("checkbox", "radio"):
            self._words += [self._here(TICKED if "checked" in attributes else UNTICKED), " "]
        elif node.name in ("input", "img") and kind not in ("hidden", "password"):
            self._words += [
                " ",
                self._here(attributes.get("value") or attributes.get("alt") or ""),
                " ",
            ]
        children = node.children or []
        if node.name == "select":
            children = node.query("option[selected]") or node.query("option")[:1]
            children = [text for option in children for text in option.children]
        for child in children:
            if (
                node.name == "mfrac"
                and child.name != "#text"
                and join(*self._words[first:]).strip()
            ):
                self._words.append("/")
            self.walk(child, nesting + 1)
        if node.name in ("text", "button"):
            self._words.append(" ")
        if node.name == "sup":
            self._words[first:] = [
                join(*self._words[first:]).sub(_RAISABLE, lambda m: raised(m[0]))
            ]

    def _block(self, node: Any, nesting: int) -> None:
        self.end_block()
        outer = self._kind, self._depth, self._is_preformatted
        self._is_preformatted |= node.name in ("pre", "textarea")
        if node.name in _LEVELS:
            self._kind, self._depth = "heading", _LEVELS[node.name]
        elif node.name in _LISTS:
            self._kind, self._depth = "item", self._depth + 1
        count = _extent(node, "start")
        for child in node.children:
            if (node.name, child.name) == ("ol", "li"):
                self._number, count = f"{count}.", count + 1
            self.walk(child, nesting + 1)
        self.end_block()
        self._kind, self._depth, self._is_preformatted = outer

    def _content(self, cell: Any, nesting: int) -> list[Part]:
        inner = _Reader(self._markup, self._hidden)
        inner.walk(cell, nesting + 3)
        return inner.parts

    def _table(self, node: Any, nesting: int) -> None:
        for caption in _children(node, "caption"):
            self._block(caption, nesting)
        sections = [
            one for one in _children(node, "thead", "tbody", "tfoot") if not self._is_hidden(one)
        ]
        shown = [
            row for one in sections for row in _children(one, "tr") if not self._is_hidden(row)
        ]
        rows = [[c for c in _children(row, "td", "th") if not self._is_hidden(c)] for row in shown]
        contents = [[self._content(cell, nesting) for cell in row] for row in rows]
        is_layout = max(map(len, rows), default=0) < 2 or any(
            isinstance(part, Block) and part.kind == "heading" and cell.name == "td"
            for row, own in zip(rows[1:] or rows, contents[1:] or contents, strict=True)
            for cell, parts in zip(row, own, strict=True)
            for part in parts
        )
        if is_layout:
            self.parts += [part for row in contents for parts in row for part in parts]
            return
        in_head = sum(row.parent.name == "thead" for row in shown)
        grid = _grid(rows, [list(map(_cell_text, row)) for row in contents])
        self.parts.append(Table(grid, in_head or _stated_header(rows)))
        for row, own in zip(grid, contents, strict=True):
            for part in (part for parts in own for part in parts if not isinstance(part, Block)):
                # A table within a cell follows its own, under the name of its row.
                is_table = isinstance(part, Table)
                self.parts += [Block("heading", row[0], BOLD_LEVEL), part] if is_table else [part]


def _cell_text(parts: list[Part]) -> Mapped:
    texts = (part.text for part in parts if isinstance(part, Block))
    return join(*(piece for text in texts for piece in (text, " "))).strip()


def _stated_header(rows: list[list[Any]]) -> int | None:
    """Where the first row is a header and then its values, it names no columns."""
    first = list(map(_is_stressed, rows[0]))
    if len(first) == 2 and first[0]:
        return 1 if first[1] and all(_extent(cell, "rowspan") == 1 for cell in rows[0]) else 0
    return None


def _grid(rows: list[list[Any]], texts: list[list[Mapped]]) -> list[list[Mapped]]:
    """A cell that spans several rows or columns stands in each."""
    grid: list[dict[int, Mapped]] = [{} for _ in rows]
    # A span is often written far too wide, to mean "all columns".
    widest = min(max(map(len, rows)), _WIDEST_SPAN)
    count = 0
    for number, (cells, own) in enumerate(zip(rows, texts, strict=True)):
        column = 0
        for cell, text in zip(cells, own, strict=True):
            while column in grid[number]:
                column += 1
            columns = range(column, column + min(_extent(cell, "colspan"), widest))
            for covered in grid[number : number + _extent(cell, "rowspan")]:
                covered.update(dict.fromkeys(columns, text))
                count += len(columns)
            check_cells(count)
    return [[row.get(n, join()) for n in range(max(row, default=0) + 1)] for row in grid]


def _hidden_names(document: Any) -> Iterator[str]:
    """The classes and ids that the page's own style sheets hide on every screen."""
    sheets = "\n".join(sheet.to_text() for sheet in document.query("style"))
    showing = (names for names, body in _ANY_RULE.findall(sheets) if _SHOWING.search(body))
    shown = set(_SIMPLE_SELECTOR.findall(" ".join(showing)))
    for selectors, body in _STYLE_RULE.findall(sheets):
        if re.search(_HIDING, body):
            names = set(map(str.strip, selectors.split(","))) - shown
            yield from filter(_SIMPLE_SELECTOR.fullmatch, names)


def _never_closed(markup: str) -> Iterator[Unread]:
    done, lower = 0, markup.lower()
    while opening := _SWALLOWING.search(lower, done):
        done = lower.find(f"</{opening[1]}" if opening[1] else "-->", opening.end())
        if done < 0:
            name = f"<{opening[1]}>" if opening[1] else "comment"
            yield Unread(f"a {name} is never closed, so nothing after it is read.")
            return


def html_parts(markup: Mapped) -> list[Part]:
    from justhtml import JustHTML

    is_xml = bool(_XML.match(markup.text))
    markup = markup.sub(_XML_MARKS, "")
    document = JustHTML(
        markup.text, sanitize=False, track_node_locations=True, scripting_enabled=False
    )
    reader = _Reader(markup, frozenset(_hidden_names(document)), is_xml)
    reader.walk(document.root)
    reader.end_block()
    return [*reader.parts, *_never_closed(markup.text)]

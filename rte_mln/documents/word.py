"""A Word file as it displays. mammoth reads it, once what mammoth would miss is plain text."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

from rte_mln.documents.html import html_parts
from rte_mln.documents.parts import Block, Part, Table, Unread, check_cells, raised
from rte_mln.documents.word_numbering import Numbering
from rte_mln.errors import BadInputError, Source, reading
from rte_mln.text.mapped import Mapped, join

MAX_UNPACKED_BYTES = 200_000_000
_ON = '[not(@w:val = "0" or @w:val = "false")]'
_UNSEEN = f"w:rPr/*[self::w:vanish or self::w:dstrike]{_ON}"
_MARGINS = ("/header", "/footer")
_STYLES = "p[style-name='Title'] => h1:fresh"
# An item's depth and number travel through mammoth's HTML as text, between these.
_OPEN, _CLOSE = "\ue000", "\ue001"
_TABS = re.compile(r"\t\s*")
_TYPED_ITEM = re.compile(r"(?:\W|\(?\w{1,3}[.)]|\d+(?:\.\d+)+)\t")
_FIGURE = re.compile(r"\W?\d")
_PICTURES = ".//*[self::pic:pic or self::c:chart or self::w:object or self::w:altChunk]"


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _linear(math: Any) -> str:
    """An equation on one line."""
    parts = {_name(child): _linear(child) for child in math if not _name(child).endswith("Pr")}

    def grouped(name: str) -> str:
        text = parts.get(name, "")
        return text if text.replace(".", "").isalnum() else f"({text})"

    match _name(math):
        case "t":
            return str(math.text or "")
        case "f":
            return f"{grouped('num')}/{grouped('den')}"
        case "sSup" if parts.get("sup", "").lstrip("-−").isdigit():
            return parts.get("e", "") + raised(parts["sup"])
        case "sSup":
            return f"{parts.get('e', '')}^{grouped('sup')}"
        case "rad":
            return f"{raised(parts.get('deg', ''))}√{grouped('e')}"
    inner = "".join(_linear(child) for child in math)
    return f"({inner})" if _name(math) == "d" else inner


def _run(text: str) -> Any:
    from docx.oxml import OxmlElement

    run: Any = OxmlElement("w:r")
    run.text = text
    return run


def _make_plain(document: Any) -> None:
    from docx.oxml import OxmlElement

    body, styles = document.element.body, document.styles.element
    hiding = styles.xpath(f"w:style[{_UNSEEN}]/@w:styleId")
    for run in body.xpath(".//w:r[w:rPr]"):
        named = run.xpath("w:rPr/w:rStyle/@w:val | ../w:pPr/w:pStyle/@w:val")
        if run.xpath(_UNSEEN) or not set(named).isdisjoint(hiding):
            run.getparent().remove(run)
    for prompt in body.xpath(".//w:sdt[w:sdtPr/w:showingPlcHdr]//w:t"):
        prompt.text = ""
    for math in body.xpath(".//m:oMathPara | .//m:oMath[not(ancestor::m:oMathPara)]"):
        math.getparent().replace(math, _run(_linear(math)))
    for row in body.xpath(".//w:tr[w:trPr/w:gridBefore]"):
        check_cells(row.grid_before)
        for _ in range(row.grid_before):
            row.trPr.addnext(OxmlElement("w:tc"))
    numbering = Numbering(document)
    for paragraph in body.xpath(".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"):
        if item := numbering.advance(paragraph):
            depth, number = item
            is_inline = paragraph.xpath("ancestor::w:tc") or "Heading" in (paragraph.style or "")
            label = f"{number} " if is_inline else f"{_OPEN}{depth} {number}{_CLOSE}"
            paragraph.get_or_add_pPr().addnext(_run(label))
    for link in [*body.xpath(".//w:numPr"), *styles.xpath(".//w:numPr")]:
        link.getparent().remove(link)


def _as_item(part: Part) -> Part:
    if not isinstance(part, Block) or not part.text.text.startswith(_OPEN):
        return part
    label, _, words = part.text.text[1:].partition(_CLOSE)
    depth, _, number = label.partition(" ")
    return Block("item", Mapped.verbatim(words), int(depth), number=number.replace(" ", "\xa0"))


def _cells_between_tabs(part: Part) -> list[Mapped]:
    """A tab after a number or a bullet that was typed by hand makes no cell."""
    if not isinstance(part, Block) or part.kind != "paragraph" or _TYPED_ITEM.match(part.text.text):
        return []
    return [Mapped.verbatim(cell.strip()) for cell in _TABS.split(part.text.text)]


def _are_a_table(rows: list[list[Mapped]]) -> bool:
    """Words behind one tab hang from a label, as in a memo or a contract."""
    if len(rows) < 2 or len(set(map(len, rows))) > 1 or rows[0][-1].text.endswith("."):
        return False
    return len(rows[0]) > 2 or all(_FIGURE.match(row[1].text) for row in rows[1:])


def _with_tabbed_tables(parts: Iterable[Part]) -> Iterator[Part]:
    for has_tabs, run in groupby(parts, lambda part: len(_cells_between_tabs(part)) > 1):
        own = list(run)
        rows = list(map(_cells_between_tabs, own)) if has_tabs else []
        # The corner over the rows' names is often left empty.
        if len(rows) > 1 and len(rows[0]) + 1 == len(rows[1]):
            rows[0].insert(0, join())
        yield from [Table(rows)] if _are_a_table(rows) else own


def _margins(document: Any) -> Iterator[Part]:
    for link in document.part.rels.values():
        if link.reltype.endswith(_MARGINS):
            for paragraph in link.target_part.element.xpath(".//w:p"):
                runs = paragraph.xpath(f".//w:r[not({_UNSEEN} or ancestor::w:del)]")
                yield Block("paragraph", Mapped.verbatim("".join(run.text for run in runs)))


def word_parts(file: BinaryIO, path: Source) -> Iterator[Part]:
    """Page headers and footers come first, so that they fall under no heading."""
    import docx
    import mammoth

    try:
        with reading(path):
            if sum(member.file_size for member in ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
                problem = f"this file unpacks to over {MAX_UNPACKED_BYTES:,} bytes."
                raise BadInputError(problem, path)
            document, plain = docx.Document(file), io.BytesIO()
        _make_plain(document)
        document.save(plain)
        html = mammoth.convert_to_html(plain, style_map=_STYLES, convert_image=lambda _: [])
        yield from _margins(document)
    except (BadZipFile, LookupError, ValueError, SyntaxError, RecursionError) as error:
        raise BadInputError("this is not a .docx file, or it is damaged.", path) from error
    yield from _with_tabbed_tables(map(_as_item, html_parts(Mapped.verbatim(html.value))))
    if pictures := document.element.body.xpath(_PICTURES):
        yield Unread(f"pictures, charts and embedded files are not read. It has {len(pictures)}.")

"""A PDF's pages, as words with their places. `pdf_layout` puts those in reading order."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple

from rte_mln.documents.laid_out import PAGE
from rte_mln.documents.parts import TICKED, UNTICKED, Block, Part, Table, Unread, raised
from rte_mln.documents.pdf_layout import Ruled, Word, lines_of, page_parts, runs_on, text_of
from rte_mln.errors import BadInputError, Source, reading
from rte_mln.pairs import MAX_TEXT_CHARACTERS
from rte_mln.text.mapped import Mapped, join

# The share of a page's height, at the top and at the bottom, where running lines stand.
_MARGIN = 0.12
# A raised mark is at most this share of its neighbour's size.
_SMALL = 0.85
# A picture that covers this share of a page is likely to say something.
_LARGE_PICTURE = 0.1
_UNMAPPED = re.compile(r"\(cid:\d+\)")
_NOTE = re.compile(r"(?:\d{1,2} |[⁰¹²³⁴⁵⁶⁷⁸⁹*†‡]+ ?)[A-Zh].*[.\w/]$", re.DOTALL)
_PAGE_NUMBER = re.compile(r"(?:page|p\.)?\W*#(?:\W*(?:of)? ?\d*)?", re.IGNORECASE)


class _Page(NamedTuple):
    words: list[Word]
    tables: list[Ruled]
    height: float
    problems: list[str]


def _level_marks(characters: list[dict[str, Any]]) -> None:
    """Put each raised mark on its line, as a character that is raised itself."""
    base = None
    for one in characters:
        is_raised = (
            base is not None
            and one["size"] <= _SMALL * base["size"]
            and base["top"] - base["size"] / 2 < one["top"]
            and one["bottom"] < base["bottom"] - base["size"] / 5
            and -1 < one["x0"] - base["x1"] < base["size"] / 2
        )
        if base and is_raised:
            one.update({key: base[key] for key in ("top", "bottom", "doctop", "size")})
            one["text"] = raised(one["text"])
        base = one


def _form_values(page: Any) -> Iterator[Word]:
    from pdfminer.pdftypes import resolve1
    from pdfminer.utils import decode_text

    for note in page.annots:
        own = note["data"]
        field = (resolve1(own.get("Parent")) or {}) | own
        value = resolve1(field.get("V"))
        if getattr(resolve1(field.get("FT")), "name", "") == "Btn":
            state = getattr(resolve1(own.get("AS", value)), "name", "Off")
            value = UNTICKED if state == "Off" else TICKED
        elif getattr(own.get("Subtype"), "name", "") == "FreeText":
            value = note["contents"]
        if text := decode_text(value) if isinstance(value, bytes) else value:
            middle, size = (note["top"] + note["bottom"]) / 2, 10
            yield Word(str(text), note["x0"], note["x1"], middle - size / 2, size, False)


def _ruled(table: Any, words: list[Word]) -> Ruled:
    def within(box: tuple[float, ...], x: float, y: float) -> bool:
        return box[0] <= x < box[2] and box[1] <= y < box[3]

    lefts, tops = (sorted({cell[side] for cell in table.cells}) for side in (0, 1))
    rows = [[""] * len(lefts) for _ in tops]
    for cell in table.cells:
        own = [w for w in words if within(cell, (w.left + w.right) / 2, w.top + w.size / 2)]
        text = " ".join(map(text_of, lines_of(own)))
        for row, top in zip(rows, tops, strict=True):
            for column, left in enumerate(lefts):
                if within(cell, left, top):
                    row[column] = text
    inside = {w for w in words if within(table.bbox, (w.left + w.right) / 2, w.top + w.size / 2)}
    return Ruled(rows, table.bbox, inside)


def _read_page(page: Any) -> _Page:
    from pdfplumber.utils.text import extract_words

    _level_marks(page.chars)
    words = []
    for one in extract_words(page.chars, x_tolerance_ratio=0.15, return_chars=True):
        first = one["chars"][0]
        is_bold = "bold" in str(first["fontname"]).lower()
        words.append(Word(one["text"], one["x0"], one["x1"], one["top"], first["size"], is_bold))
    words += _form_values(page)
    found = [_ruled(table, words) for table in page.find_tables()]
    tables = [one for one in found if len(one.rows) > 1 and len(one.rows[0]) > 1 and one.words]
    problems = []
    if not words:
        problems.append("have no text layer")
    elif (
        sum(i["width"] * i["height"] for i in page.images)
        > _LARGE_PICTURE * page.width * page.height
    ):
        problems.append("have large pictures, which are not read")
    if any(_UNMAPPED.search(word.text) for word in words):
        problems.append("have characters that their fonts do not name")
    ruled = set[Word]().union(*(table.words for table in tables))
    return _Page([word for word in words if word not in ruled], tables, page.height, problems)


def _read_pages(file: BinaryIO, path: Source) -> list[_Page]:
    import pdfplumber
    from pdfminer.pdfdocument import PDFPasswordIncorrect
    from pdfminer.psexceptions import PSException
    from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

    # It warns of every small fault that it mends.
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    pages, characters = [], 0
    faults = (PdfminerException, MalformedPDFException, PSException)
    try:
        with reading(path), pdfplumber.open(file) as document:  # type: ignore[arg-type]
            for page in document.pages:
                pages.append(_read_page(page))
                if (characters := characters + len(page.chars)) > MAX_TEXT_CHARACTERS:
                    problem = f"this PDF is over the limit of {MAX_TEXT_CHARACTERS:,} characters."
                    raise BadInputError(f"{problem} Split it.", path)
                page.close()
    except (*faults, ValueError, LookupError, TypeError, RecursionError) as error:
        if any(isinstance(cause, PDFPasswordIncorrect) for cause in error.args):
            raise BadInputError(
                "this PDF needs a password. Save a copy without one.", path
            ) from error
        raise BadInputError("this is not a PDF, or it is damaged.", path) from error
    return pages


def _without_number(line: list[Word], number: int) -> str:
    """A heading such as "Room 2" may have its page's number by chance."""
    text = text_of(line)
    masked = re.sub(rf"\b{number}\b", "#", text, count=1)
    is_heading = line[0].is_bold or len(text.split()) == 2
    return text if is_heading and not _PAGE_NUMBER.fullmatch(masked) else masked


def _remove_running_lines(pages: list[_Page]) -> list[str]:
    """Take out what stands in the margin of most pages, and give it once. Page numbers go."""
    margins = []
    for number, page in enumerate(pages, 1):
        lines = lines_of(page.words)
        outer: dict[str, list[Word]] = {}
        for edge in (lines, lines[::-1]):
            for count in (1, 2):
                rim, rest = edge[:count], edge[count:]
                is_outer = all(abs(one[0].top / page.height - 0.5) > 0.5 - _MARGIN for one in rim)
                is_apart = not rest or abs(rest[0][0].top - rim[-1][0].top) > 1.8 * rest[0][0].size
                if is_outer and is_apart:
                    outer |= {_without_number(one, number): one for one in rim}
        margins.append(outer)
    counts = Counter(text for outer in margins for text in outer)
    running = [text for text, count in counts.items() if count >= max(2, len(pages) / 3)]
    first: dict[str, str] = {}
    for page, outer in zip(pages, margins, strict=True):
        for text in filter(outer.__contains__, running):
            first.setdefault(text, text_of(outer[text]))
            page.words[:] = [word for word in page.words if word not in outer[text]]
    return [line for text, line in first.items() if not _PAGE_NUMBER.fullmatch(text)]


def _on_new_page(part: Part, breaks: str) -> Part:
    if isinstance(part, Table):
        (corner, *others), *rest = part.rows
        return part._replace(rows=[[join(breaks, corner), *others], *rest])
    return part._replace(text=join(breaks, part.text)) if isinstance(part, Block) else part


def _texts(row: Sequence[Mapped]) -> list[str]:
    return [cell.text.strip() for cell in row]


def _has_figures(row: Sequence[Mapped]) -> bool:
    return any(re.match(r"\W?\d", text) for text in _texts(row)[1:])


def _joined(last: Part, first: Part) -> Part | None:
    """A paragraph or a table that goes on over the end of a page."""
    if isinstance(last, Table) and isinstance(first, Table):
        repeats_header = _texts(last.rows[0]) == _texts(first.rows[0])
        is_new_header = _has_figures(last.rows[-1]) and not _has_figures(first.rows[0])
        is_same = len(last.rows[-1]) == len(first.rows[0]) and (repeats_header or not is_new_header)
        return Table([*last.rows, *first.rows]) if is_same else None
    if isinstance(last, Block) and isinstance(first, Block) and runs_on(last, first):
        return last._replace(text=join(last.text, " ", first.text))
    return None


def _last_above_notes(parts: Sequence[Part]) -> int:
    """A page's footnotes may stand in the middle of a sentence."""
    last = len(parts) - 1
    while last > 0 and isinstance(part := parts[last], Block) and _NOTE.match(part.text.text):
        last -= 1
    return last


def pdf_parts(file: BinaryIO, path: Source) -> list[Part]:
    pages = _read_pages(file, path)
    if not any(page.words or page.tables for page in pages):
        raise BadInputError("this PDF has no text layer. Run OCR on it first.", path)
    running = [Block("paragraph", Mapped.verbatim(line)) for line in _remove_running_lines(pages)]
    sizes = Counter(round(word.size) for page in pages for word in page.words)
    usual = max(sizes, key=sizes.__getitem__, default=0)
    parts: list[Part] = []
    breaks = ""
    for number, page in enumerate(pages):
        own = [*(running if number == 0 else ()), *page_parts(page.words, page.tables, usual)]
        breaks += PAGE
        if own:
            own[0], breaks = _on_new_page(own[0], breaks), ""
            last = _last_above_notes(parts)
            if parts and (whole := _joined(parts[last], own[0])):
                del parts[last]
                own[0] = whole
        parts += own
    for problem in dict.fromkeys(problem for page in pages for problem in page.problems):
        numbers = (str(n) for n, page in enumerate(pages, 1) if problem in page.problems)
        parts.append(Unread(f"these pages {problem}: {', '.join(numbers)}"))
    return parts

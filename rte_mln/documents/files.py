"""The text of a file, which offsets in a prediction count."""

import codecs
import io
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from rte_common.io.files import read_lines
from rte_mln.documents.laid_out import lay_out
from rte_mln.documents.parts import Part
from rte_mln.documents.pdf import pdf_parts
from rte_mln.documents.word import word_parts
from rte_mln.errors import BadInputError, Source, reading
from rte_mln.pairs import MAX_TEXT_CHARACTERS, check_text

BINARY_FORMATS: dict[str, Callable[[BinaryIO, Source], Iterable[Part]]] = {
    ".pdf": pdf_parts,
    ".docx": word_parts,
}
_NOT_READ = (".doc", ".odt", ".rtf", ".ppt", ".pptx", ".xls", ".xlsx", ".epub")
_PAGES = (".html", ".htm", ".xhtml")
_CHARSET = re.compile(rb"""<meta[^<>]+charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)


def read_document(path: Source, encoding: str = "utf-8") -> str:
    """The text of a source, which offsets in a prediction count.

    Args:
        path: A text file of any kind, a `.docx` file, or a PDF with a text layer.
        encoding: That of a text file. In place of UTF-8, a web page's own charset is used.

    Returns:
        A text file as it stands, with its own line ends. A PDF or a `.docx` file as plain text
        that keeps its pages, headings and tables, and names what could not be read.

    Example:
        >>> read_document("datasets/samples/report.txt")[:21]
        'The harbour authority'
    """
    if Path(path).suffix.lower() not in (*BINARY_FORMATS, *_NOT_READ, *_PAGES):
        return _within_limit(read_lines(path, encoding, newline=""), path)
    with reading(path), Path(path).open("rb") as file:
        return document_in(file, path, encoding)


def _declared(file: BinaryIO) -> str:
    declared = _CHARSET.search(file.read(1024))
    file.seek(0)
    with suppress(LookupError):
        name = codecs.lookup(declared[1].decode() if declared else "utf-8").name
        # As in browsers. A declaration that can be read as ASCII is not in UTF-16.
        return {"iso8859-1": "cp1252", "ascii": "cp1252", "utf-16": "utf-8"}.get(name, name)
    return "utf-8"


def document_in(file: BinaryIO, path: Source, encoding: str = "utf-8") -> str:
    """The text of an open file. `path` only names it, and says its kind."""
    suffix = Path(path).suffix.lower()
    if suffix in _NOT_READ:
        raise BadInputError(f"we do not read {suffix} files. Save it as .docx, PDF or text.", path)
    if suffix in BINARY_FORMATS:
        return _within_limit(lay_out(BINARY_FORMATS[suffix](file, path)), path)
    if suffix in _PAGES and encoding == "utf-8":
        encoding = _declared(file)
    with reading(path), io.TextIOWrapper(file, encoding, newline="") as text:
        return _within_limit([text.read(MAX_TEXT_CHARACTERS + 2).removeprefix("\ufeff")], path)


def _within_limit(parts: Iterable[str], path: Source) -> str:
    lines, length = [], 0
    for line in parts:
        lines.append(line)
        if (length := length + len(line)) > MAX_TEXT_CHARACTERS:
            problem = f"this document is over the limit of {MAX_TEXT_CHARACTERS:,} characters."
            raise BadInputError(f"{problem} Split it.", path)
    return check_text("".join(lines), f"document {path}")

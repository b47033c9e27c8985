"""The formats of text, and the blocks that any text is read as."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from rte_mln.documents.delimited import delimited_tables
from rte_mln.documents.grids import with_tables_mended
from rte_mln.documents.html import html_parts
from rte_mln.documents.laid_out import MARK, laid_out_parts
from rte_mln.documents.markdown import markdown_parts
from rte_mln.documents.parts import Block, Part, Table, Unread
from rte_mln.documents.records import records_in
from rte_mln.documents.tables import table_blocks
from rte_mln.documents.values import scale_in
from rte_mln.text.mapped import Mapped
from rte_mln.text.parser import parse_texts
from rte_mln.text.sentences import split_sentences

_HTML = re.compile(
    r"(?:[\s\ufeff]|<!--.*?-->)*+<(?:(?:!doctype|\?xml|html|head|body|meta|main|article|section)\b"
    # Markdown too may open with one of these, but then it seldom ends with a tag.
    r"|(?:h[1-6]|p|div|table|ul|ol)\b.*>\s*$)",
    re.IGNORECASE | re.DOTALL,
)
# So many characters of so many blocks near a table may give its scale.
_NEAR, _NEAR_BLOCKS = 200, 3
_BRACKETED = re.compile(r"\s*\(.*\)\s*")
_Reader = Callable[[Mapped], Iterable[Part | Mapped]]
# A text that opens like one of these is wholly in that format.
WHOLE_FORMATS: dict[re.Pattern[str], _Reader] = {
    re.compile(MARK): laid_out_parts,
    _HTML: html_parts,
}
# In any other text, each of these takes what it knows and leaves the rest to the next.
MIXED_FORMATS: tuple[_Reader, ...] = (records_in, delimited_tables, markdown_parts)


def _parts(text: Mapped, readers: tuple[_Reader, ...]) -> Iterator[Part]:
    for part in readers[0](text):
        if not isinstance(part, Mapped):
            yield part
        elif part.text.strip():
            yield from _parts(part, readers[1:])


def read_parts(text: Mapped) -> Iterator[Part]:
    whole = tuple(read for opening, read in WHOLE_FORMATS.items() if opening.match(text.text))
    for part in _parts(text, whole or MIXED_FORMATS):
        # Markdown's own tables hide any others from the pass over the whole text.
        if not whole and isinstance(part, Block) and part.kind in ("paragraph", "code"):
            for piece in delimited_tables(part.text) if "\n" in part.text.text else [part.text]:
                yield part._replace(text=piece) if isinstance(piece, Mapped) else piece
        else:
            yield part


def _tells_of_an_event(text: str) -> bool:
    """ "It brought in millions" does, and "Amounts are in millions" does not."""
    openings = (text[:end] for _, end in split_sentences(text))
    opening = next(filter(scale_in, openings), text)
    ((words, _),) = parse_texts([opening])
    return any(word.pos == "VERB" and word.child("nsubj") for word in words)


def _note_below(following: Sequence[Part]) -> str:
    """The paragraph under a table, unless it leads to another."""
    if not following or any(isinstance(part, Table) for part in following):
        return ""
    note = following[0]
    text = note.text.text[:_NEAR] if isinstance(note, Block) and note.kind == "paragraph" else ""
    return text if scale_in(text) and not _tells_of_an_event(text) else ""


def _notes_above(preceding: Sequence[Part]) -> Iterator[str]:
    """The text just above a table, and any that is all in brackets a little further up."""
    for distance, part in enumerate(reversed(preceding)):
        if not isinstance(part, Block):
            return
        if not distance or _BRACKETED.fullmatch(part.text.text):
            yield part.text.text[-_NEAR:]


def read_blocks(text: Mapped) -> Iterator[Block | Unread]:
    parts = list(with_tables_mended(read_parts(text)))
    for number, part in enumerate(parts):
        if isinstance(part, Table):
            above = _notes_above(parts[max(number - _NEAR_BLOCKS, 0) : number])
            yield from table_blocks(part, [*above, _note_below(parts[number + 1 : number + 3])])
        else:
            yield part

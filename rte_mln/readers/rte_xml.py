"""The XML of the RTE challenges."""

from collections.abc import Iterator
from pathlib import Path
from xml.parsers import expat

from rte_common.io.files import read_lines
from rte_common.io.tables import Record
from rte_mln.errors import BadInputError, Source, reading

_FIELDS = {"t": "text", "h": "hypothesis"}


def xml_records(path: Source, encoding: str) -> Iterator[Record]:
    """Expat, unlike ElementTree, knows the line of each pair."""
    parser = expat.ParserCreate()
    finished: list[Record] = []
    fields: dict[str, str] = {}
    characters: list[str] = []
    lines: list[int] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag.lower() == "pair":
            lines.append(parser.CurrentLineNumber)
            fields.clear()
            fields.update((name.lower(), value) for name, value in attributes.items())
            fields["label"] = fields.pop("entailment", "") or fields.pop("value", "")
        elif tag.lower() in _FIELDS:
            characters.clear()

    def end(tag: str) -> None:
        if tag.lower() == "pair":
            finished.append(Record(dict(fields), path, lines.pop()))
        elif tag.lower() in _FIELDS:
            fields[_FIELDS[tag.lower()]] = "".join(characters)

    def refuse_entity(name: str, *_: object) -> None:
        problem = f"the XML entity {name} is not supported. Write its text in place."
        raise BadInputError(problem, path, parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = characters.append
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        for chunk in _chunks(path, encoding):
            parser.Parse(chunk)
            yield from finished
            finished.clear()
        parser.Parse("", True)
    except expat.ExpatError as error:
        problem = (
            f"broken XML: {expat.ErrorString(error.code)}. Check that the file is not cut, that "
            "& is written &amp;, and that it is in the encoding that it declares."
        )
        raise BadInputError(problem, path, error.lineno, error.offset + 1) from error
    yield from finished


def _chunks(path: Source, encoding: str) -> Iterator[str | bytes]:
    if encoding != "utf-8" or Path(path).suffix.lower() != ".xml":
        yield from read_lines(path, encoding)
    else:
        # Given bytes, the parser honours the file's own declaration of its encoding.
        with reading(path), Path(path).open("rb") as file:
            yield from file

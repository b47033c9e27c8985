"""JSON, or a record as Python prints it: a field for each value, with its path and its owner.

The `json` module gives no offsets, and refuses the cut or commented records that logs hold.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from mln_models import word_list
from rte_mln.documents.frames import Entries, Value, with_rows_as_records
from rte_mln.documents.inline import without_markup
from rte_mln.documents.parts import DEEPEST, LONG_VALUE_LEVEL, Block, Cell, Unread, too_deep
from rte_mln.documents.values import as_sentence, as_truth, with_dates_spelled
from rte_mln.text.cleaning import clean, common_words
from rte_mln.text.mapped import Mapped, join

_OPENING = re.compile(
    r"""^(?:```\w*\s*\n)?[ \t\ufeff]*+(?=(?:\[\s*+)?\{\s*+(?:"[^"\n]*+"|'[^'\n]*+')\s*+:"""
    r"""|\A\[\s*+"[^"\n]*+"\s*+[,\]])""",
    re.MULTILINE,
)
_CLOSING_FENCE = re.compile(r"\s*```$", re.MULTILINE)
_TOKEN = re.compile(
    r""""(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|[\[\]{}:]|[^\s,:\[\]{}]+""", re.DOTALL
)
_ESCAPE = re.compile(r"\\ud[89ab]\w\w\\ud\w{3}|\\u\w{4}|\\.", re.IGNORECASE)
# "OutdoorSeating" is two words, and "WiFi" one.
_BETWEEN_WORDS = re.compile(
    r"_+|(?<=[a-z])-(?=[a-z])|(?<=[a-z]{3})(?=[A-Z])|(?<=\b[a-z]{2})(?=[A-Z])"
    r"|(?<=[a-z][A-Z][a-z])(?=[A-Z][a-z]{2})"
)
_NAMING_KEYS = ("name", "title", "label", "id")
_COUNTING_KEYS = ("id", "number", "no", "code", "year", "version", "rank", "sku")
_FIGURE = re.compile(r"-?[\d.]+")
_NULL = "unknown"
# Keys that only group others.
_GROUPING_KEYS = ("attributes", "properties", "data", "fields", "info", "details", "metadata")
# Seconds or milliseconds since 1970, for the years from 2001 to 2096.
_UNIX_TIME = re.compile(r"([1-3]\d{9})(?:\d{3}|\.\d+)?")
_LONGEST_VALUE_WORDS = 12
_LONGEST_NAME_WORDS = 5
_SHORTEST_PART = 3


class _Place(NamedTuple):
    owner: Mapped
    path: Mapped
    # The records around the owner's.
    caption: str
    table: int


def _unescaped(match: re.Match[str]) -> str:
    with suppress(ValueError):
        return str(json.loads(f'"{match[0]}"')).encode(errors="replace").decode()
    return match[0][1:]


class _Parser:
    def __init__(self, text: Mapped, start: int) -> None:
        self._text, self._tokens = text, _TOKEN.finditer(text.text, start)
        self.end, self.is_cut = start, False

    def _scalar(self, token: re.Match[str]) -> Mapped:
        written = self._text[slice(*token.span())]
        if len(written) > 1 and token[0][0] in "\"'" and token[0][0] == token[0][-1]:
            return written[1:-1].sub(_ESCAPE, _unescaped)
        is_null = token[0] in ("null", "None")
        return Mapped.standing_for(_NULL, written.span()) if is_null else written

    def entries(self, depth: int = 0) -> Entries:
        """Up to the closing bracket. At depth 0, the one value that the text opens with."""
        if depth > DEEPEST:
            raise too_deep("JSON")
        entries: Entries = []
        key = join()
        for token in self._tokens:
            self.end = token.end()
            if token[0] in ("}", "]"):
                return entries
            if token[0] != ":":
                value = self.entries(depth + 1) if token[0] in ("{", "[") else self._scalar(token)
                entries.append((key, value))
                key = join()
            elif entries and not entries[-1][0] and isinstance(last := entries[-1][1], Mapped):
                key = last
                entries.pop()
            if not depth:
                return entries
        self.is_cut = True
        return [*entries, (join(), key)]


def _parted(word: re.Match[str]) -> str:
    """ "testmode" is "test mode", while "notice" is a word of its own."""
    known, whole = common_words(), word[0]
    if whole not in known:
        for cut in range(len(whole) - _SHORTEST_PART, _SHORTEST_PART - 1, -1):
            if whole[:cut] in known and whole[cut:] in known:
                return f"{whole[:cut]} {whole[cut:]}"
    return whole


def _in_words(key: Mapped) -> Mapped:
    spaced = clean(key.sub(_BETWEEN_WORDS, " "))
    lower = spaced.sub(re.compile(r"\b[A-Z][a-z]+\b"), lambda word: word[0].lower())
    return lower.sub(re.compile(r"\b[a-z]{7,20}\b"), _parted)


def _as_time(value: Mapped, path: Mapped) -> Mapped:
    seconds = _UNIX_TIME.fullmatch(value.text)
    if not seconds or word_list("time_keys").isdisjoint(path.text.split()[-1:]):
        return value
    time = datetime.fromtimestamp(int(seconds[1]), UTC)
    return Mapped.standing_for(f"{time:%B} {time.day}, {time:%Y at %H:%M} UTC", value.span())


def _could_name(value: Mapped) -> bool:
    return value.text[0].isalpha() and as_truth(value) is value and value.text != _NULL


def _is_a_measure(key: str, value: Mapped) -> bool:
    is_figure = bool(_FIGURE.fullmatch(value.text)) or as_truth(value) is not value
    return is_figure and not key.endswith(_COUNTING_KEYS)


def _repeated(entries: Entries) -> frozenset[str]:
    """The keys under which two of these records have the same value, so that it names neither."""
    records = (one for _, one in entries if isinstance(one, list))
    counts = Counter(
        (key.text.lower(), one.text)
        for record in records
        for key, one in record
        if isinstance(one, Mapped)
    )
    return frozenset(key for (key, _), count in counts.items() if count > 1)


def _name_of(record: Entries, is_entry: bool, repeated: frozenset[str]) -> Mapped | None:
    scalars = {key.text.lower(): one for key, one in record if isinstance(one, Mapped) and one}
    short = {key: one for key, one in scalars.items() if one.text.count(" ") < _LONGEST_VALUE_WORDS}
    if name := next((short[key] for key in _NAMING_KEYS if key in short), None):
        return name
    # One of several records goes by its first value, as a table's row does by its first cell.
    key, first = next(iter(scalars.items()), ("", join()))
    # Keys are often sorted, and "age" names no one.
    if _is_a_measure(key, first):
        worded = (
            (key, one) for key, one in short.items() if _could_name(one) and key not in repeated
        )
        key, first = max(
            worded, key=lambda one: one[0].endswith(_NAMING_KEYS), default=(key, first)
        )
    is_short = first.text.count(" ") < _LONGEST_NAME_WORDS
    return first if is_entry and key and is_short and first.text[0].isalnum() else None


def _field(value: Mapped, key: Mapped, place: _Place) -> Iterator[Block | Unread]:
    owner, path = place.owner, place.path
    if len(value.text.split()) > _LONGEST_VALUE_WORDS:
        name = join(path, " of ", owner) if path and owner else path or owner
        yield Block("heading", name, LONG_VALUE_LEVEL)
        yield Block("paragraph", without_markup(value))
        return
    (words,), doubtful = with_dates_spelled([clean(without_markup(value))])
    if doubtful:
        yield Unread(f"the date {doubtful} may have its day or its month first. Use YYYY-MM-DD.")
    words = as_truth(_as_time(words, path)) or Mapped.standing_for("empty", key.span())
    cell = Cell(owner, path, words, caption=place.caption, table=place.table)
    if path:
        yield Block("field", as_sentence(cell), span=join(key, value).span(), cell=cell)
    elif value:
        yield Block("field", value)


def _fields(
    value: Value,
    key: Mapped,
    place: _Place,
    number: int = 0,
    repeated: frozenset[str] = frozenset(),
) -> Iterator[Block | Unread]:
    """`number` is the value's position in an array of several, from 1."""
    if isinstance(value, Mapped) or not value:
        yield from _field(value if isinstance(value, Mapped) else join(), key, place)
        return
    value = with_rows_as_records(value)
    naming = _name_of(value, bool(number), repeated)
    if naming or (number and value[0][0]):
        caption = join(place.path, " of " if place.path and place.owner else "", place.owner).text
        if naming is None or naming.text.isdigit():
            label = next((_in_words(name) for name, one in value if one is naming), place.path)
            owner = join(label or "record", " ", naming or str(number))
        else:
            owner = clean(naming)
        naming_key = next((name for name, one in value if one is naming), None)
        if naming and naming_key:
            path = join(place.path, " ", _in_words(naming_key)).strip()
            cell = Cell(owner, _in_words(naming_key), clean(naming), "", caption, place.table)
            said = as_sentence(cell._replace(row=place.owner, column=path))
            yield Block("field", said, span=join(naming_key, naming).span(), cell=cell)
        place = _Place(owner, join(), caption, place.table)
    among_members = _repeated(value)
    for position, (name, member) in enumerate(value, 1):
        if member is not naming:
            is_group = bool(member) and isinstance(member, list) and name.text in _GROUPING_KEYS
            path = place.path if is_group else join(place.path, " ", _in_words(name)).strip()
            is_entry = not name and len(value) > 1
            own = place._replace(path=path)
            yield from _fields(member, name, own, position * is_entry, among_members)


def records_in(text: Mapped) -> Iterator[Mapped | Block | Unread]:
    """The fields of each record that opens a line, and the text between the records."""
    done = 0
    run: Entries = []

    def fields() -> Iterator[Block | Unread]:
        yield from _fields(run, join(), _Place(join(), join(), "", done)) if run else ()
        run.clear()

    while opening := _OPENING.search(text.text, done):
        if (between := text[done : opening.start()]).text.strip(", \r\n"):
            yield from fields()
            yield between
        parser = _Parser(text, opening.end())
        run += parser.entries()
        if parser.is_cut:
            yield Unread("a JSON record is never closed, so values may be under the wrong keys.")
        fence = _CLOSING_FENCE.match(text.text, parser.end)
        done = fence.end() if fence else parser.end
    yield from fields()
    yield text[done:]

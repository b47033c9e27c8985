"""Answers with their sources, as our own logs and those of other tools hold them."""

import ast
import json
import logging
import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from rte_common.io.tables import Layouts, Record, column_key, from_text_cell
from rte_mln.errors import BadInputError
from rte_mln.pairs import Pair, named_sources, with_sources

_log = logging.getLogger(__name__)
Answer: TypeAlias = Sequence[Any] | Mapping[str, Any] | Pair
# The columns of each part. Where a row has two, the later is often the expected answer, or the
# names of the sources.
ANSWERS = ("actual_output", "response", "answer", "output")
SOURCES = ("retrieved_contexts", "contexts", "retrieval_context", "sources", "context")
QUESTIONS = ("question", "user_input", "input", "query")
_TEXT_KEYS = ("text", "page_content", "content", "context", "chunk", "passage")
_NAME_KEYS = ("name", "title", "source", "file_name", "id")
_PYTHON_STRING = re.compile(r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\"""", re.DOTALL)
_TABLE_ROW = re.compile(r"^\s*\|", re.MULTILINE)
# An answer with nothing in it still needs a pair. This mark has no letter, so it claims nothing.
NOTHING = "\N{HORIZONTAL ELLIPSIS}"


class Logged(NamedTuple):
    answer: str
    # Each with its name.
    sources: list[tuple[str, str]]
    question: str

    def require_source(self) -> None:
        if self.answer.strip() and not any(text.strip() for _, text in self.sources):
            raise BadInputError("this answer has no source to check it against.")

    def pair(self, *, needs_source: bool = True) -> Pair:
        """An empty source keeps its place, so that `[2]` is still the second."""
        if needs_source:
            self.require_source()
        sources = [(name, text if text.strip() else NOTHING) for name, text in self.sources]
        answer = self.answer if self.answer.strip() else NOTHING
        return with_sources(sources or [("source 1", NOTHING)], answer, self.question.strip())


def _as_written(cell: str) -> Any:
    """The list or object that a cell spells in JSON or in Python's notation, or else the cell."""
    bare = cell.strip()
    if not bare.startswith(("[", "{")):
        return cell
    with suppress(ValueError, RecursionError):
        return json.loads(bare)
    # NumPy prints a list with no commas, and Python would read its strings as one.
    strings = _PYTHON_STRING.findall(bare)
    is_flat = strings and bare.endswith("]") and not _PYTHON_STRING.sub("", bare).strip("[], \n\r")
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return list(map(ast.literal_eval, strings)) if is_flat else ast.literal_eval(bare)
    if re.match(r"""\[\s*(?:['"]|\w+\(\w+=)""", bare):
        raise BadInputError("the sources open like a list, and are none. Write them as JSON.")
    return cell


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _is_empty(value: Any) -> bool:
    return _is_missing(value) or str(value) in ("", "[]")


@cache
def _warn_of_choice(chosen: str, other: str) -> None:
    _log.warning("warning: the answer is taken from the column %s, and not %s.", chosen, other)


def _source(number: int, entry: Any) -> tuple[str, str]:
    if _is_missing(entry) or isinstance(entry, str):
        return f"source {number}", "" if _is_missing(entry) else entry
    if not isinstance(entry, Mapping):
        raise BadInputError(f"source {number} is neither a text nor an object with text.")
    text = next((entry[key] for key in _TEXT_KEYS if isinstance(entry.get(key), str)), None)
    if text is None:
        # A tool's result is a record, and is checked as one.
        return f"source {number}", json.dumps(entry, ensure_ascii=False, default=str)
    about = {**entry["metadata"], **entry} if isinstance(entry.get("metadata"), dict) else entry
    return str(next(filter(None, map(about.get, _NAME_KEYS)), f"source {number}")), text


def _sources(value: Any, *, may_have_bars: bool) -> list[tuple[str, str]]:
    if isinstance(value, str):
        written = _as_written(value)
        if isinstance(written, list) and all(isinstance(one, str | dict | None) for one in written):
            value = written
        elif may_have_bars and not _TABLE_ROW.search(value):
            value = value.split("|")
    if _is_missing(value):
        return []
    entries = value.tolist() if hasattr(value, "tolist") else value
    entries = entries if isinstance(entries, list | tuple) else [entries]
    return [_source(number, entry) for number, entry in enumerate(entries, 1)]


def field_at(fields: Mapping[str, Any], path: str) -> Any:
    """Dots lead into objects and lists. Raises `LookupError` where there is no such field."""
    if column_key(path) in fields:
        return fields[column_key(path)]
    value: Any = fields
    for step in path.split("."):
        value = _as_written(value) if isinstance(value, str) else value
        if isinstance(value, Mapping):
            value = {column_key(str(key)): one for key, one in value.items()}[column_key(step)]
        elif isinstance(value, list) and step.lstrip("-").isdigit():
            value = value[int(step)]
        else:
            raise LookupError(path)
    return value


def _text(value: Any, part: str) -> str:
    if isinstance(value, list | dict):
        raise BadInputError(f"the {part} must be text. Name a field within it, with dots.")
    return "" if _is_missing(value) else str(value)


class LogLayout(NamedTuple):
    """The columns that the user named. Any other goes by its usual names."""

    answer: str | None = None
    sources: str | None = None
    question: str | None = None

    @property
    def headers(self) -> Layouts:
        """What a table's header must have. A nested field may have a column, or lie within one."""
        answers, sources = (
            [column_key(name), column_key(name.partition(".")[0])] if name else usual
            for name, usual in ((self.answer, ANSWERS), (self.sources, SOURCES))
        )
        return list(dict.fromkeys((one, other) for one in answers for other in sources))

    def fits(self, record: Record) -> bool:
        return any(record.fields.keys() >= set(names) for names in self.headers)

    def _value(self, fields: Mapping[str, Any], part: str, usual: Sequence[str]) -> Any:
        named = getattr(self, part)
        with suppress(LookupError):
            if named:
                return field_at(fields, named)
            present = [name for name in usual if name in fields]
            filled = [name for name in present if not _is_empty(fields[name])]
            # A table may have a column for each tool. Only in DeepEval's does an empty one count.
            if present[0] != "actual_output":
                present = filled or present
            if part == "answer" and len(filled) > 1:
                _warn_of_choice(present[0], filled[-1])
            return fields[present[0]]
        if part == "question" and not named:
            return ""
        raise BadInputError(
            f"this row has no {named or part}. Its columns are {', '.join(fields)}; choose among "
            f"them with `{part}_column=`."
        )

    def read(self, fields: Mapping[str, Any]) -> Logged:
        sources = self._value(fields, "sources", SOURCES)
        return Logged(
            from_text_cell(_text(self._value(fields, "answer", ANSWERS), "answer")),
            _sources(sources, may_have_bars="actual_output" in fields),
            _text(self._value(fields, "question", QUESTIONS), "question"),
        )


def answer_pair(answer: Answer) -> Pair:
    if isinstance(answer, Pair):
        return answer
    if isinstance(answer, Mapping):
        return LogLayout().read({column_key(key): one for key, one in answer.items()}).pair()
    if isinstance(answer, str) or not isinstance(answer, Sequence) or len(answer) not in (2, 3):
        raise BadInputError(f"give (answer, sources[, question]) or a mapping, not {answer!r:.60}.")
    text, sources, question = (*answer, "")[:3]
    return Logged(_text(text, "answer"), named_sources(sources), question or "").pair()

"""A text with its hypothesis, and the labels that a pair can have."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rte_mln.errors import BadInputError, Source

_log = logging.getLogger(__name__)
ENTAILMENT = "entailment"
NOT_ENTAILMENT = "not_entailment"
CONTRADICTION = "contradiction"
NEUTRAL = "neutral"
MAX_TEXT_CHARACTERS = 1_000_000
MAX_HYPOTHESIS_CHARACTERS = 100_000
MAX_QUESTION_CHARACTERS = 5_000
# What parts several sources, where they lie end to end as one text.
SOURCE_GAP = "\n\n"
_SPELLINGS = {
    **dict.fromkeys(["entailment", "entails", "entailed", "true", "yes"], ENTAILMENT),
    **dict.fromkeys(["not entailment", "no entailment", "non entailment"], NOT_ENTAILMENT),
    **dict.fromkeys(["nonentailment", "not entailed", "false", "no"], NOT_ENTAILMENT),
    **dict.fromkeys(["supported", "faithful"], ENTAILMENT),
    **dict.fromkeys(["unsupported", "rejected", "unfaithful"], NOT_ENTAILMENT),
    **dict.fromkeys(["contradiction", "contradicted", "contradicts"], CONTRADICTION),
    **dict.fromkeys(["neutral", "unknown"], NEUTRAL),
}


def read_label(spelling: object) -> str:
    words = " ".join(str(spelling).lower().replace("_", " ").replace("-", " ").split())
    if words in _SPELLINGS:
        return _SPELLINGS[words]
    if words.replace(".", "").isdigit():
        raise BadInputError(
            f"unknown label {spelling!r}: a number is ambiguous, as 0 is entailment in GLUE. "
            "State the mapping, such as `labels={0: 'entailment', 1: 'not_entailment'}`."
        )
    raise BadInputError(
        f"unknown label {spelling!r}. Use entailment, not_entailment, contradiction, neutral, "
        "true, false, yes or no, or state its meaning with `labels={'NAME': 'entailment'}`."
    )


@dataclass(frozen=True)
class Pair:
    """A text and a hypothesis.

    Args:
        text: What is given.
        hypothesis: What is claimed.
        label: The gold label, as a bool or in any challenge's spelling. It is stored in ours.
        id: Any name for the pair, which its prediction repeats.
        question: What was asked, if the hypothesis is a reply such as "Yes" or "In 2009".

    Example:
        >>> Pair("Rain fell.", "It rained.", "YES").label
        'entailment'
    """

    text: str
    hypothesis: str
    label: str | bool | None = None
    id: str | int | None = None
    # The whole row that the pair was read from, under the file's own column names.
    row: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False, kw_only=True)
    question: str = field(default="", repr=False, kw_only=True)
    # The name and the length of each source, if the text is several end to end.
    _sources: tuple[tuple[str, int], ...] = field(default=(), repr=False, kw_only=True)

    def __post_init__(self) -> None:
        if self.question:
            check_text(self.question, "question", MAX_QUESTION_CHARACTERS)
        limits = {"text": MAX_TEXT_CHARACTERS, "hypothesis": MAX_HYPOTHESIS_CHARACTERS}
        for name, limit in limits.items():
            check_text(getattr(self, name), name, limit)
        if self.label is not None:
            object.__setattr__(self, "label", read_label(self.label))


class Document(NamedTuple):
    """One source, and where it begins in a pair's text."""

    name: str
    text: str
    start: int


def named_sources(sources: str | Sequence[str] | Mapping[str, str]) -> list[tuple[str, str]]:
    if isinstance(sources, Mapping):
        return [(str(name), text) for name, text in sources.items()]
    if isinstance(sources, str | bytes) or not isinstance(sources, Iterable):
        sources = [sources]
    return [(f"source {number}", text) for number, text in enumerate(sources, 1)]


def with_sources(sources: Sequence[tuple[str, str]], answer: str, question: str = "") -> Pair:
    """The pair of an answer and some sources, each a name and a text."""
    if not sources:
        raise BadInputError("there is no source. Give at least one.")
    texts = [check_text(text, f"text of {name}") for name, text in sources]
    lengths = tuple((name, len(text)) for name, text in sources)
    check_text(answer, "answer", MAX_HYPOTHESIS_CHARACTERS)
    return Pair(SOURCE_GAP.join(texts), answer, question=question, _sources=lengths)


def documents_of(pair: Pair) -> tuple[Document, ...]:
    documents, start = [], 0
    for name, length in pair._sources or [("text", len(pair.text))]:
        documents.append(Document(name, pair.text[start : start + length], start))
        start += length + len(SOURCE_GAP)
    return tuple(documents)


def as_pair(pair: Pair | Iterable[Any]) -> Pair:
    if isinstance(pair, Pair):
        return pair
    if isinstance(pair, tuple | list) and 2 <= len(pair) <= 4:
        return Pair(*pair)
    raise BadInputError(
        f"a pair is a Pair or a (text, hypothesis[, label]) tuple, not {pair!r:.60}."
    )


def with_gold_labels(pairs: list[Pair], source: Source | None = None) -> list[Pair]:
    """The pairs that have a label. The number of the others is reported."""
    labelled = [pair for pair in pairs if pair.label is not None]
    if not labelled:
        problem = "no pair has a label. Add a column named label, or pass `columns={'label': ...}`."
        raise BadInputError(problem, source)
    if missing := len(pairs) - len(labelled):
        _log.warning("%d of %d pairs have no gold label, and are left out.", missing, len(pairs))
    return labelled


def check_text(value: object, name: str, limit: int = MAX_TEXT_CHARACTERS) -> str:
    if not isinstance(value, str):
        raise BadInputError(f"the {name} must be a string, not {type(value).__name__}.")
    if not value.strip():
        raise BadInputError(f"the {name} is empty. Give at least one word.")
    if len(value) > limit:
        raise BadInputError(f"the {name} has {len(value):,} characters; the limit is {limit:,}.")
    try:
        value.encode()
    except UnicodeError as error:
        raise BadInputError(f"the {name} is not valid Unicode. Pass it as UTF-8.") from error
    return value


def gold_spans(pair: Pair) -> list[tuple[int, int]] | None:
    """The hypothesis's faulty spans, if its row has a column `unsupported`."""
    value = pair.row.get("unsupported")
    if value in (None, ""):
        return None
    try:
        spans = json.loads(value) if isinstance(value, str) else value
        return [(int(start), int(end)) for start, end in spans]
    except (ValueError, TypeError) as error:
        problem = f"in pair {pair.id}, unsupported must list offsets, such as [[0, 12], [20, 25]]."
        raise BadInputError(problem) from error

"""Find a pair's parts among the columns of a row."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from rte_common.io.tables import Layouts, Record, column_key
from rte_mln.errors import BadInputError, InputError
from rte_mln.pairs import Pair, read_label
from rte_mln.readers.logs import LogLayout

# Ours; SuperGLUE's; that of GLUE, SNLI, MNLI and HANS; and SICK's.
_SIDES = (
    ("text", "hypothesis"),
    ("premise", "hypothesis"),
    ("sentence1", "sentence2"),
    ("sentence_a", "sentence_b"),
)
_USUAL_NAMES = {
    "label": ("gold_label", "label", "entailment_judgment", "entailment_label"),
    "id": ("id", "pairid", "pair_id", "idx", "index"),
}
# SNLI marks a pair with no agreed label by "-", and Hugging Face's copies by -1.
_NO_GOLD = ("", "-", "-1")


def _label_key(spelling: object) -> str:
    """A spreadsheet may hold the label 1 as 1.0."""
    with suppress(ValueError):
        return f"{float(str(spelling).replace(',', '.')):g}"
    return " ".join(str(spelling).lower().split())


class Layout:
    """`columns` names the column of a part, or None to leave it unread. `labels` maps spellings."""

    def __init__(self, columns: Mapping[str, str | None], labels: Mapping[str, object]) -> None:
        if unknown := set(columns) - {"text", "hypothesis", *_USUAL_NAMES}:
            raise BadInputError(
                f"a pair has no {min(unknown)}: only text, hypothesis, label and id."
            )
        self._named = {part: name and column_key(name) for part, name in columns.items()}
        self._labels = {_label_key(key): read_label(label) for key, label in labels.items()}
        text, hypothesis = self._named.get("text"), self._named.get("hypothesis")
        self._sides = list(dict.fromkeys((text or a, hypothesis or b) for a, b in _SIDES))
        self._log = LogLayout()
        self.sides: Layouts = (
            self._sides if text or hypothesis else [*self._sides, *self._log.headers]
        )

    def pair(self, record: Record, position: int, document: str = "") -> Pair:
        """A `document` takes the place of the row's own text."""
        sides: tuple[str, ...] = max(
            self._sides, key=lambda names: len(record.fields.keys() & names)
        )
        is_named = bool(self._named.get("text") or self._named.get("hypothesis"))
        if not (is_named or record.fields.keys() >= set(sides)) and self._log.fits(record):
            sides = ()
        for name in (*sides, *filter(None, self._named.values())):
            if name not in record.fields:
                raise record.error(
                    f"this pair has no {name}. Its columns are {', '.join(record.fields)}; "
                    "choose among them with `columns={'text': ..., 'hypothesis': ...}`."
                )
        spelling, id_column = record.text(self._column("label", record)), self._column("id", record)
        given = record.fields.get(id_column)
        identifier = given if isinstance(given, int) else record.text(id_column) or position
        key = _label_key(spelling)
        label = self._labels.get(key, None if key in _NO_GOLD else spelling)
        row = {record.spellings.get(name, name): value for name, value in record.fields.items()}
        asked = record.fields.get("question")
        question = asked.strip() if isinstance(asked, str) and "question" not in sides else ""
        try:
            if not sides:
                logged = self._log.read(record.fields).pair(needs_source=False)
                return replace(logged, label=label, id=identifier, row=row)
            text, hypothesis = map(record.text, sides)
            return Pair(document or text, hypothesis, label, identifier, row=row, question=question)
        except InputError as error:
            raise record.error(error.problem) from error

    def _column(self, part: str, record: Record) -> str:
        usual = next((name for name in _USUAL_NAMES[part] if name in record.fields), None)
        # In the output of `audit` that is the model's own verdict.
        if usual == "label" and record.fields.keys() >= {"fingerprint", "outcome"}:
            usual = None
        return self._named.get(part, usual) or "\0"

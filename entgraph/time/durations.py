"""How long an eventuality lasts, learned from what the corpus itself says ("for three years")."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from entgraph.predicates import main_verb
from entgraph.wordnet import WordNet
from rte_common.errors import BadInputError, Source, check_version, reading
from rte_common.io.files import atomic_text

DEFAULT_WINDOW = 5
# The paper's nine classes, and the days by which each widens an interval on both sides.
WINDOWS = {
    **dict.fromkeys(["seconds", "minutes", "hours", "days"], DEFAULT_WINDOW),
    **{"weeks": 15, "months": 30, "years": 365, "decades": 3650, "centuries": 36500},
}
CLASSES = list(WINDOWS)
FORMAT_VERSION = 1
_SECONDS = [1, 60, 3600, 86400, 604800, 2592000, 31536000, 315360000, 3153600000]
_MIN_STATEMENTS = 3
# Events such as a win or an arrival have no extent, and a duration beside them is rare and
# usually about something else. A verb must state one this often to count as lasting.
_MIN_SHARE = 0.004


def duration_class(unit: str, count: float = 1) -> str | None:
    """The class of `count` units: 30 months are years. None if `unit` is no unit of time."""
    name = "centuries" if unit == "century" else f"{unit}s"
    if name not in WINDOWS:
        return None
    seconds = max(count, 1) * _SECONDS[CLASSES.index(name)]
    return CLASSES[int(np.searchsorted(_SECONDS, seconds, "right")) - 1]


class DurationModel:
    """For each predicate, its count of statements in each class, and then of all mentions."""

    def __init__(self, counts: Mapping[str, list[int]], wordnet: WordNet) -> None:
        self._counts = counts
        self._wordnet = wordnet
        self._pooled: dict[tuple[str, str], NDArray[np.int64]] = defaultdict(
            lambda: np.zeros(len(CLASSES) + 1, np.int64)
        )
        for predicate, row in counts.items():
            for level in self._levels(predicate):
                self._pooled[level] += row

    def _levels(self, predicate: str) -> list[tuple[str, str]]:
        verb = main_verb(predicate)
        synsets = [*self._wordnet.senses(verb, "v")[:1], *self._wordnet.hypernyms(verb, "v")]
        return [("predicate", predicate), ("verb", verb), *(("synset", name) for name in synsets)]

    def classify(self, predicate: str) -> str | None:
        """The median class at the most specific level with enough to go on."""
        for level in self._levels(predicate):
            if (row := self._pooled.get(level)) is None:
                continue
            stated, mentions = row[:-1].cumsum(), row[-1]
            if stated[-1] >= _MIN_STATEMENTS or mentions * _MIN_SHARE >= _MIN_STATEMENTS:
                if stated[-1] < mentions * _MIN_SHARE:
                    return None
                return CLASSES[int(np.searchsorted(stated, stated[-1] / 2))]
        return None

    @classmethod
    def learn(
        cls, mentions: Iterable[tuple[str, str | None, int]], wordnet: WordNet
    ) -> "DurationModel":
        """Learn from rows of predicate, stated class or None, and count."""
        counts: dict[str, list[int]] = defaultdict(lambda: [0] * (len(CLASSES) + 1))
        for predicate, stated, count in mentions:
            counts[predicate][-1] += count
            if stated:
                counts[predicate][CLASSES.index(stated)] += count
        # The long tail of predicates that never state a duration is kept under its verbs.
        for predicate in [name for name, row in counts.items() if not any(row[:-1])]:
            if main_verb(predicate) != predicate and counts[predicate][-1] < 100:
                counts[main_verb(predicate)][-1] += counts.pop(predicate)[-1]
        return cls({name: row for name, row in counts.items() if sum(row) > 1}, wordnet)

    def save(self, path: Source) -> None:
        content = {"format_version": FORMAT_VERSION, "classes": CLASSES, "counts": self._counts}
        with atomic_text(path) as file:
            json.dump(content, file, sort_keys=True, separators=(",", ":"))

    @classmethod
    def load(cls, path: Source, wordnet: WordNet) -> "DurationModel":
        with reading(path):
            packed = Path(path).read_bytes()
        try:
            content = json.loads(packed)
            check_version(content["format_version"], FORMAT_VERSION, "duration model", path)
            return cls(content["counts"], wordnet)
        except (ValueError, LookupError, TypeError) as error:
            problem = "this is not a duration model. Make one with `rte-mln graph durations`."
            raise BadInputError(problem, path) from error

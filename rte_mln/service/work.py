"""Answer requests with a model. Nothing here reads a file that a request names."""

import io
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias

from rte_common.io.records import rows_in_lines
from rte_mln.classifiers.markov import MarkovClassifier
from rte_mln.documents.files import document_in
from rte_mln.documents.units import read_text
from rte_mln.features.lexicons.facts import facts_in
from rte_mln.model.loading import with_facts
from rte_mln.model.model import Model, check_resources, markov
from rte_mln.pairs import Pair
from rte_mln.pipeline.batches import in_batches
from rte_mln.pipeline.stages import Pipeline
from rte_mln.prediction import Prediction
from rte_mln.reports.pages import render_review
from rte_mln.reports.review import record_of
from rte_mln.text.mapped import Mapped

Reply: TypeAlias = Literal["check", "review", "predict"]
# Someone who is adjusting rules sends the same ones again and again.
_RECENT_ADDITIONS = 8
_RULE_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_FACT_COMMENT = re.compile(r"^#.*", re.MULTILINE)
_FIRST_PAIR = (
    "The mayor opened a library. It is 3 km away.",
    "The mayor closed a library 2 miles away.",
)


class Additions(NamedTuple):
    """The text of a facts file, and of a rule file."""

    facts: str = ""
    rules: str = ""


@dataclass(frozen=True)
class Question:
    pairs: Sequence[Pair]
    reply: Reply
    threshold: float = 0.5
    additions: Additions = field(default_factory=Additions)

    @property
    def size(self) -> int:
        return sum(len(pair.text) + len(pair.hypothesis) for pair in self.pairs)

    def can_join(self, other: "Question") -> bool:
        splits_alike = (self.reply == "predict") == (other.reply == "predict")
        return splits_alike and self.additions == other.additions


class Upload(NamedTuple):
    name: str
    content: bytes


class Answerer:
    def __init__(self, model: Model, max_groundings: int) -> None:
        self._shared = model._pipeline(threshold=0.5)
        # The parser, the encoder and the graph load now, so that no request waits for them.
        self._shared.run([Pair(*_FIRST_PAIR)])
        if isinstance(classifier := self._shared.classifier, MarkovClassifier):
            limited = replace(classifier, max_groundings=max_groundings)
            self._shared = replace(self._shared, classifier=limited)
        self._pipeline = lru_cache(_RECENT_ADDITIONS)(self._with_additions)

    def _with_additions(self, additions: Additions) -> Pipeline:
        classifier, knowledge = self._shared.classifier, self._shared.knowledge
        rules = "".join(io.StringIO(additions.rules.removeprefix("\ufeff"), newline=None))
        # Someone who comments out their only rule has none, and that is no fault.
        if _RULE_COMMENT.sub("", rules).strip():
            classifier = markov(classifier, "rules").with_rules("rules", rules, confined=True)
            check_resources(classifier, knowledge)
        if _FACT_COMMENT.sub("", additions.facts).strip():
            lines = io.StringIO(additions.facts.removeprefix("\ufeff"), newline=None)
            stated = facts_in(rows_in_lines(lines, "facts", has_title=False), "facts")
            knowledge = with_facts(knowledge, classifier, stated)
        return replace(self._shared, classifier=classifier, knowledge=knowledge)

    def answer(self, tasks: Sequence[Question] | Upload) -> list[str]:
        """The body of the reply to each. Questions that come together can all join one another."""
        if isinstance(tasks, Upload):
            text = document_in(io.BytesIO(tasks.content), tasks.name)
            warnings = read_text(Mapped.verbatim(text)).warnings
            return [json.dumps({"text": text, "warnings": warnings})]
        first = tasks[0]
        shared = replace(self._pipeline(first.additions), always_split=first.reply != "predict")
        if len(tasks) == 1:
            run = replace(shared, threshold=first.threshold).run
            return [_body(first, [answer for answer, _ in in_batches(run, first.pairs)])]
        # They share the parser and the encoder. Each is numbered and decided as if it were alone.
        pairs = [pair for one in tasks for pair in one.pairs]
        numbers = [n for one in tasks for n in range(1, len(one.pairs) + 1)]
        examined, bodies = iter(shared.examine(pairs, numbers)), []
        for one in tasks:
            own = list(islice(examined, len(one.pairs)))
            decided = replace(shared, threshold=one.threshold).decide(own)
            bodies.append(_body(one, [answer for answer, _ in decided]))
        return bodies


def _body(question: Question, answers: list[Prediction]) -> str:
    if question.reply == "review":
        return render_review(record_of(answers[0]))
    if question.reply == "check":
        return json.dumps(answers[0].to_dict())
    return json.dumps({"predictions": [answer.to_dict() for answer in answers]})

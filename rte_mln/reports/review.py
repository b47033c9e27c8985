"""What the review of one answer shows. It is drawn from JSON, so an audit's output serves too."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from functools import partial
from itertools import pairwise
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from rte_mln.pairs import ENTAILMENT, documents_of
from rte_mln.reports.drawing import Stretch, draw, draw_plain, tagged
from rte_mln.reports.segments import verdict
from rte_mln.text.sentences import Span

if TYPE_CHECKING:
    from rte_mln.prediction import Prediction

_WORD = re.compile(r"\w+(?:[.,]\d+)*")
_LONGEST_COUNTERPART = 6


def record_of(prediction: Prediction) -> dict[str, Any]:
    """As a row of an audit's output."""
    pair = prediction._pair
    sources = [{"name": name, "text": text} for name, text, _ in documents_of(pair)]
    return prediction.to_dict() | {
        "question": pair.question,
        "answer": pair.hypothesis,
        "sources": sources,
    }


def _claim_span(number: int, claim: Any, words: Markup, is_first: bool) -> Markup:
    sign, word = verdict(claim)
    button = Markup(' role="button" tabindex="0" aria-pressed="false" data-sign="{}"').format(sign)
    span = Markup('<span class="claim {}" data-claim="{}" title="{}"{}>{}</span>')
    return span.format(word, number, word, button if is_first else "", words)


def _classed(name: str, title: str, words: Markup, _: bool) -> Markup:
    return Markup('<span class="{}" title="{}">{}</span>').format(name, title, words)


def _evidence_span(claims: list[int], words: Markup, _: bool) -> Markup:
    span = Markup('<span class="evidence" data-claims="{}">{}</span>')
    return span.format(" ".join(map(str, claims)), words)


class Review:
    def __init__(self, record: Mapping[str, Any]) -> None:
        self.result = json.loads(json.dumps(record), object_hook=lambda own: SimpleNamespace(**own))
        self.claims = self.result.claims
        self.rejected = [claim for claim in self.claims if claim.label != ENTAILMENT]
        self.doubtful = [claim for claim in self.claims if claim.doubtful]
        self.miscited = [claim for claim in self.claims if claim.miscited]
        # All that a label needs besides its claim.
        self.given = json.dumps({key: record[key] for key in ("question", "sources")})

    def answer(self) -> Markup:
        claims = [
            Stretch(claim.start, claim.end, partial(_claim_span, number, claim))
            for number, claim in enumerate(self.claims)
        ]
        skip = partial(_classed, "skipped", "This makes no claim, and is not checked")
        wrong = partial(_classed, "miscited", "Wrong citation")
        cited = (one for claim in self.miscited for one in claim.citations if not one.supported)
        return draw(
            self.result.answer,
            [*claims, *(Stretch(one.start, one.end, skip) for one in self.result.skipped)],
            [Stretch(one.start, one.end, wrong) for one in cited],
            tagged("mark", [span for claim in self.claims for span in claim.unsupported]),
        )

    def sources(self) -> Iterator[tuple[str, Markup]]:
        for position, source in enumerate(self.result.sources):
            users: dict[Span, list[int]] = defaultdict(list)
            for number, claim in enumerate(self.claims):
                for quotation in claim.evidence:
                    if quotation.source == position:
                        users[quotation.start, quotation.end].append(number)
            stretches = []
            for start, end in pairwise(sorted({edge for span in users for edge in span})):
                own = [
                    n for (first, last), ns in users.items() if first <= start < last for n in ns
                ]
                stretches += [Stretch(start, end, partial(_evidence_span, own))] if own else []
            yield source.name, draw(source.text, stretches)

    def quoted(self, claim: Any, quotation: Any) -> Markup:
        """With the words that stand where the claim's faulty ones do."""
        text = quotation.reading
        if claim.label == ENTAILMENT:
            return draw_plain(text, [])
        named = (reason.text for reason in claim.reasons if reason.weight < 0 and reason.text)
        if marks := [
            m.span()
            for words in named
            for m in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text)
        ]:
            return draw_plain(text, marks)
        ours, theirs = list(_WORD.finditer(claim.text)), list(_WORD.finditer(text))
        faulty = {
            number
            for number, word in enumerate(ours)
            if any(start <= claim.start + word.start() < end for start, end in claim.unsupported)
        }
        claimed, given = ([word[0].lower() for word in side] for side in (ours, theirs))
        matcher = SequenceMatcher(None, claimed, given)
        marks = [
            (theirs[c].start(), theirs[d - 1].end())
            for kind, a, b, c, d in matcher.get_opcodes()
            if kind == "replace"
            and faulty.intersection(range(a, b))
            and d - c <= _LONGEST_COUNTERPART
        ]
        return draw_plain(text, marks)

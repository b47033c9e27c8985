"""What a model answers."""

import json
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from rte_mln.pairs import ENTAILMENT, Pair
from rte_mln.reports.pages import Picture

SUPPORTED, REJECTED, NO_CLAIM = OUTCOMES = ("supported", "rejected", "no_claim")
# Keys that are left out where they would be null.
_OPTIONAL = ("id", "page")


@dataclass(frozen=True)
class Reason:
    """One term of the log-odds of entailment. A positive weight speaks for entailment.

    Attributes:
        reason: The formula in words.
        weight: What it adds to the log-odds.
        formula: The formula as the rule file has it.
        evidence: The atoms that made it fire.
        text: The words of the text that it is about.
        hypothesis: Those of the hypothesis.

    Example:
        >>> import rte_mln
        >>> rte_mln.load().predict("Owls hunt.", "Owls hunt.").reasons[0].reason
        'The hypothesis repeats the text'
    """

    reason: str
    weight: float
    formula: str = ""
    evidence: tuple[str, ...] = ()
    # The words that it is about, on either side.
    text: str = ""
    hypothesis: str = ""
    # Where those lie in the claim, as it was read.
    _spans: tuple[tuple[int, int], ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Phrase:
    """Words of the text or the hypothesis, and their character offsets there."""

    words: str
    start: int
    end: int


# A frame: its predicate, with the role V, and then its arguments.
Roles: TypeAlias = tuple[tuple[str, Phrase], ...]


@dataclass(frozen=True)
class RoleAlignment:
    role: str
    text: Phrase
    hypothesis: Phrase
    similarity: float


@dataclass(frozen=True)
class FrameAlignment:
    text: Phrase
    hypothesis: Phrase
    similarity: float
    arguments: tuple[RoleAlignment, ...]


@dataclass(frozen=True)
class Effect:
    """A hard rule, or one with a hidden predicate. Its effect is no term of a sum."""

    reason: str
    formula: str
    hard: bool
    # The probability of entailment if this one formula were removed.
    probability_without: float


@dataclass(frozen=True)
class Decision:
    """What a classifier makes of a pair, before any threshold."""

    probabilities: dict[str, float]
    bias: float
    reasons: tuple[Reason, ...]
    effects: tuple[Effect, ...] = ()

    def label(self, threshold: float) -> str:
        if self.probabilities[ENTAILMENT] >= threshold:
            return ENTAILMENT
        others = (label for label in self.probabilities if label != ENTAILMENT)
        return max(others, key=self.probabilities.__getitem__)


@dataclass(frozen=True)
class Quotation:
    """Words of one source. `source` is its position among the sources, from 0."""

    source: int
    source_name: str
    text: str
    start: int
    end: int
    # As it was read: with its lead-in, its speaker or its header, and with no markup.
    reading: str
    # Where it begins in a PDF, from 1.
    page: int | None = None


@dataclass(frozen=True)
class Citation:
    """A mark such as `[2]` in the answer. `source` is None where it names no source."""

    start: int
    end: int
    source: int | None
    # Whether all that the claim cites supports it, taken together.
    supported: bool
    # If not, the positions of the sources that do so alone.
    supported_by: tuple[int, ...] = ()


@dataclass(frozen=True)
class Skipped:
    """A span of the answer that claims nothing."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Claim:
    """One claim of an answer, and its verdict. Offsets count characters of the whole answer."""

    text: str
    start: int
    end: int
    # What was checked: with its lead-in and its pronoun's referent, and with no citation marks.
    reading: str
    label: str
    probability: float
    probabilities: dict[str, float]
    # The words at fault, if it is rejected.
    unsupported: tuple[tuple[int, int], ...]
    evidence: tuple[Quotation, ...]
    # Those that point at faulty words come first.
    reasons: tuple[Reason, ...]
    bias: float
    effects: tuple[Effect, ...]
    _alignment: tuple[FrameAlignment, ...] = field(repr=False)
    _frames: tuple[tuple[Roles, Roles], ...] = field(repr=False)
    # Supported at the threshold in use, though less likely to be so than not.
    doubtful: bool = False
    citations: tuple[Citation, ...] = ()
    # It cites something that is no source, or is supported by other sources than it cites.
    miscited: bool = False

    @property
    def entails(self) -> bool:
        return self.label == ENTAILMENT


@dataclass(frozen=True)
class Prediction(Picture):
    """A decision, with its reasons. Its fields are the keys of `to_dict()`.

    Attributes:
        id: The pair's own.
        entails: Whether `probability` reaches the threshold.
        probability: That of entailment: the least among the claims.
        label: "entailment", or the likeliest other label.
        probabilities: That of each label.
        aligned: Whether any frames are linked.
        bias: With the weights of `reasons`, it sums to the log-odds of entailment against the
            likelier other label, unless there are `effects`.
        reasons: The terms of that sum, the heaviest first.
        effects: What hard rules, and those with hidden predicates, change.
        sentences: The sentences of the text that the decision rests on.
        alignment: The links between frames.
        model: The name of the model that decided.
        claims: Each claim of the hypothesis, with its own verdict, evidence and reasons.
        skipped: The spans of the hypothesis that claim nothing.
        outcome: "supported", "rejected" or "no_claim".
        faithfulness: The share of the claims that are supported, or None if there are none.
        warnings: What could not be read of the sources or the answer.

    Example:
        >>> import rte_mln
        >>> rte_mln.load().predict("Prices rose.", "Prices did not rise.").label
        'contradiction'
    """

    id: str | int | None
    entails: bool
    probability: float
    label: str
    probabilities: dict[str, float]
    aligned: bool
    bias: float
    reasons: tuple[Reason, ...]
    effects: tuple[Effect, ...]
    sentences: tuple[Phrase, ...]
    alignment: tuple[FrameAlignment, ...]
    model: str
    claims: tuple[Claim, ...]
    skipped: tuple[Skipped, ...]
    # These are kept only for the page.
    _pair: Pair = field(repr=False)
    _template: str = field(default="prediction.html", repr=False, compare=False)
    outcome: str = NO_CLAIM
    faithfulness: float | None = None
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return dict(json.loads(json.dumps(self, default=_public_fields)))


def _public_fields(result: object) -> dict[str, Any]:
    fields = ((name, value) for name, value in vars(result).items() if name[0] != "_")
    return {name: value for name, value in fields if value is not None or name not in _OPTIONAL}

"""What every back end offers, and the reading of a text that is longer than its encoder."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rte_mln.errors import BadInputError, InputError
from rte_mln.pairs import CONTRADICTION, ENTAILMENT, read_label

Floats: TypeAlias = NDArray[np.float32]
USUAL_LENGTH = 512
_LEAST_TEXT_TOKENS = 32


class Reading(NamedTuple):
    """What an encoder makes of a text and a claim."""

    # Log-odds, each against the third label.
    entails: float
    contradicts: float
    # For each layer that was asked for, a row for each token of the claim.
    states: tuple[Floats, ...]
    # Those tokens' characters in the claim.
    offsets: tuple[tuple[int, int], ...]
    # For each layer, the state of the opening mark, from which the label is read.
    summaries: tuple[Floats, ...]


class Encoder(Protocol):
    labels: "Labels"

    def read(self, pairs: Sequence[tuple[str, str]], layers: Sequence[int] = ()) -> list[Reading]:
        """Layers count from 1. Of a long text's overlapping windows, the least neutral counts."""


class Labels(NamedTuple):
    """Each label's column. With two labels, contradiction shares neutral's."""

    entailment: int
    contradiction: int
    neutral: int

    @classmethod
    def of(cls, encoder: str, names: Mapping[int, str]) -> "Labels":
        try:
            columns = {read_label(label): int(column) for column, label in names.items()}
            entailment = columns.pop(ENTAILMENT)
            contradiction = columns.pop(CONTRADICTION, None)
            (neutral,) = columns.values()
        except (InputError, KeyError, ValueError) as error:
            raise BadInputError(
                f"the encoder {encoder} has the labels {', '.join(names.values())}. Its id2label "
                "must name entailment, neutral and contradiction, or entailment and not_entailment."
            ) from error
        return cls(entailment, neutral if contradiction is None else contradiction, neutral)

    def odds(self, logits: Sequence[float]) -> tuple[float, float]:
        neutral = logits[self.neutral]
        return logits[self.entailment] - neutral, logits[self.contradiction] - neutral


def windows(sides: Sequence[int | None], length: int, claim: str) -> Iterator[list[int]]:
    """The positions of the tokens of each window. `sides` is 0 in the text, and 1 in the claim."""
    everything = list(range(len(sides)))
    if (excess := len(sides) - length) <= 0:
        yield everything
        return
    in_text = [n for n in everything if sides[n] == 0]
    if (room := len(in_text) - excess) < _LEAST_TEXT_TOKENS:
        raise too_long(claim, length)
    first, end = in_text[0], in_text[-1] + 1
    for start in [*range(first, end - room, room // 2), end - room]:
        yield everything[:first] + everything[start : start + room] + everything[end:]


def too_long(claim: str, length: int) -> InputError:
    return BadInputError(
        f"the hypothesis {claim[:30]!r}… is too long for the encoder, which reads "
        f"{length} tokens. Split it into sentences, or use `model='full'`."
    )


def least_neutral(readings: Sequence[Reading]) -> Reading:
    return max(readings, key=lambda reading: max(reading.entails, reading.contradicts))

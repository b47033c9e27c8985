"""The encoder's scores for a claim against a narrow context and, if it is unsure, a wide one."""

from collections.abc import Sequence
from typing import NamedTuple

from rte_mln.features.encoders.scores import encoder_odds

# From these log-odds of entailment, a wider context seldom changes the answer, and it costs twice
# as much to read.
SURE = 3.0


class Odds(NamedTuple):
    """Log-odds, each against neutral."""

    entails: float
    contradicts: float

    @property
    def margin(self) -> float:
        """Those of entailment against the likelier other label."""
        return self.entails - max(self.contradicts, 0)


def read_narrow(encoder: str, sides: Sequence[tuple[str, str]], *, remember: bool) -> list[Odds]:
    return [Odds(*odds) for odds in encoder_odds(encoder, sides, remember=remember)]


def read_both(
    encoder: str, views: Sequence[tuple[str, str, str]], *, remember: bool
) -> list[tuple[Odds, Odds]]:
    """`views` are a narrow context, a wide one and a claim."""
    narrow = read_narrow(encoder, [(text, claim) for text, _, claim in views], remember=remember)
    unsure = [
        n for n, (text, wider, _) in enumerate(views) if narrow[n].margin < SURE and wider != text
    ]
    again = read_narrow(encoder, [views[n][1:] for n in unsure], remember=remember)
    wide = dict(zip(unsure, again, strict=True))
    return [(odds, wide.get(n, odds)) for n, odds in enumerate(narrow)]

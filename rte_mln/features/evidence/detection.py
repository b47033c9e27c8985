"""Evidence from the detector, which scores each word of a claim and the claim itself."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rte_mln.features.encoders.checkpoints import DEFAULT_ENCODER
from rte_mln.features.encoders.detector import Detection, detect
from rte_mln.features.encoders.scores import encoder_odds
from rte_mln.features.evidence.aligned_pair import AlignedPair, Mention
from rte_mln.features.evidence.registry import DETECTOR, ENCODER, Atoms, register
from rte_mln.features.evidence.restated_proofs import restated, restated_proof
from rte_mln.text.passage import Token

# A word is marked if it is at least this share as doubtful as the worst. Chosen on dev.
_AS_DOUBTFUL = 0.4
_LEAST_DOUBT = 0.01
# So many small words between two marked ones are marked too, so that a phrase is one mark.
_BRIDGE = 2
_ARTICLES = ("a", "an", "the")


def _doubts(pair: AlignedPair, detection: Detection) -> dict[Token, float]:
    shift, doubts = len(pair.setting.topic), {}
    for token in pair.hypothesis.tokens:
        start, end = shift + token.offset, shift + token.offset + len(token.word)
        own = [doubt for first, last, doubt in detection.tokens if first < end and start < last]
        if own and any(map(str.isalnum, token.word)):
            doubts[token] = max(own)
    return doubts


def _weakest_words(pair: AlignedPair, doubts: dict[Token, float]) -> Mention:
    tokens, least = pair.hypothesis.tokens, _AS_DOUBTFUL * max(doubts.values(), default=0)
    doubted = [token for token, doubt in doubts.items() if doubt >= least]
    # The doubt of a word spills onto its article, which tells a reader nothing.
    marked = [token for token in doubted if token.word.lower() not in _ARTICLES] or doubted
    for before, after in pairwise(marked):
        between = tokens[before.index + 1 : after.index]
        if len(between) <= _BRIDGE and not any(token.is_content for token in between):
            marked = [*marked, *between]
    return pair.mention("D", "", marked or tokens)


def _atoms(
    pair: AlignedPair, found: Detection, entails: float, contradicts: float
) -> dict[str, Atoms]:
    doubts = _doubts(pair, found)
    words, pid = _weakest_words(pair, doubts), pair.pid
    margin = entails - float(np.logaddexp(contradicts, 0))
    return {
        "DetectedSupport": [(pid, float(np.logaddexp(found.odds, 0)))],
        "DetectedFault": [(words, pid, float(np.logaddexp(-found.odds, 0)))],
        "WordDoubt": [(pair.word(t), pid, one) for t, one in doubts.items() if one >= _LEAST_DOUBT],
        "EncoderAccepts": [(pid, margin)] if margin > 0 else [],
        "EncoderRejects": [(words, pid, -margin)] if margin < 0 else [],
        "EncoderDenies": [(words, pid, contradicts)] if contradicts > max(entails, 0) else [],
    }


@dataclass(frozen=True)
class Detecting:
    """The extractor of all of these predicates. Training gives it a detector of its own."""

    detect: Callable[[Sequence[tuple[str, str]], bool], list[Detection]]

    def __call__(self, pairs: Sequence[AlignedPair], remember: bool) -> Iterator[dict[str, Atoms]]:
        sides = [(one.setting.context, one.setting.topic + one.hypothesis.text) for one in pairs]
        found = self.detect(sides, remember)
        odds = [(one.entails, one.contradicts) for one in found]
        # The detector has only the base encoder's states, whichever encoder the model names.
        if (encoder := str(pairs[0].knowledge.encoder)) != DEFAULT_ENCODER:
            odds = encoder_odds(encoder, sides, remember=remember)
        for pair, one, own in zip(pairs, found, odds, strict=True):
            yield _atoms(pair, one, *own) | self._proof(pair, one, remember)

    def _proof(self, pair: AlignedPair, found: Detection, remember: bool) -> dict[str, Atoms]:
        """These atoms join those that `proofs` has found by the letter of the text."""
        if (asked := restated(pair)) is None:
            return {}
        (again,) = self.detect([(pair.setting.context, pair.setting.topic + asked.claim)], remember)
        return restated_proof(pair, asked.judged, found.odds, again.odds)


PREDICATES = {
    "DetectedSupport": "The detector's case for the claim: -ln of its chance of a fault.",
    "DetectedFault": "Its case against the claim, on the words that it doubts most: -ln of its "
    "chance of support. `DetectedSupport` less this is its log-odds.",
    "WordDoubt": "The detector's probability that this word is unsupported, from 0.01.",
    "EncoderAccepts": "The encoder's log-odds of entailment on what the detector reads, if over 0.",
    "EncoderRejects": "Its log-odds against entailment, if above 0, on the detector's words.",
    "EncoderDenies": "Its log-odds of contradiction against neutral, if that is its best label.",
}
for _name, _meaning in PREDICATES.items():
    _types = ("pid",) if _name in ("DetectedSupport", "EncoderAccepts") else ("wid", "pid")
    register(_name, _types, Detecting(detect), _meaning, real=True, resources=(ENCODER, DETECTOR))

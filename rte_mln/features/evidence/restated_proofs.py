"""Proofs of a reworded claim. The detector reads it with the source's figure in place of its own.

If it finds that supported, the two figures measure the same thing, and logic compares them.
"""

import re
from typing import NamedTuple

from rte_mln.features.evidence import proofs
from rte_mln.features.evidence.aligned_pair import AlignedPair
from rte_mln.features.evidence.figures import figure_mention
from rte_mln.features.evidence.registry import Atoms
from rte_mln.features.semantics.figure_judging import BOUNDED, STATED, Judgement
from rte_mln.features.semantics.figures.bounds import EXCLUDED, IMPLIED
from rte_mln.features.semantics.figures.working_choice import chance_of
from rte_mln.features.semantics.loose_ends import has_a_loose_end

# These were chosen on the dev twins and near misses. The least log-odds of the restated claim, and
# by how much it must lead a claim that is refuted.
_SUPPORTED, _LEAD = 2.0, 3.0
# The least chance that the claim asks for the source's figure, and the most that a working fits.
_ASKED_FOR, _MAY_FIT = 0.7, 0.2
_MOST_NEW_WORDS = 2
_DIGITS = re.compile(r"\d+")


class Restated(NamedTuple):
    judged: Judgement
    claim: str


def _is_surely_the_counterpart(judged: Judgement) -> bool:
    if not judged.choices:
        return not judged.is_in_doubt
    if judged.verdict == EXCLUDED and chance_of(IMPLIED, judged.choices) > _MAY_FIT:
        return False
    is_plain = judged.verdict == IMPLIED and not judged.is_in_doubt
    return is_plain or chance_of(judged.verdict, judged.choices) >= _ASKED_FOR


def _figure_at_issue(pair: AlignedPair) -> Judgement | None:
    """The claim's one figure that the text rules out, or else the one that it implies."""
    failing = [one for one in pair.figures if one.verdict != IMPLIED]
    found = failing or [one for one in pair.figures if one.method == BOUNDED]
    if len(found) != 1 or any(one.method not in (STATED, BOUNDED) for one in pair.figures):
        return None
    (judged,) = found
    if not (judged.grounds and _is_surely_the_counterpart(judged)):
        return None
    if has_a_loose_end(judged, pair.support, pair.text):
        return None
    if failing:
        is_excluded = judged.verdict == EXCLUDED and not proofs.stands_elsewhere(pair, judged)
        return judged if is_excluded and not proofs.has_its_sign_in_words(judged) else None
    are_others_sure = not any(one.is_in_doubt for one in pair.figures if one is not judged)
    is_close = len(proofs.new_words(pair, judged)) <= _MOST_NEW_WORDS
    return judged if are_others_sure and is_close else None


def restated(pair: AlignedPair) -> Restated | None:
    """None where there is nothing to ask, or the letter of the text has settled the claim."""
    judged = _figure_at_issue(pair)
    if judged is None or proofs.is_denied_or_supposed(pair.hypothesis) or proofs.steps_in(pair):
        return None
    text, tokens = pair.hypothesis.text, judged.figure.tokens
    start, end = tokens[0].offset, tokens[-1].offset + len(tokens[-1].word)
    ours, theirs = (sorted(_DIGITS.findall(one)) for one in (text[start:end], judged.counterpart))
    # That "5%" is "5 percent" is not worth a second reading.
    if judged.verdict == IMPLIED and ours and ours == theirs:
        return None
    return Restated(judged, text[:start] + judged.counterpart + text[end:])


def restated_proof(
    pair: AlignedPair, judged: Judgement, own_odds: float, restated_odds: float
) -> dict[str, Atoms]:
    """The odds are the detector's, for the claim and for its restatement."""
    is_implied = judged.verdict == IMPLIED
    if restated_odds < _SUPPORTED or not (is_implied or restated_odds - own_odds >= _LEAD):
        return {}
    step = figure_mention(pair, judged)
    why = f'"{step.hypothesis}" conflicts with "{step.text}"'
    if is_implied:
        why = f'"{step.text}" implies "{step.hypothesis}", and the detector supports the rest'
    step = step._replace(constant=f"{pair.pid}_S", why=why)
    return {"ProvedBy" if is_implied else "RefutedBy": [(step, pair.pid, proofs.method_of(judged))]}

"""Check a claim against what it cites, once it has been checked against everything."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from scipy.special import logit

from rte_mln.answers.citations import named_by
from rte_mln.answers.claims import Claim
from rte_mln.documents.sources import Citable
from rte_mln.features.semantics.source_index import Sources
from rte_mln.prediction import Citation

# The claim's probability against some parts of the sources alone.
Chance: TypeAlias = Callable[[Sequence[Citable]], float]
# A claim that leans on its surroundings is a little less likely against its own source alone. It
# takes this fall in log-odds to call a citation wrong, and a probability below `_LIKELY`.
# Both were chosen on the dev twins.
_LEAST_FALL, _LIKELY = 1.5, 0.5
# So many of the uncited parts, those that share most words with the claim, are tried in its place.
_MOST_ALTERNATIVES = 3


def check_citations(
    claim: Claim, sources: Sources, overall: float, threshold: float, chance: Chance
) -> tuple[Citation, ...]:
    """`overall` is its probability against all of the sources."""
    names = [document.name for document in sources.documents]
    named = [named_by(one, sources.citables, names) for one in claim.citations]
    cited = sorted({part for parts in named for part in parts}, key=lambda part: part.start)
    others = [part for part in sources.citables if part not in cited]
    is_supported = False
    if cited:
        own = chance(cited) if others else overall
        is_supported = own >= threshold
        if overall >= threshold:
            is_close = bool(logit(overall) - logit(own) < _LEAST_FALL)
            is_supported = is_close or own >= max(threshold, _LIKELY)
    instead: set[int] = set()
    if overall >= threshold and not (is_supported and all(named)):
        others.sort(key=lambda part: -sources.only([part]).index.share_of(claim.reading.text))
        instead = {one.source for one in others[:_MOST_ALTERNATIVES] if chance([one]) >= threshold}
    return tuple(
        Citation(*one.span, parts[0].source, True)
        if parts and is_supported
        else Citation(*one.span, parts[0].source if parts else None, False, tuple(sorted(instead)))
        for one, parts in zip(claim.citations, named, strict=True)
    )

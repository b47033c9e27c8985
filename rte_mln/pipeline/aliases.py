"""Apply the user's facts before anything is scored, so that an alias is as good as the word."""

import re
from dataclasses import replace

from rte_mln.features.lexicons.facts import Alias, Facts
from rte_mln.features.lexicons.relatives import STATED
from rte_mln.pipeline.retrieval import Excerpt
from rte_mln.text.mapped import Mapped

# Under these, "dog" cannot stand for "animal": no dog is not no animal.
_NOT_UPWARD = re.compile(
    r"\b(?:no|not|never|none|nor|without|few|only|all|every|each|any|most|if|unless)\b|n't", re.I
)
_ARTICLE = re.compile(r"\b(?:the|an?) $", re.IGNORECASE)


def with_aliases(excerpt: Excerpt, claim: str, facts: Facts) -> tuple[Excerpt, tuple[Alias, ...]]:
    """The excerpt in the claim's own terms, and the words that were replaced."""
    narrow, aliases = _reworded(excerpt.narrow, claim, facts)
    wide, _ = _reworded(Mapped.verbatim(excerpt.wide), claim, facts)
    context, _ = _reworded(Mapped.verbatim(excerpt.context), claim, facts)
    return replace(excerpt, narrow=narrow, wide=wide.text, context=context.text), aliases


def _reworded(text: Mapped, claim: str, facts: Facts) -> tuple[Mapped, tuple[Alias, ...]]:
    fitting = list(facts.between(text.text, claim))
    changes: list[tuple[int, int, str]] = []
    aliases = []
    for (start, end), fact, span in sorted(fitting, key=lambda one: (one[0][0], -one[0][1])):
        words = text.text[start:end]
        is_free = not changes or changes[-1][1] <= start
        # A claim that uses both terms tells them apart.
        if (
            fact.relation != STATED
            or not is_free
            or re.search(rf"(?i)\b{re.escape(words)}\b", claim)
        ):
            continue
        if facts.is_synonymy(fact) or not _NOT_UPWARD.search(claim):
            changes.append(
                (start, end, _article(text.text[:start], claim[: span[0]]) + claim[slice(*span)])
            )
            aliases.append(Alias(words, span))
    return text.replaced(changes), tuple(aliases)


def _article(before_theirs: str, before_ours: str) -> str:
    """ "Project Heron" needs the article of "the billing migration"."""
    ours = _ARTICLE.search(before_ours[-5:])
    if not ours or _ARTICLE.search(before_theirs[-5:]):
        return ""
    return ours[0].lower() if before_theirs else ours[0].capitalize()

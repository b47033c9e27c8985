"""Quote a pair's frames and links as phrases of the user's own text."""

from bisect import bisect_right
from collections.abc import Sequence

from rte_mln.documents.laid_out import page_at
from rte_mln.features.evidence.aligned_pair import AlignedPair
from rte_mln.pairs import Document, Pair
from rte_mln.pipeline.retrieval import Excerpt
from rte_mln.prediction import FrameAlignment, Phrase, Quotation, RoleAlignment, Roles
from rte_mln.text.mapped import Mapped
from rte_mln.text.passage import Frame, Passage
from rte_mln.text.sentences import Span


class _Quoter:
    def __init__(self, passage: Passage, reading: Mapped, original: str) -> None:
        self._passage, self._reading, self._original = passage, reading, original

    def phrase(self, first: int, end: int) -> Phrase:
        """Words that we supplied, such as a table's "is", have no length in the original."""
        words, offset = self._passage.quote(first, end), self._passage.tokens[first].offset
        if span := self._reading.span(offset, offset + len(words)):
            return Phrase(self._original[slice(*span)], *span)
        place = (self._reading.span(offset) or (0, 0))[0]
        return Phrase(words, place, place)

    def predicate(self, frame: Frame) -> Phrase:
        return self.phrase(frame.predicate, frame.predicate + 1)

    def roles(self, frame: Frame) -> Roles:
        arguments = ((role, self.phrase(start, end)) for role, start, end in frame.arguments)
        return (("V", self.predicate(frame)), *arguments)


def quote_frames(
    aligned: AlignedPair, pair: Pair, excerpt: Mapped, claim: Mapped
) -> tuple[tuple[FrameAlignment, ...], tuple[tuple[Roles, Roles], ...]]:
    """The links, and the frames of both sides."""
    given = _Quoter(aligned.text, excerpt, pair.text)
    claimed = _Quoter(aligned.hypothesis, claim, pair.hypothesis)
    return _links(aligned, given, claimed), _frames(aligned, given, claimed)


def quote_evidence(excerpt: Excerpt, documents: Sequence[Document]) -> tuple[Quotation, ...]:
    """Several cells of one row make one quotation."""
    readings: dict[Span, list[str]] = {}
    for span, reading in zip(excerpt.spans, excerpt.readings, strict=True):
        readings.setdefault(span, []).append(reading)
    quotations = []
    for (start, end), of_span in readings.items():
        number = bisect_right([document.start for document in documents], start) - 1
        name, text, origin = documents[number]
        start, end = start - origin, end - origin
        reading, page = " ".join(of_span), page_at(text, start)
        quotations.append(Quotation(number, name, text[start:end], start, end, reading, page))
    return tuple(quotations)


def _links(pair: AlignedPair, given: _Quoter, claimed: _Quoter) -> tuple[FrameAlignment, ...]:
    return tuple(
        FrameAlignment(
            given.predicate(link.text),
            claimed.predicate(link.hypothesis),
            link.similarity,
            tuple(
                RoleAlignment(
                    ours.role, given.phrase(*theirs[1:]), claimed.phrase(*ours[1:]), similarity
                )
                for theirs, ours, similarity in link.arguments
            ),
        )
        for link in pair.links
    )


def _frames(pair: AlignedPair, given: _Quoter, claimed: _Quoter) -> tuple[tuple[Roles, Roles], ...]:
    """Each frame of the hypothesis below its counterpart in the text, the aligned ones first."""
    linked = [link.hypothesis for link in pair.links]
    alone = [claimed.roles(frame) for frame in pair.hypothesis.frames if frame not in linked]
    # With no link at all, the text's first frame shows what it says instead.
    instead = given.roles(pair.text.frames[0]) if pair.text.frames and not linked else ()
    return (
        *((given.roles(link.text), claimed.roles(link.hypothesis)) for link in pair.links),
        *((() if n else instead, roles) for n, roles in enumerate(alone)),
    )

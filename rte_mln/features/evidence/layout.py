"""Evidence from the tables, records and headings of the sources."""

from collections.abc import Callable, Iterator

from rte_mln.features.evidence.aligned_pair import AlignedPair
from rte_mln.features.evidence.registry import Atoms, evidence
from rte_mln.features.semantics.placement import Placed, cell_placements, section_placements
from rte_mln.features.semantics.source_index import SourceIndex


def _atoms(
    pair: AlignedPair, find: Callable[[str, SourceIndex], Iterator[Placed]], is_right: bool
) -> Atoms:
    index, tokens = pair.setting.sources.index, pair.hypothesis.tokens
    for number, one in enumerate(find(pair.setting.topic + pair.hypothesis.text, index)):
        if one.is_right == is_right:
            words = [token for token in tokens if not one.stems.isdisjoint(index.stems(token.word))]
            suffix = f"{'T' if find is cell_placements else 'H'}{number}"
            yield pair.mention(suffix, one.place, words or tokens), pair.pid


@evidence("WrongCell", "wid", "pid")
def wrong_cell(pair: AlignedPair) -> Atoms:
    """The claim names a row and a column of a table or a record, and gives them the value of
    another row or column, which is `{w.text}`."""
    return _atoms(pair, cell_placements, False)


@evidence("RightCell", "wid", "pid")
def right_cell(pair: AlignedPair) -> Atoms:
    """The claim names a row and a column, which are `{w.text}`, and has their cell's value."""
    return _atoms(pair, cell_placements, True)


@evidence("WrongSection", "wid", "pid")
def wrong_section(pair: AlignedPair) -> Atoms:
    """The claim names one heading, and says what stands under another, which is `{w.text}`."""
    return _atoms(pair, section_placements, False)


@evidence("RightSection", "wid", "pid")
def right_section(pair: AlignedPair) -> Atoms:
    """The claim names one of several headings, and its words stand under that one."""
    return _atoms(pair, section_placements, True)

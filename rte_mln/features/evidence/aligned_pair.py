"""All that an evidence extractor may read about one pair."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rte_mln.features.lexicons.facts import Alias
from rte_mln.features.lexicons.knowledge import Knowledge
from rte_mln.features.semantics.edits import Edit, find_edits
from rte_mln.features.semantics.figure_judging import Figures, Judgement
from rte_mln.features.semantics.source_index import Sources
from rte_mln.features.semantics.word_support import Support
from rte_mln.text.alignment import ArgumentLink, Link
from rte_mln.text.passage import Passage, Token
from rte_mln.text.sentences import Span


class Mention(NamedTuple):
    """A constant such as `P1_V0`, with the words on either side that it stands for."""

    constant: str
    text: str
    hypothesis: str
    # Where those words lie in the hypothesis.
    spans: tuple[Span, ...]
    # The step that leads from the one to the other, such as a sum.
    why: str = ""


class Setting(NamedTuple):
    """What lies around a claim and the evidence that was found for it."""

    sources: Sources
    # The evidence, with more of the sources around it.
    wide: str
    # The number of claims in the answer, and the `pid` of the one before this.
    claims: int = 1
    previous: str | None = None
    # Where the user's facts let the text's words stand for the claim's.
    aliases: tuple[Alias, ...] = ()
    # What the detector reads of the sources, and the labels that it reads before the claim.
    context: str = ""
    topic: str = ""


@dataclass(frozen=True, eq=False)
class AlignedPair:
    # Every constant that names a part of the pair begins with this, so none leaks between pairs.
    pid: str
    text: Passage
    hypothesis: Passage
    knowledge: Knowledge
    links: list[Link]
    setting: Setting

    @cached_property
    def support(self) -> Support:
        return Support(self.text, self.hypothesis, self.knowledge)

    @cached_property
    def figures(self) -> list[Judgement]:
        index = self.setting.sources.index
        return Figures(self.text, self.hypothesis, self.support, index).judgements()

    @cached_property
    def edits(self) -> list[Edit] | None:
        return find_edits(self.text, self.hypothesis, self.knowledge.lexicon)

    def word(self, word: Token, given: Token | None = None) -> Mention:
        """The `wid` of a word of the hypothesis, with its counterpart in the text."""
        return self.mention(f"W{word.index}", given.word if given else "", [word])

    def mention(self, suffix: str, text: str, words: Iterable[Token], why: str = "") -> Mention:
        """A constant for these words of the hypothesis, which need not be adjacent."""
        runs = self.hypothesis.runs(words)
        quoted = " … ".join(self.hypothesis.text[start:end] for start, end in runs)
        return Mention(f"{self.pid}_{suffix}", text, quoted, runs, why)

    @cached_property
    def verbs(self) -> dict[Mention, Link]:
        """The links between frames, by their `vid`."""
        verbs = {}
        for number, link in enumerate(self.links):
            given = self.text.tokens[link.text.predicate]
            claimed = self.hypothesis.tokens[link.hypothesis.predicate]
            verbs[self.mention(f"V{number}", given.word, [claimed])] = link
        return verbs

    @cached_property
    def arguments(self) -> dict[Mention, tuple[Mention, ArgumentLink]]:
        """The links between arguments, each with its `vid`, by their `aid`."""
        arguments = {}
        for verb_number, (vid, verb) in enumerate(self.verbs.items()):
            for number, link in enumerate(verb.arguments):
                given = self.text.quote(link.text.start, link.text.end)
                claimed = self.hypothesis.span(link.hypothesis)
                arguments[self.mention(f"V{verb_number}_A{number}", given, claimed)] = vid, link
        return arguments

    def tokens(self) -> list[Token]:
        return self.text.tokens + self.hypothesis.tokens

    def argument_tokens(self) -> Iterator[tuple[Mention, Token]]:
        """Each token of an aligned argument, on either side, with the argument's `aid`."""
        for aid, (_, link) in self.arguments.items():
            for token in self.text.span(link.text) + self.hypothesis.span(link.hypothesis):
                yield aid, token

"""The way of a batch of pairs: split, retrieve, annotate, align, extract, decide."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, TypeAlias

from rte_mln.answers.claims import Claim, Split, split_claims, unsplit
from rte_mln.answers.clauses import is_specific, is_surely_filler
from rte_mln.answers.replies import readers_own_case
from rte_mln.classifiers.markov import MarkovClassifier
from rte_mln.classifiers.rules import GRAPH_ALIGNMENT, SELECT_SENTENCES
from rte_mln.classifiers.svm import SvmClassifier
from rte_mln.documents.sources import Citable
from rte_mln.features.evidence.aligned_pair import AlignedPair, Mention, Setting
from rte_mln.features.evidence.extraction import Findings, extract
from rte_mln.features.evidence.whole_answer import MISCITED
from rte_mln.features.lexicons.knowledge import Knowledge
from rte_mln.features.semantics.source_index import Sources
from rte_mln.pairs import ENTAILMENT, Pair, documents_of
from rte_mln.pipeline import retrieval
from rte_mln.pipeline.aliases import with_aliases
from rte_mln.pipeline.citing import check_citations
from rte_mln.pipeline.verdicts import Checked, prediction_of, wrong_citations
from rte_mln.prediction import Decision, Prediction
from rte_mln.readers.logs import NOTHING
from rte_mln.text.alignment import align
from rte_mln.text.annotation import annotate
from rte_mln.text.passage import Passage

Classifier: TypeAlias = MarkovClassifier | SvmClassifier
# Claims of a list often come one by one against the same long sources.
_recent_sources = lru_cache(2)(Sources)


class Retrieved(NamedTuple):
    pid: str
    claim: Claim
    excerpt: retrieval.Excerpt
    setting: Setting


class Examined(NamedTuple):
    pair: Pair
    split: Split
    claims: list[Checked]


@dataclass(frozen=True)
class Pipeline:
    classifier: Classifier
    knowledge: Knowledge
    name: str = ""
    threshold: float = 0.5
    # Whether parses and scores are kept on disk.
    remember: bool = True
    # Whether to split hypotheses even for rules that know nothing of answers.
    always_split: bool = False
    checks_citations: bool = True

    def run(self, pairs: Sequence[Pair], first: int = 1) -> list[tuple[Prediction, list[Findings]]]:
        return self.decide(self.examine(pairs, range(first, first + len(pairs))))

    def run_each(self, pairs: Sequence[Pair], _: int = 1) -> list[Prediction]:
        """Each as if it were alone, down to the names in its atoms."""
        return [self.run([pair])[0][0] for pair in pairs]

    def decide(self, examined: Sequence[Examined]) -> list[tuple[Prediction, list[Findings]]]:
        decisions = iter(self._decisions([claim for one in examined for claim in one.claims]))
        results = []
        for pair, split, claims in examined:
            own = list(islice(decisions, len(claims)))
            if self.checks_citations and any(one.claim.citations for one in claims):
                claims = [self._with_citations(pair, *one) for one in zip(claims, own, strict=True)]
                own = self._decisions(claims) if MISCITED in self.classifier.predicates else own
            warnings = [*self._warnings(pair, claims), *split.warnings]
            decided, labels = list(zip(claims, own, strict=True)), self.classifier.labels
            answer = prediction_of(
                pair, decided, split.skipped, warnings, self.name, self.threshold, labels
            )
            results.append((answer, [claim.findings for claim in claims]))
        return results

    def _decisions(self, claims: Sequence[Checked]) -> list[Decision]:
        return self.classifier.decide([claim.findings for claim in claims]) if claims else []

    def _warnings(self, pair: Pair, claims: Sequence[Checked]) -> list[str]:
        """The paper's models read the text as it stands, and so miss nothing of it."""
        if SELECT_SENTENCES not in self.classifier.options and not self.always_split:
            return []
        return (claims[0].aligned.setting.sources if claims else self.sources_of(pair)).warnings

    def _with_citations(self, pair: Pair, checked: Checked, decision: Decision) -> Checked:
        sources, overall = checked.aligned.setting.sources, decision.probabilities[ENTAILMENT]

        def chance(parts: Sequence[Citable]) -> float:
            retrieved = list(self.retrieve("P", pair, [checked.claim], sources.only(parts)))
            return self._decisions(self.find_evidence(retrieved))[0].probabilities[ENTAILMENT]

        if not checked.claim.citations:
            return checked
        citations = check_citations(checked.claim, sources, overall, self.threshold, chance)
        if rule := self.classifier.predicates.get(MISCITED):
            for one in wrong_citations(citations, overall >= self.threshold):
                mark = pair.hypothesis[one.start : one.end]
                wid = Mention(f"{checked.aligned.pid}_K{one.start}", "", mark, ())
                checked.findings.add(rule.declaration, [(wid, checked.aligned.pid)])
        return checked._replace(citations=citations)

    def examine(self, pairs: Sequence[Pair], numbers: Sequence[int]) -> list[Examined]:
        """Every stage but the last. Pairs that are decided together need different numbers."""
        splits = [self.split(pair) for pair in pairs]
        retrieved = [
            one
            for number, pair, split in zip(numbers, pairs, splits, strict=True)
            for one in self.retrieve(f"P{number}", pair, split.claims)
        ]
        checked = iter(self.find_evidence(retrieved))
        return [
            Examined(pair, split, list(islice(checked, len(split.claims))))
            for pair, split in zip(pairs, splits, strict=True)
        ]

    def align(self, retrieved: Sequence[Retrieved]) -> list[AlignedPair]:
        texts = [side.text for one in retrieved for side in (one.excerpt.narrow, one.claim.reading)]
        passages = annotate(texts, self.knowledge.lexicon, remember=self.remember)
        return [self._align(one, passages) for one in retrieved]

    def find_evidence(self, retrieved: Sequence[Retrieved]) -> list[Checked]:
        aligned = self.align(retrieved)
        found = extract(aligned, self.classifier.predicates, remember=self.remember)
        return [
            Checked(one.claim, one.excerpt, pair, findings)
            for one, pair, findings in zip(retrieved, aligned, found, strict=True)
        ]

    def split(self, pair: Pair) -> Split:
        if not (self.always_split or self.classifier.reads_answers):
            return unsplit(pair.hypothesis)
        names = [document.name for document in documents_of(pair)]
        split = split_claims(pair.hypothesis, pair.question, self.knowledge.lexicon, names)
        if split.claims:
            return split
        # A text entails itself, and a pair's lone hypothesis is seldom meant as filler.
        is_meant = not (self.always_split or pair.question or is_surely_filler(pair.hypothesis))
        is_echo = pair.text == pair.hypothesis and pair.text != NOTHING
        return unsplit(pair.hypothesis) if is_meant or is_echo else split

    def sources_of(self, pair: Pair) -> Sources:
        return _recent_sources(documents_of(pair), self.knowledge.lexicon)

    def retrieve(
        self, name: str, pair: Pair, claims: list[Claim], sources: Sources | None = None
    ) -> Iterator[Retrieved]:
        """`sources` are a part of the pair's, in place of all."""
        sources, previous = sources or self.sources_of(pair), None
        own_case = readers_own_case(pair.question)
        for number, claim in enumerate(claims, 1):
            topic = _topic(claim, sources)
            if SELECT_SENTENCES in self.classifier.options:
                excerpt = retrieval.retrieve(
                    topic + claim.reading.text, sources.index, self.knowledge
                )
            else:
                excerpt = retrieval.whole(pair.text)
            excerpt, aliases = with_aliases(excerpt, claim.reading.text, self.knowledge.facts)
            context = f"{excerpt.context} You said: {own_case}" if own_case else excerpt.context
            pid = f"{name}C{number}" if len(claims) > 1 else name
            setting = Setting(sources, excerpt.wide, len(claims), previous, aliases, context, topic)
            yield Retrieved(pid, claim, excerpt, setting)
            previous = pid

    def _align(self, retrieved: Retrieved, passages: Mapping[str, Passage]) -> AlignedPair:
        text = passages[retrieved.excerpt.narrow.text]
        hypothesis = passages[retrieved.claim.reading.text]
        graph = self.knowledge.graph if GRAPH_ALIGNMENT in self.classifier.options else None
        links = align(text, hypothesis, self.knowledge.lexicon, graph)
        return AlignedPair(
            retrieved.pid, text, hypothesis, self.knowledge, links, retrieved.setting
        )


def _topic(claim: Claim, sources: Sources) -> str:
    """The labels over a claim that bind it. "Key points" binds nothing, and "Pro plan" does."""
    labels = (topic.text for topic in claim.topics)
    return "".join(f"{one}: " for one in labels if is_specific(one) or sources.index.has(one))

"""A trained model: predict with it, save it, load it."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from rte_common.io.files import atomic_text
from rte_mln.classifiers.listing import list_rules
from rte_mln.classifiers.markov import MarkovClassifier
from rte_mln.classifiers.rules import ALIGNED_ONLY
from rte_mln.errors import BadInputError, Source
from rte_mln.features.encoders.backends import prepare_encoder, scorer_name
from rte_mln.features.encoders.checkpoints import DEFAULT_ENCODER
from rte_mln.features.encoders.detector import detector_name
from rte_mln.features.evidence.extraction import as_database
from rte_mln.features.evidence.registry import DETECTOR, ENCODER
from rte_mln.features.lexicons.graph import SHIPPED_GRAPH
from rte_mln.features.lexicons.knowledge import Knowledge
from rte_mln.features.lexicons.lexicon import LEXICONS
from rte_mln.mln.language.database import Database, format_database
from rte_mln.model.storage import Contents, checksum, write_model
from rte_mln.pairs import Pair, as_pair, named_sources, with_sources
from rte_mln.pipeline.batches import BATCH_SIZE, in_batches
from rte_mln.pipeline.stages import Classifier, Pipeline
from rte_mln.prediction import Prediction
from rte_mln.readers.logs import Answer, answer_pair
from rte_mln.resources.catalogue import PARSER
from rte_mln.resources.requiring import require


class Model:
    """Rules, their weights and what they know of words. `load` and `train` make one.

    It may be shared among threads, pickled and copied.

    Attributes:
        name: That of its rule file, such as "full".
        threshold: The least probability at which `check` accepts a claim by default.

    Example:
        >>> import rte_mln
        >>> rte_mln.load().predict("Owls hunt mice.", "Owls hunt.").entails
        True
    """

    def __init__(self, contents: Contents) -> None:
        self.name = contents.name
        self.threshold = contents.threshold
        self._contents = contents
        self._classifier = contents.classifier

    def __repr__(self) -> str:
        return f"<rte_mln.Model {self.name}, trained on {self._contents.trained_on} pairs>"

    @property
    def aligned_only(self) -> bool:
        """Whether the model is learned from, and scored on, aligned pairs alone."""
        return ALIGNED_ONLY in self._classifier.options

    def summary(self) -> dict[str, Any]:
        """The model's name, training pairs, resources, and a checksum of its rules and weights."""
        knowledge = self._contents.knowledge
        state = json.dumps([self._classifier.to_state(), knowledge.stated_facts]).encode()
        chosen = (str(name) for name in (knowledge.graph_path, knowledge.encoder) if name)
        named = (name for name in resources_of(self._classifier) if name != ENCODER)
        return {
            "model": self.name,
            "pairs": self._contents.trained_on,
            "resources": [PARSER, *LEXICONS, *named, *chosen],
            "checksum": hashlib.sha256(state).hexdigest()[:8],
        }

    def _signature(self) -> dict[str, str]:
        """All that a score depends on, but for the data."""
        knowledge = self._contents.knowledge
        parts = {"checksum": self.summary()["checksum"]}
        if knowledge.encoder:
            parts["encoder"] = scorer_name(knowledge.encoder)
        if isinstance(self._classifier, MarkovClassifier):
            graph = knowledge.graph_path or SHIPPED_GRAPH
            parts["graph"] = f"{graph.name}@{checksum(graph)[:8]}"
        if DETECTOR in resources_of(self._classifier):
            parts["detector"] = detector_name()
        return parts

    def rules(self) -> dict[str, Any]:
        """The formulas with their weights, and every evidence predicate with its meaning."""
        return list_rules(markov(self._classifier, "rules"))

    def predict(self, text: str, hypothesis: str, *, threshold: float = 0.5) -> Prediction:
        """Decide one pair. Nothing of it is written to disk.

        Args:
            text: What is given.
            hypothesis: What is claimed.
            threshold: The least probability that counts as entailment.
        """
        return next(self.predict_many([(text, hypothesis)], threshold=threshold, cache=False))

    def predict_many(
        self,
        pairs: Iterable[Pair | tuple[str, str]],
        *,
        threshold: float = 0.5,
        batch_size: int = BATCH_SIZE,
        cache: bool = True,
        evidence: Source | None = None,
        jobs: int = 1,
        scheduler: str | None = None,
    ) -> Iterator[Prediction]:
        """Decide a stream of pairs, in order, reading one batch ahead.

        Args:
            pairs: `Pair`s, or tuples of text and hypothesis.
            threshold: The least probability that counts as entailment.
            batch_size: The most pairs to decide at once.
            cache: Whether to keep parses and the encoder's scores on disk.
            evidence: A `.db` file in which to write the atoms.
            jobs: The number of processes, each of which takes whole batches.
            scheduler: The address of a Dask scheduler, whose workers take the batches instead.
        """
        pipeline = self._pipeline(threshold, cache)
        with evidence_file(self._classifier, evidence) as write_atoms:
            results = in_batches(pipeline.run, map(as_pair, pairs), batch_size, jobs, scheduler)
            for prediction, found in results:
                write_atoms(as_database(found))
                yield prediction

    def check(
        self,
        answer: str,
        sources: str | Sequence[str] | Mapping[str, str],
        *,
        question: str = "",
        threshold: float | None = None,
    ) -> Prediction:
        """Check each claim of an answer against its sources. Nothing is written to disk.

        Args:
            answer: A summary or a model's answer, in plain text or Markdown.
            sources: One text or several, or several by their names. Each is plain text, Markdown,
                HTML or JSON. `read_document` gives the text of a file.
            question: What was asked. A bare reply such as "Yes" is read with it.
            threshold: The least probability that supports a claim. The model's own is the default.
        """
        pair = with_sources(named_sources(sources), answer, question)
        ((prediction, _),) = self._checker(threshold).run([pair])
        return replace(prediction, _template="review.html")

    def check_many(
        self,
        answers: Iterable[Answer],
        *,
        threshold: float | None = None,
        jobs: int = 1,
        scheduler: str | None = None,
    ) -> Iterator[Prediction]:
        """Check a stream of answers, in order. Nothing is written to disk.

        Args:
            answers: Each is `(answer, sources)`, `(answer, sources, question)`, or a mapping with
                those keys, or with those of RAGAS, DeepEval or Azure.
            threshold: As for `check`.
            jobs: The number of processes.
            scheduler: The address of a Dask scheduler, whose workers take the answers instead.
        """
        run, pairs = self._checker(threshold).run_each, map(answer_pair, answers)
        for prediction in in_batches(run, pairs, 1, jobs, scheduler):
            yield replace(prediction, _template="review.html")

    def _checker(self, threshold: float | None) -> Pipeline:
        pipeline = self._pipeline(self.threshold if threshold is None else threshold)
        return replace(pipeline, always_split=True)

    def _pipeline(self, threshold: float, remember: bool = False) -> Pipeline:
        if not 0 <= threshold <= 1:
            raise BadInputError(f"the threshold is a probability from 0 to 1, not {threshold}.")
        check_resources(self._classifier, self._contents.knowledge)
        return Pipeline(self._classifier, self._contents.knowledge, self.name, threshold, remember)

    def save(self, path: Source) -> None:
        """Write the model, with its rules and facts, as one file at `path`."""
        write_model(path, self._contents)


def markov(classifier: object, what: str) -> MarkovClassifier:
    if not isinstance(classifier, MarkovClassifier):
        raise BadInputError(f"svm has no {what}. Choose a Markov logic model.")
    return classifier


@contextmanager
def evidence_file(
    classifier: Classifier, path: Source | None
) -> Iterator[Callable[[Database], None]]:
    """Yield a function that adds atoms to this `.db` file or, with no path, drops them."""
    if path is None:
        yield lambda _: None
        return
    program = markov(classifier, "evidence atoms to write").program
    with atomic_text(path) as file:
        yield lambda atoms: file.writelines(format_database(atoms, program))


def resources_of(classifier: Classifier) -> list[str]:
    """What its evidence needs, besides the parser and the lexicons."""
    needs = (name for one in classifier.predicates.values() for name in one.resources)
    return list(dict.fromkeys(needs))


def check_resources(classifier: Classifier, knowledge: Knowledge) -> None:
    """Fail before any work if something is missing."""
    for name in resources_of(classifier):
        if name == DETECTOR:
            prepare_encoder(DEFAULT_ENCODER)
        elif name != ENCODER:
            require(name)
        elif knowledge.encoder:
            prepare_encoder(knowledge.encoder)
        else:
            raise BadInputError("these rules need an encoder. Choose `model='hybrid'`.")

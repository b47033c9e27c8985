"""Learn a model from labelled pairs."""

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from mln_models import FOLDER, NAMES
from rte_common.io.progress import progress
from rte_mln.classifiers.markov import MarkovClassifier
from rte_mln.classifiers.rules import RuleFiles
from rte_mln.classifiers.svm import SvmClassifier
from rte_mln.errors import BadInputError, Source
from rte_mln.features.encoders.checkpoints import LARGE_ENCODER
from rte_mln.features.lexicons.knowledge import Knowledge
from rte_mln.features.lexicons.lexicon import load_lexicon
from rte_mln.features.lexicons.verb_relations import read_directional_rules
from rte_mln.mln.language.files import read_text
from rte_mln.model.adapting import (
    FOLDS,
    Answers,
    are_faithful,
    folds_of,
    held_out,
    probabilities,
    roc_auc,
)
from rte_mln.model.loading import Sources, load, unknown_model, with_choices, with_engine
from rte_mln.model.model import Model, check_resources, evidence_file, markov
from rte_mln.model.storage import Contents
from rte_mln.model.teaching import examples_of
from rte_mln.pairs import ENTAILMENT, Pair, with_gold_labels
from rte_mln.pipeline.batches import in_batches
from rte_mln.pipeline.stages import Classifier, Pipeline
from rte_mln.readers import Data, all_pairs

_log = logging.getLogger(__name__)
_FOR_ANSWERS = ("full", "hybrid", "hybrid-large")
# From so many rows on, a comparison would cost minutes, and training is what the user needs.
_PLENTY = 1000


def train(
    data: Data,
    model: Source = "full",
    *,
    facts: Sources = None,
    graph: Source | None = None,
    encoder: Source | None = None,
    directional_rules: Source | None = None,
    evidence: Source | None = None,
    encoding: str = "utf-8",
    jobs: int = 1,
    engine: str = "native",
) -> Model:
    """Learn a named model, or the one in a `.mln` file, from a file, a named set or pairs.

    Args:
        data: Labelled pairs: a file, a named set such as "rte3-dev", or `Pair`s.
        model: A shipped model's name, or the path of a rule file.
        facts: One table or several of your own facts, which are saved in the model.
        graph: An entailment graph in place of the shipped one.
        encoder: An NLI model's name or folder, for rules that name the encoder's evidence.
        directional_rules: A table of premise, hypothesis and score, for `SimD`.
        evidence: A `.db` file in which to write the atoms.
        encoding: That of the files.
        jobs: The number of processes that examine the pairs.
        engine: "native", or "pracmln".

    Example:
        >>> pairs = [("Rain fell.", "Rain fell.", True), ("Rain fell.", "Owls hunt.", False)]
        >>> train(pairs, "svm")
        <rte_mln.Model svm, trained on 2 pairs>
    """
    classifier = with_engine(untrained(model, encoding), engine)
    rules = (
        read_directional_rules(directional_rules, encoding) if directional_rules else frozenset()
    )
    knowledge = Knowledge(load_lexicon(), rules, graph_path=Path(graph) if graph else None)
    if model == "hybrid-large":
        knowledge = replace(knowledge, encoder=LARGE_ENCODER)
    knowledge = with_choices(knowledge, classifier, facts, encoder, encoding)
    check_resources(classifier, knowledge)
    pairs = with_gold_labels(all_pairs(data, encoding))
    _check_both_classes([pair.label == ENTAILMENT for pair in pairs], "pairs")
    with evidence_file(classifier, evidence) as write_atoms:
        counted = progress(pairs, "Examining", unit=" pairs")
        work = partial(examples_of, Pipeline(classifier, knowledge))
        by_pair = list(in_batches(work, counted, jobs=jobs))
        _check_both_classes([one[-1].all_entailed for one in by_pair if one], "usable pairs")
        examples = [example for of_pair in by_pair for example in of_pair]
        if isinstance(classifier, MarkovClassifier):
            write_atoms(classifier.labelled(examples))
            if model in _FOR_ANSWERS and engine == "native":
                _compare_with_shipped(str(model), classifier, pairs, by_pair)
        classifier = classifier.fit(examples)
    return Model(Contents(Path(model).stem, classifier, knowledge, len(by_pair)))


def _compare_with_shipped(
    name: str, rules: MarkovClassifier, pairs: list[Pair], by_pair: Answers
) -> None:
    """A few rows teach less than the shipped weights know."""
    answers = list(filter(None, by_pair))
    faithful = are_faithful(answers)
    if len(answers) > _PLENTY or min(faithful.sum(), (~faithful).sum()) < FOLDS:
        return
    folds = folds_of([pair for pair, claims in zip(pairs, by_pair, strict=True) if claims])
    ours = roc_auc(faithful, held_out(rules.fit, answers, folds))
    shipped = roc_auc(faithful, probabilities(markov(load(name)._classifier, "weights"), answers))
    if ours < shipped:
        _log.warning(
            "warning: in cross-validation on these rows this model has an AUC of %.3f, and the "
            "shipped %s has %.3f. To adapt that one instead, run `rte-mln calibrate`.",
            *(ours, name, shipped),
        )


def untrained(model: Source, encoding: str = "utf-8") -> Classifier:
    if model == "svm":
        return SvmClassifier()
    if model in NAMES:
        name = f"{model}.mln"
        return MarkovClassifier(RuleFiles(f"{FOLDER.name}/{name}", read_text(FOLDER / name)))
    if not Path(model).exists():
        raise unknown_model(model, "the path of a .mln rule file")
    return MarkovClassifier(RuleFiles(str(model), read_text(model, encoding), encoding=encoding))


def _check_both_classes(labels: list[Any], what: str) -> None:
    entailing = labels.count(True)
    if entailing in (0, len(labels)):
        raise BadInputError(
            f"training needs both classes, and {entailing} of the {len(labels)} {what} are "
            "entailments. Add pairs of the other class."
        )

"""Decide with a Markov logic network, given as rule files and their learned weights."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from rte_mln.classifiers.effects import find_effects
from rte_mln.classifiers.examples import Example
from rte_mln.classifiers.reasons import reasons_for
from rte_mln.classifiers.rules import (
    ALL_ENTAILED,
    CLAIM_ORDER,
    ENTAILS,
    QUERY,
    RuleFiles,
    labels_of,
    parse_rules,
)
from rte_mln.features.evidence.extraction import Findings, as_database
from rte_mln.features.evidence.registry import BUILT_IN, EvidencePredicate
from rte_mln.features.evidence.user import DEFINED
from rte_mln.mln.engine import Engine
from rte_mln.mln.grounding.arrays import Floats, Ints
from rte_mln.mln.grounding.joins import MAX_GROUNDINGS
from rte_mln.mln.grounding.network import Network, WeightKey
from rte_mln.mln.grounding.plan import Assumptions, ground
from rte_mln.mln.inference.explanation import explain
from rte_mln.mln.inference.settings import Settings
from rte_mln.mln.language.database import STATED_UNKNOWN, Database, Evidence
from rte_mln.mln.language.syntax import Formula, atoms
from rte_mln.mln.learning.likelihood import ground_for_learning
from rte_mln.prediction import Decision

MAX_REASONS = 30
_SIGNIFICANT_DIGITS = 6
# Lighter reasons than this are folded into one, unless the model weighs single words.
_LEAST_WEIGHT = 0.05


@dataclass
class MarkovClassifier:
    files: RuleFiles
    weights: dict[WeightKey, float] = field(default_factory=dict)
    engine: Engine = field(default_factory=Engine)
    # The user's predicates, as they were defined when this model was made.
    defined: dict[str, EvidencePredicate] = field(default_factory=DEFINED.copy)
    max_groundings: int = MAX_GROUNDINGS
    kind: ClassVar[str] = "mln"

    def __post_init__(self) -> None:
        self.known = BUILT_IN | self.defined
        self.program = parse_rules(self.files, self.known)
        self.options = frozenset(self.program.options)
        used = self.program.used_predicates()
        self.predicates = {name: self.known[name] for name in used if name in self.known}
        self._labels = labels_of(self.program)
        self.labels = tuple(self._labels.values())
        self.reads_answers = ALL_ENTAILED in used and CLAIM_ORDER[0] in used
        query = [QUERY, ALL_ENTAILED] if self.reads_answers else [QUERY]
        self._assumptions = Assumptions(query, max_groundings=self.max_groundings)
        self.engine.check(self.program)

    def __reduce__(self) -> tuple[Any, ...]:
        used = {name: one for name, one in self.defined.items() if name in self.predicates}
        return MarkovClassifier, (self.files, self.weights, self.engine, used, self.max_groundings)

    def with_rules(self, source: str, text: str, *, confined: bool = False) -> "MarkovClassifier":
        """The same weights, and more formulas with weights of their own."""
        files = deepcopy(self.files)
        files.added.append((source, text))
        files.confined += (source,) * confined
        return replace(self, files=files)

    def fit(self, examples: Sequence[Example], freedom: float = 1) -> "MarkovClassifier":
        """Any weights that it has already are the means of the priors.

        `freedom` scales the deviations of those priors, but for formulas with no evidence.
        """
        formulas = [
            replace(one, sd=one.sd * freedom) if self._has_evidence(one) else one
            for one in self.program.formulas
        ]
        groups = self.engine.group(examples)
        databases = [Evidence(self.labelled(group)) for group in groups]
        networks = ground_for_learning(
            replace(self.program, formulas=formulas), databases, self._assumptions
        )
        learned = self.weights | self.engine.learn(networks, Settings(), self.weights)
        # Rounding now, and not on saving, makes a saved model score as this one does.
        rounded = {key: float(f"{w:.{_SIGNIFICANT_DIGITS}g}") for key, w in learned.items()}
        return replace(self, weights=rounded)

    def labelled(self, examples: Sequence[Example]) -> Database:
        decisions: dict[object, str] = {label: name for name, label in self._labels.items()}
        # A label that the model lacks says only that the pair is no entailment.
        stated: dict[tuple[str, ...], float] = {
            (decisions.get(label, ENTAILS), findings.pid): float(label in decisions)
            for findings, label, _ in examples
            if label
        }
        database = as_database(example.findings for example in examples) | {QUERY: stated}
        if self.reads_answers:
            database[ALL_ENTAILED] = {
                (findings.pid,): STATED_UNKNOWN if verdict is None else float(verdict)
                for findings, _, verdict in examples
            }
        return database

    def decide(self, found: Sequence[Findings]) -> list[Decision]:
        groups = self.engine.group(found)
        networks = list(map(self._ground, groups))
        marginals = self.engine.probabilities(networks, self.weights)
        decided = map(self._decisions, groups, networks, marginals)
        return [decision for of_group in decided for decision in of_group]

    def _ground(self, found: Sequence[Findings]) -> Network:
        # A pair with no evidence at all still needs a decision, so each is named as a constant.
        pids = {self.program.predicates[QUERY].types[1]: [one.pid for one in found]}
        return ground(
            Evidence(domains=pids).widen(self.program), as_database(found), self._assumptions
        )

    def _choices(self, network: Network, found: Sequence[Findings]) -> Ints:
        """The atom for each pair and each label, entailment first."""
        return np.stack([_atoms(network, QUERY, found, name) for name in self._labels], axis=1)

    def _decisions(
        self, found: Sequence[Findings], network: Network, marginals: Floats
    ) -> list[Decision]:
        choices = self._choices(network, found)
        probabilities = marginals[choices]
        apart = [one for one in self.program.formulas if not (self._adds_up(one) or _is_tie(one))]
        effects = find_effects(network, self.weights, apart, found, choices)
        rivals = choices[np.arange(len(found)), 1 + probabilities[:, 1:].argmax(axis=1)]
        additive = [f for f in network.factors if self._adds_up(f.formula)]
        explanations = explain(
            replace(network, factors=additive), self.weights, choices[:, 0], rivals, MAX_REASONS
        )
        least = _LEAST_WEIGHT if self.reads_answers else 0
        return [
            Decision(
                dict(zip(self.labels, probabilities[n].tolist(), strict=True)),
                *reasons_for(findings, explanations[n], least),
                tuple(effects[n]),
            )
            for n, findings in enumerate(found)
        ]

    def _has_evidence(self, formula: Formula) -> bool:
        return any(atom.predicate in self.predicates for atom in atoms(formula.body))

    def _adds_up(self, formula: Formula) -> bool:
        names = {atom.predicate for atom in atoms(formula.body)}
        return not formula.hard and names <= {QUERY, *self.predicates}

    def to_state(self) -> dict[str, Any]:
        weights: list[list[Any]] = [[] for _ in self.program.formulas]
        for (position, constants), weight in self.weights.items():
            weights[position].append([*constants, weight])
        files = self.files
        texts = {"rules": files.text, "included": files.included, "added": files.added}
        return {**texts, "source": files.source, "weights": weights}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "MarkovClassifier":
        weights = {
            (position, tuple(row[:-1])): float(row[-1])
            for position, rows in enumerate(state["weights"])
            for row in rows
        }
        files = RuleFiles(state["source"], state["rules"], state["included"], state["added"])
        return cls(files, weights)


def _is_tie(formula: Formula) -> bool:
    """One that only defines the answer's verdict, and so changes that of no claim."""
    names = {atom.predicate for atom in atoms(formula.body)}
    return formula.hard and ALL_ENTAILED in names and not names.isdisjoint(CLAIM_ORDER)


def _atoms(network: Network, predicate: str, found: Sequence[Findings], *leading: str) -> Ints:
    """For each pair, the number of the atom with these constants before its `pid`."""
    held = network.open_atoms[predicate]
    *numbers, pids = (network.universe.numbers[name] for name in held.predicate.types)
    column = np.array([pids[findings.pid] for findings in found], np.int64)
    constants = [np.full_like(column, of[name]) for of, name in zip(numbers, leading, strict=True)]
    return held.find([*constants, column])

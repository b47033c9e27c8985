"""Learn the most probable weights, under a Gaussian prior on each."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from rte_mln.mln.grounding.arrays import Floats
from rte_mln.mln.grounding.network import Network, WeightKey, Weights
from rte_mln.mln.grounding.plan import Assumptions, ground
from rte_mln.mln.grounding.unknowns import UNKNOWN, Variables
from rte_mln.mln.inference.optimising import by_adam, by_lbfgs
from rte_mln.mln.inference.settings import Settings
from rte_mln.mln.inference.soft_evidence import SoftDistribution
from rte_mln.mln.inference.threads import on_all_cores
from rte_mln.mln.language.database import Evidence
from rte_mln.mln.language.syntax import KEEP_SIGNS, Program
from rte_mln.mln.learning.pseudo_likelihood import PseudoLikelihood

# The states of a hidden atom are alike until the weights differ, so they start a little apart.
_JITTER = 0.1
_WORK_FOR_THREADS = 50_000
# Weights that only start another method need not be the very best.
_ROUGH = 1e-6
_STRIDE = 2.0
_MOST_COUPLED_WEIGHTS = 1000


class Likelihood:
    """The probability of the labels given the evidence, with hidden atoms summed out."""

    def __init__(self, network: Network, seen: Variables, settings: Settings) -> None:
        clamped, self._counts = network.settle(seen, "training data")
        evidence, labels = network.universe.tables
        self._free = SoftDistribution(network, [evidence], settings)
        self._clamped = SoftDistribution(clamped, [evidence, labels], settings)
        self.work = self._free.work + self._clamped.work
        self.exact = self._free.exact and self._clamped.exact
        self.has_hidden = any(
            len(held) for name, held in network.open_atoms.items() if name not in network.query
        )

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        """The negative logarithm, and its gradient."""
        log_all, expected = self._free.expected_counts(weights)
        log_seen, seen = self._clamped.expected_counts(weights)
        return log_all - log_seen - float(self._counts @ weights), expected - seen - self._counts


class Objective:
    """The negative log posterior of the weights, over several databases.

    Its argument is each weight's distance from its prior mean, in standard deviations. That keeps
    the problem well conditioned where priors differ, and lets a deviation of 0 fix a weight.
    """

    def __init__(
        self, networks: Sequence[Network], settings: Settings, means: Weights | None = None
    ) -> None:
        self.keys: dict[WeightKey, int] = {}
        self._places = [
            np.array([self.keys.setdefault(key, len(self.keys)) for key in one.weight_keys], int)
            for one in networks
        ]
        self._terms: list[Likelihood | PseudoLikelihood] = [
            PseudoLikelihood(one, with_labels(one))
            if settings.method == "pseudo-likelihood"
            else Likelihood(one, with_labels(one), settings)
            for one in networks
        ]
        self.exact = all(term.exact for term in self._terms)
        self.work = sum(term.work for term in self._terms)
        self.has_hidden = any(term.has_hidden for term in self._terms)
        formulas = [networks[0].universe.program.formulas[position] for position, _ in self.keys]
        written = dict(zip(self.keys, (formula.weight for formula in formulas), strict=True))
        self.means = np.array([(means or {}).get(key, weight) for key, weight in written.items()])
        self.has_sd = np.array([formula.has_sd for formula in formulas], bool)
        self.deviations = np.array([formula.sd for formula in formulas])
        keeps_signs = KEEP_SIGNS in networks[0].universe.program.options
        self._signs = np.sign(list(written.values())) * keeps_signs

    def bounds(self) -> list[tuple[float | None, float | None]] | None:
        """For each argument, the range in which its weight has the sign that is written."""
        if not self._signs.any():
            return None
        zeros = -self.means / np.where(self.deviations, self.deviations, 1)
        return [
            (zero if sign > 0 else None, zero if sign < 0 else None)
            for zero, sign in zip(zeros, self._signs, strict=True)
        ]

    def weights(self, standardised: Floats) -> Floats:
        return np.asarray(self.means + self.deviations * standardised)

    def spread(self, standardised: Floats) -> Any:
        """For a pseudo-likelihood, a square root of the posterior's covariance near this point."""
        size, weights = len(standardised), self.weights(standardised)
        curvature = sparse.csr_array((size, size))
        for term, places in zip(self._terms, self._places, strict=True):
            assert isinstance(term, PseudoLikelihood)
            entries = self.deviations[places], (np.arange(len(places)), places)
            scaling = sparse.csr_array(entries, shape=(len(places), size))
            curvature += scaling.T @ term.curvature(weights[places]) @ scaling
        if size > _MOST_COUPLED_WEIGHTS:
            return sparse.diags_array((1 + curvature.diagonal()) ** -0.5)
        values, vectors = np.linalg.eigh(curvature.toarray())
        return vectors / np.sqrt(1 + np.maximum(values, 0))

    def __call__(self, standardised: Floats) -> tuple[float, Floats]:
        weights, gradient = self.weights(standardised), np.zeros(len(standardised))
        loss = float(np.square(standardised).sum()) / 2

        def of_database(n: int) -> tuple[float, Floats]:
            return self._terms[n](weights[self._places[n]])

        run = on_all_cores if self.work > _WORK_FOR_THREADS else map
        results = run(of_database, range(len(self._terms)))
        for (value, slopes), places in zip(results, self._places, strict=True):
            loss += value
            gradient[places] += slopes
        return loss, self.deviations * gradient + standardised


def _with_classes(program: Program, databases: Sequence[Evidence]) -> Program:
    """Each database chooses among the classes of all, or its own would give its labels away."""
    predicates = [one for one in program.predicates.values() if not one.function]
    places = [(one, n, kind) for one in predicates for n, kind in enumerate(one.types)]
    keys = {kind for one, n, kind in places if n not in one.exclusive}
    marked = {one.variable_types[name] for one in program.formulas for name in one.per_constant}
    domains = dict(program.domains)
    for predicate, position, kind in places:
        if position in predicate.exclusive and (kind in marked or kind not in keys):
            stated = (atom for one in databases for atom in one.atoms.get(predicate.name, ()))
            met = [*domains.get(kind, ()), *(atom[position] for atom in stated)]
            domains[kind] = list(dict.fromkeys(met))
    return replace(program, domains=domains)


def ground_for_learning(
    program: Program, databases: Sequence[Evidence], assumptions: Assumptions
) -> list[Network]:
    """A network for each database, with the query predicates' atoms held out as labels."""
    closed = assumptions.closed_in(program, *(one.atoms for one in databases))
    if len(databases) > 1:
        program = _with_classes(program, databases)
    networks = []
    for database in databases:
        labels = {name: held for name, held in database.atoms.items() if name in assumptions.query}
        evidence = {name: held for name, held in database.atoms.items() if name not in labels}
        widened = database.widen(program)
        networks.append(ground(widened, evidence, replace(assumptions, closed=closed), labels))
    return networks


def learn(
    networks: Sequence[Network], settings: Settings, means: Weights
) -> dict[WeightKey, float]:
    objective = Objective(networks, settings, means)
    if settings.sampled_sd and not objective.exact:
        objective.deviations[~objective.has_sd] = settings.sampled_sd
    units = 1 / np.maximum(objective.deviations, 1)
    jitter = np.random.default_rng(settings.seed).normal(0, _JITTER, len(units))
    start = np.clip(jitter, -2 * units, 2 * units) * objective.has_hidden
    if objective.exact:
        found = by_lbfgs(objective, start, settings.deadline, bounds=objective.bounds())
    elif all(is_complete(with_labels(one)) for one in networks):
        rough = Objective(networks, replace(settings, method="pseudo-likelihood"), means)
        rough.deviations = objective.deviations
        start = by_lbfgs(rough, start, settings.deadline, _ROUGH)
        found = _refined(objective, start, rough.spread(start), settings)
    else:
        found = by_adam(objective, start, units, objective.work, settings.deadline)
    return dict(zip(objective.keys, objective.weights(found).tolist(), strict=True))


def _refined(objective: Objective, start: Floats, spread: Any, settings: Settings) -> Floats:
    """Step by samples from the pseudo-likelihood's weights, each axis as far as it is unsure.

    A formula with a million groundings then moves far less than one with ten.
    """

    def loss(steps: Floats) -> tuple[float, Floats]:
        value, gradient = objective(start + spread @ steps)
        return value, spread.T @ gradient

    origin, units = np.zeros(len(start)), np.full(len(start), _STRIDE)
    return np.asarray(
        start + spread @ by_adam(loss, origin, units, objective.work, settings.deadline)
    )


def is_complete(seen: Variables) -> bool:
    return not (seen.truth == UNKNOWN).any()


def with_labels(network: Network) -> Variables:
    """An unstated query atom is false, except among `!` alternatives, where it stays open."""
    truth = network.variables.truth.copy()
    for name in network.query:
        held = network.open_atoms[name]
        unstated = UNKNOWN if held.needs_one else 0
        truth[held.first : held.numbers.stop] = held.truth(
            network.universe.tables[1][name], unstated
        )
    return network.variables.given(truth)

"""One pass of Gibbs sampling, compiled.

In a sparse world few variables change in a pass. It is then far cheaper to keep each state's cost,
and mend it when a neighbour changes, than to work every cost out again.
"""

import math

from numpy.random import Generator

from rte_common.compiling import compiled
from rte_mln.mln.grounding.arrays import Floats, Ints
from rte_mln.mln.inference.circuits import Circuit, Smalls
from rte_mln.mln.inference.kernels import inlined, is_broken, state_costs, walk


@inlined
def _draw(costs: Floats, size: int, totals: Floats, luck: float) -> int:
    """Choose a state by its cost, and add each one's probability to `totals`."""
    least, total, chosen = math.inf, 0.0, 0
    for state in range(size):
        least = min(least, costs[state])
    for state in range(size):
        total += math.exp(least - costs[state])
    for state in range(size):
        share = math.exp(least - costs[state]) / total
        totals[state] += share
        if luck >= 0 and share > 0:
            chosen = state
        luck -= share
    return chosen


@inlined
def _charge_neighbours(
    circuit: Circuit,
    strengths: Floats,
    world: Smalls,
    variable: int,
    sign: int,
    costs: Floats,
    first_state: Ints,
) -> None:
    """Add to the neighbours' costs, or take from them, what this variable's groundings bring."""
    for n in range(circuit.first_grounding[variable], circuit.first_grounding[variable + 1]):
        tie = circuit.groundings[n]
        for m in range(circuit.first_variable[tie], circuit.first_variable[tie + 1]):
            other = circuit.variables[m]
            if other == variable:
                continue
            present = world[other]
            for state in range(circuit.sizes[other]):
                world[other] = state
                if is_broken(walk(circuit.nodes, circuit.roots[tie], world), strengths[tie]):
                    costs[first_state[other] + state] += sign * abs(strengths[tie])
            world[other] = present


@compiled
def gibbs_pass(
    circuit: Circuit,
    strengths: Floats,
    world: Smalls,
    backward: bool,
    costs: Floats,
    first_state: Ints,
    are_current: bool,
    keep_current: bool,
    totals: Floats,
    random: Generator,
) -> int:
    """Returns how many groundings the changed variables have. Kept costs must all be finite."""
    variables, disturbed = len(circuit.sizes), 0
    for place in range(variables):
        variable = variables - 1 - place if backward else place
        first, before = first_state[variable], world[variable]
        if not are_current:
            state_costs(circuit, strengths, world, variable, costs[first:])
        state = _draw(costs[first:], circuit.sizes[variable], totals[first:], random.random())
        if state != before:
            disturbed += circuit.first_grounding[variable + 1] - circuit.first_grounding[variable]
            if keep_current:
                world[variable] = before
                _charge_neighbours(circuit, strengths, world, variable, -1, costs, first_state)
                world[variable] = state
                _charge_neighbours(circuit, strengths, world, variable, 1, costs, first_state)
        world[variable] = state
    return disturbed

"""One sweep of MC-SAT or of Gibbs sampling, compiled.

MC-SAT keeps a random set of the unbroken groundings, and draws a world that breaks none of them.
SampleSAT makes that draw only roughly uniform. Here each group of variables that the kept
groundings tie together is drawn exactly if it has few solutions, and is otherwise left to the
Gibbs pass that follows. Every move leaves the true distribution unchanged.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from rte_common.compiling import compiled
from rte_mln.mln.grounding.arrays import Floats, Ints
from rte_mln.mln.inference.circuits import Circuit, Smalls
from rte_mln.mln.inference.gibbs import gibbs_pass
from rte_mln.mln.inference.kernels import UNSET, inlined, is_broken, state_costs, walk

_MAX_SOLUTIONS = 64
_COST_OF_MENDING = 2
# A weight from which single variables seldom move alone.
STRONG = 2.5
_VARIABLES_PER_BLOCK_MOVE = 32
# Large blocks are costly, so only the first of each sweep is one.
_FIRST_BLOCK, _OTHER_BLOCKS = 64, 4


class Scratch(NamedTuple):
    kept: Floats
    # A cost for each state of each variable in turn, and where each variable's begin.
    costs: Floats
    first_state: Ints
    # The round in which each variable, and each grounding, last joined a block.
    variable_round: Ints
    grounding_round: Ints
    round: Ints
    sweep: Ints
    # The groundings that the last pass disturbed, and how few make it pay to keep the costs.
    disturbed: Ints
    quiet: Ints
    # For each place in the block: its variable, the state to leave it in, and the cost so far.
    block: Smalls
    chosen: Smalls
    spent: Floats

    @staticmethod
    def around(circuit: Circuit) -> "Scratch":
        variables, groundings = len(circuit.sizes), len(circuit.roots)
        first_state = np.append(0, np.cumsum(circuit.sizes, dtype=np.int64))
        widest = int(np.diff(circuit.first_variable).max(initial=1))
        return Scratch(
            kept=np.zeros(groundings),
            costs=np.zeros(first_state[-1]),
            first_state=first_state,
            variable_round=np.zeros(variables, np.int64),
            grounding_round=np.zeros(groundings, np.int64),
            round=np.zeros(1, np.int64),
            sweep=np.zeros(1, np.int64),
            disturbed=np.array([len(circuit.groundings)]),
            quiet=np.array([len(circuit.groundings) // (_COST_OF_MENDING * widest + 1)]),
            block=np.zeros(variables, np.int32),
            chosen=np.zeros(variables, np.int32),
            spent=np.zeros(variables + 1),
        )


@compiled
def run_sweeps(
    circuit: Circuit,
    strengths: Floats,
    world: Smalls,
    backward: bool,
    sweeps: int,
    period: int,
    totals: Floats,
    scratch: Scratch,
    random: Generator,
) -> None:
    """Add each state's conditional probability in each sweep to `totals`.

    Every sweep has a Gibbs pass, and one in each `period` has a slice too. With 0, none has.
    """
    variables, first_state = len(circuit.sizes), scratch.first_state
    has_strong = period > 0 and (np.abs(strengths) >= STRONG).any()
    is_finite, are_current = not np.isinf(strengths).any(), False
    for done in range(sweeps):
        scratch.sweep[0] += 1
        if period and scratch.sweep[0] % period == 0:
            # Under weak weights, a large group has too many solutions to be worth trying.
            limit = variables if has_strong else _FIRST_BLOCK
            _slice(circuit, strengths, world, limit, scratch, random)
            for move in range(variables // _VARIABLES_PER_BLOCK_MOVE + 1 if has_strong else 0):
                limit = _OTHER_BLOCKS if move else _FIRST_BLOCK
                _move_block(circuit, strengths, world, limit, scratch, random)
            are_current = False
        is_quiet = scratch.disturbed[0] < scratch.quiet[0]
        keep_current = is_finite and is_quiet and (are_current or done + 1 < sweeps)
        scratch.disturbed[0] = gibbs_pass(
            circuit,
            strengths,
            world,
            backward,
            scratch.costs,
            first_state,
            are_current,
            keep_current,
            totals,
            random,
        )
        are_current = keep_current


@compiled
def _slice(
    circuit: Circuit,
    strengths: Floats,
    world: Smalls,
    limit: int,
    scratch: Scratch,
    random: Generator,
) -> None:
    kept, variables = scratch.kept, len(circuit.sizes)
    leaders = np.full(variables, -1, np.int32)
    for grounding, strength in enumerate(strengths):
        holds = not is_broken(walk(circuit.nodes, circuit.roots[grounding], world), strength)
        kept[grounding] = 0
        if holds and random.standard_exponential() < abs(strength):
            kept[grounding] = math.copysign(math.inf, strength)
            first, end = circuit.first_variable[grounding], circuit.first_variable[grounding + 1]
            for n in range(first + 1, end):
                _unite(leaders, circuit.variables[first], circuit.variables[n])
    scratch.round[0] += 1
    for variable in range(variables):
        if scratch.variable_round[variable] == scratch.round[0]:
            continue
        if 1 < -leaders[_leader(leaders, variable)] <= limit:
            size = _grow(circuit, kept, variable, variables, scratch)
            _draw_block(circuit, kept, world, size, scratch, random)


@inlined
def _leader(leaders: Smalls, variable: int) -> int:
    """Each variable points toward its group's leader, which holds the group's size, negated."""
    while leaders[variable] >= 0:
        variable = leaders[variable]
    return variable


@inlined
def _unite(leaders: Smalls, first: int, second: int) -> None:
    larger, smaller = _leader(leaders, first), _leader(leaders, second)
    if leaders[larger] > leaders[smaller]:
        larger, smaller = smaller, larger
    if larger != smaller:
        leaders[larger] += leaders[smaller]
        leaders[smaller] = larger


@compiled
def _move_block(
    circuit: Circuit,
    strengths: Floats,
    world: Smalls,
    limit: int,
    scratch: Scratch,
    random: Generator,
) -> None:
    """Where strong weights oppose each other, every slice keeps one side and stays put."""
    scratch.round[0] += 1
    seed = int(random.random() * len(circuit.sizes))
    size = _grow(circuit, strengths, seed, limit, scratch)
    while size > 1 and not _draw_block(circuit, strengths, world, size, scratch, random):
        if size <= 2 * _OTHER_BLOCKS:
            # Any few of them may be the ones that must move together.
            scratch.block[int(random.random() * size)] = scratch.block[size - 1]
        size = size - 1 if size <= 2 * _OTHER_BLOCKS else size * 2 // 3


@inlined
def _grow(circuit: Circuit, strengths: Floats, seed: int, limit: int, scratch: Scratch) -> int:
    """Fill the block outward from the seed along strong groundings, and return its size."""
    block, now = scratch.block, scratch.round[0]
    block[0], scratch.variable_round[seed] = seed, now
    place, size = 0, 1
    while place < size < limit:
        variable = block[place]
        place += 1
        for n in range(circuit.first_grounding[variable], circuit.first_grounding[variable + 1]):
            tie = circuit.groundings[n]
            if abs(strengths[tie]) < STRONG or scratch.grounding_round[tie] == now:
                continue
            scratch.grounding_round[tie] = now
            for m in range(circuit.first_variable[tie], circuit.first_variable[tie + 1]):
                other = circuit.variables[m]
                if size < limit and scratch.variable_round[other] != now:
                    block[size], scratch.variable_round[other] = other, now
                    size += 1
    return size


@compiled
def _draw_block(
    circuit: Circuit,
    strengths: Floats,
    world: Smalls,
    size: int,
    scratch: Scratch,
    random: Generator,
) -> bool:
    """Draw the block given all others, by listing its solutions. Give up if they are many.

    Whether it gives up does not depend on the block's present states, so it adds no bias.
    """
    block, spent, before = scratch.block[:size], scratch.spent, world[scratch.block[:size]]
    world[block] = UNSET
    depth, solutions, steps, log_total = 0, 0, 8 * size + 4 * _MAX_SOLUTIONS, -math.inf
    while depth >= 0 and steps > 0 and solutions <= _MAX_SOLUTIONS:
        if depth == size:
            solutions += 1
            log_total = np.logaddexp(log_total, -spent[size])
            if random.random() < math.exp(-spent[size] - log_total):
                for place in range(size):
                    scratch.chosen[place] = world[block[place]]
            depth -= 1
        variable = block[depth]
        costs = scratch.costs[scratch.first_state[variable] :]
        state = world[variable] + 1
        if state == 0:
            steps -= 1
            state_costs(circuit, strengths, world, variable, costs)
        while state < circuit.sizes[variable] and costs[state] == math.inf:
            state += 1
        if state < circuit.sizes[variable]:
            world[variable], spent[depth + 1] = state, spent[depth] + costs[state]
            depth += 1
        else:
            world[variable] = UNSET
            depth -= 1
    world[block] = scratch.chosen[:size] if depth < 0 else before
    return depth < 0

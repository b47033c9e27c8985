"""MaxWalkSAT, compiled: a search for the world that breaks the least weight."""

import math

import numpy as np
from numpy.random import Generator

from rte_common.compiling import compiled
from rte_mln.mln.grounding.arrays import Bools, Floats
from rte_mln.mln.inference.circuits import Circuit, Smalls
from rte_mln.mln.inference.kernels import is_broken, state_costs, walk

_FIRST_NOISE = 0.4


def search(circuit: Circuit, strengths: Floats, flips: int, random: Generator) -> Smalls | None:
    """The best world met from a random start, or None if that breaks a hard grounding."""
    is_hard = np.isinf(strengths)
    finite = np.where(is_hard, 1 + np.abs(strengths[~is_hard]).sum(), strengths)
    world = np.append(random.integers(circuit.sizes), 0).astype(np.int32)
    best = _walk(circuit, finite, world, flips, random)
    _descend(circuit, finite, best)
    return None if _broken(circuit, finite, best)[is_hard].any() else best


@compiled
def _broken(circuit: Circuit, strengths: Floats, world: Smalls) -> Floats:
    costs = np.zeros(len(strengths))
    for grounding, strength in enumerate(strengths):
        if is_broken(walk(circuit.nodes, circuit.roots[grounding], world), strength):
            costs[grounding] = abs(strength)
    return costs


@compiled
def _walk(
    circuit: Circuit, strengths: Floats, world: Smalls, flips: int, random: Generator
) -> Smalls:
    costs = _broken(circuit, strengths, world)
    # Every broken grounding is queued. A mended one leaves when it is next drawn.
    queue, is_queued = [int(n) for n in np.flatnonzero(costs)], costs > 0
    best, changed, excess = world.copy(), [0][:0], 0.0
    is_changed, options = np.zeros(len(world), np.bool_), np.zeros(circuit.sizes.max())
    for flip in range(flips):
        grounding = _draw_broken(queue, is_queued, costs, random)
        if grounding < 0:
            break
        noise = _FIRST_NOISE * (1 - flip / flips) ** 2
        variable, state = _choose(circuit, strengths, world, grounding, noise, options, random)
        world[variable] = state
        for n in range(circuit.first_grounding[variable], circuit.first_grounding[variable + 1]):
            tie = circuit.groundings[n]
            broken = is_broken(walk(circuit.nodes, circuit.roots[tie], world), strengths[tie])
            excess += abs(strengths[tie]) * broken - costs[tie]
            costs[tie] = abs(strengths[tie]) * broken
            if costs[tie] and not is_queued[tie]:
                is_queued[tie] = True
                queue.append(tie)
        if not is_changed[variable]:
            is_changed[variable] = True
            changed.append(variable)
        while excess < 0 and changed:
            variable = changed.pop()
            best[variable], is_changed[variable] = world[variable], False
        excess = max(excess, 0)
    return best


@compiled
def _draw_broken(queue: list[int], is_queued: Bools, costs: Floats, random: Generator) -> int:
    while queue:
        place = int(random.random() * len(queue))
        if costs[queue[place]]:
            return queue[place]
        is_queued[queue[place]] = False
        queue[place] = queue[-1]
        queue.pop()
    return -1


@compiled
def _choose(
    circuit: Circuit,
    strengths: Floats,
    world: Smalls,
    grounding: int,
    noise: float,
    costs: Floats,
    random: Generator,
) -> tuple[int, int]:
    """A new state for one of the grounding's variables: the cheapest, or by chance any."""
    is_random = random.random() < noise
    least, choice = math.inf, (0, 0)
    for n in range(circuit.first_variable[grounding], circuit.first_variable[grounding + 1]):
        variable = int(circuit.variables[n])
        present = world[variable]
        if not is_random:
            state_costs(circuit, strengths, world, variable, costs)
            world[variable] = present
        for state in range(circuit.sizes[variable]):
            change = (0 if is_random else costs[state] - costs[present]) + 1e-9 * random.random()
            if state != present and change < least:
                least, choice = change, (variable, state)
    return choice


@compiled
def _descend(circuit: Circuit, strengths: Floats, world: Smalls) -> None:
    costs, improved = np.zeros(circuit.sizes.max()), True
    while improved:
        improved = False
        for variable, size in enumerate(circuit.sizes):
            present = world[variable]
            state_costs(circuit, strengths, world, variable, costs)
            cheapest = np.argmin(costs[:size])
            is_better = costs[cheapest] < costs[present] * (1 - 1e-12)
            world[variable] = cheapest if is_better else present
            improved |= is_better

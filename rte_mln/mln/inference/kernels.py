"""The compiled steps that sampling and search share.

A world is an array of states, with `UNSET` for a variable that is being chosen. A grounding is
broken if it is false and its strength is positive, or true and its strength negative.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from rte_common.compiling import compiled
from rte_mln.mln.grounding.arrays import Floats
from rte_mln.mln.inference.circuits import TRUE, Circuit, Smalls
from rte_mln.mln.inference.prefetch import prefetch

UNSET = -1
_AHEAD = 8
_Function = TypeVar("_Function", bound=Callable[..., Any])


def inlined(function: _Function) -> _Function:
    """For a step that allocates nothing. Counting references would cost more than its work."""
    return compiled(function, _nrt=False, forceinline=True)


@inlined
def walk(nodes: Smalls, node: int, world: Smalls) -> int:
    """Follow the tests to `TRUE`, to `FALSE`, or to one whose variable is unset."""
    while node >= 0:
        state = world[nodes[node, 0]]
        if state == UNSET:
            break
        node = nodes[node, 2] if state == nodes[node, 1] else nodes[node, 3]
    return node


@inlined
def is_broken(end: int, strength: float) -> bool:
    return end < 0 and (end == TRUE) != (strength > 0)


@inlined
def _fetch_ahead(circuit: Circuit, strengths: Floats, n: int) -> None:
    """A large network is out of the processor's cache, and waiting for it would double a sweep."""
    if n + 2 * _AHEAD < len(circuit.groundings):
        later = circuit.groundings[n + 2 * _AHEAD]
        prefetch(circuit.roots, later)
        prefetch(strengths, later)
        prefetch(circuit.nodes, circuit.roots[circuit.groundings[n + _AHEAD]])


@inlined
def state_costs(
    circuit: Circuit, strengths: Floats, world: Smalls, variable: int, costs: Floats
) -> None:
    """For each state of a variable, the weight that taking it breaks. It is left unset."""
    nodes, size = circuit.nodes, circuit.sizes[variable]
    for state in range(size):
        costs[state] = 0
    world[variable] = UNSET
    for n in range(circuit.first_grounding[variable], circuit.first_grounding[variable + 1]):
        _fetch_ahead(circuit, strengths, n)
        grounding = circuit.groundings[n]
        strength = strengths[grounding]
        if strength == 0:
            continue
        node = walk(nodes, circuit.roots[grounding], world)
        if node >= 0 and nodes[node, 0] == variable:
            for state in range(size):
                world[variable] = state
                if is_broken(walk(nodes, node, world), strength):
                    costs[state] += abs(strength)
            world[variable] = UNSET


@compiled
def add_truths(circuit: Circuit, world: Smalls, totals: Floats) -> None:
    for grounding in range(len(totals)):
        totals[grounding] += walk(circuit.nodes, circuit.roots[grounding], world) == TRUE

"""Generate four-label pairs from entailment clusters, as ANT was made (sections 4.3 and 4.4)."""

import json
import random
from collections.abc import Iterator
from itertools import permutations, product
from typing import Any, NamedTuple

from entgraph.evaluation.datasets import ANTONYM, ENTAILS, PARAPHRASE, REVERSED, Example, Triple
from rte_common.errors import BadInputError, Source
from rte_common.io.files import read_lines


class Member(NamedTuple):
    predicate: str
    # The pairs of argument types that it takes, in the cluster's order.
    types: tuple[tuple[str, str], ...]
    # Whether it takes the cluster's second argument as its subject.
    swapped: bool


def generate(path: Source, seed: int = 0, encoding: str = "utf-8") -> list[Example]:
    try:
        content = json.loads("".join(read_lines(path, encoding)))
    except json.JSONDecodeError as error:
        raise BadInputError(f"not valid JSON ({error.msg}).", path, error.lineno) from error
    examples: dict[tuple[str, str, bool], Example] = {}
    generator = random.Random(seed)
    try:
        for cluster in content["clusters"]:
            for premise, hypothesis, kind in _labelled_pairs(cluster):
                key = (
                    premise.predicate,
                    hypothesis.predicate,
                    premise.swapped != hypothesis.swapped,
                )
                shared = [types for types in premise.types if types in hypothesis.types]
                if shared and key not in examples and key != (key[0], key[0], False):
                    arguments = _arguments(
                        generator.choice(shared), content["arguments"], generator
                    )
                    triples = (_triple(member, arguments) for member in (premise, hypothesis))
                    examples[key] = Example(next(triples), next(triples), kind)
    except KeyError as error:
        raise BadInputError(
            f"{error} is missing. See the cluster format in the manual.", path
        ) from error
    except (TypeError, ValueError, AttributeError) as error:
        raise BadInputError(f"this is not a cluster file: {error}.", path) from error
    return list(examples.values())


def _members(cluster: dict[str, Any], name: str) -> list[Member]:
    if not isinstance(cluster[name], list):
        raise TypeError(f"{name} must be a list")
    entries: list[Any] = [{"predicate": e} if isinstance(e, str) else e for e in cluster[name]]
    return [
        Member(
            entry["predicate"],
            tuple((first, second) for first, second in entry.get("types", cluster["types"])),
            bool(entry.get("swapped")),
        )
        for entry in entries
    ]


def _labelled_pairs(cluster: dict[str, Any]) -> Iterator[tuple[Member, Member, str]]:
    first, second, entailed = (_members(cluster, name) for name in ("first", "second", "entailed"))
    for kind, pairs in {
        ENTAILS: product(first + second, entailed),
        ANTONYM: [*product(first, second), *product(second, first)],
        REVERSED: product(entailed, first + second),
        PARAPHRASE: [*permutations(first, 2), *permutations(second, 2)],
    }.items():
        yield from ((premise, hypothesis, kind) for premise, hypothesis in pairs)


def _arguments(
    types: tuple[str, str], strings: dict[str, list[str]], generator: random.Random
) -> list[str]:
    choices = [
        [one, other] for one, other in product(*(strings[name] for name in types)) if one != other
    ]
    if not choices:
        raise ValueError(f"the types {' and '.join(types)} need two different argument strings")
    return generator.choice(choices)


def _triple(member: Member, arguments: list[str]) -> Triple:
    first, second = arguments[:: -1 if member.swapped else 1]
    triple = Triple(first, member.predicate, second)
    if any(mark in part for part in triple for mark in ",\t\n"):
        raise ValueError(f"ANT's layout has no room for a comma, tab or line break, as in {triple}")
    return triple

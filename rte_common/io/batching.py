"""Cut a stream into batches of bounded weight."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def batches(
    items: Iterable[Item], weigh: Callable[[Item], int], weight: int, count: float = math.inf
) -> Iterator[list[Item]]:
    """Close a batch as soon as it has this weight or count, without reading further."""
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += weigh(item)
        if len(batch) >= count or total >= weight:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch

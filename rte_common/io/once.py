"""Load something once, however many threads ask for it."""

import threading
from collections.abc import Callable
from functools import cache, wraps
from typing import ParamSpec, TypeVar, cast

Arguments = ParamSpec("Arguments")
Loaded = TypeVar("Loaded")


def once(load: Callable[Arguments, Loaded]) -> Callable[Arguments, Loaded]:
    """As `functools.cache`, but a second caller waits for the first."""
    cached, lock = cast(Callable[Arguments, Loaded], cache(load)), threading.RLock()

    @wraps(load)
    def locked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Loaded:
        with lock:
            return cached(*arguments, **keywords)

    return locked

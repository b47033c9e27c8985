"""Show progress: a bar on a terminal, and elsewhere a line now and then."""

import logging
import sys
from collections.abc import Iterable
from typing import Any

from tqdm.std import tqdm

_log = logging.getLogger(__name__)
SECONDS_BETWEEN_LINES = 20.0


class _Lines(tqdm):  # type: ignore[misc]
    def display(self, msg: str | None = None, pos: int | None = None) -> bool:
        if msg is None:
            _log.info("%s", self)
        return False


def progress(items: Iterable[Any] | None = None, title: str = "", **choices: Any) -> Any:
    """A tqdm that keeps quiet about short work. `choices` are tqdm's own."""
    if sys.stderr is not None and sys.stderr.isatty():
        return tqdm(items, title, delay=1, leave=False, **choices)
    pace = dict.fromkeys(["delay", "mininterval", "maxinterval"], SECONDS_BETWEEN_LINES)
    return _Lines(items, title, leave=False, ncols=0, **pace, **choices)

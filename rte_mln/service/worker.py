"""The process that holds the model. Unlike a thread, it can be stopped when a request overruns."""

import logging
import multiprocessing
import signal
import traceback
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import NamedTuple

from rte_mln.errors import BadInputError, InputError, RunError
from rte_mln.model.model import Model
from rte_mln.service.limits import Limits
from rte_mln.service.work import Answerer, Question, Upload

_log = logging.getLogger(__name__)


class Refusal(NamedTuple):
    """The fields of an `InputError`."""

    problem: str
    source: str | None = None
    line: int | None = None
    column: int | None = None
    # Whether the worker died, which is the server's fault and not the request's.
    is_ours: bool = False

    @classmethod
    def of(cls, error: InputError) -> "Refusal":
        place = None if error.source is None else str(error.source)
        return cls(error.problem, place, error.line, error.column)


def _attempt(answerer: Answerer, tasks: Sequence[Question] | Upload) -> list[str] | Refusal:
    try:
        return answerer.answer(tasks)
    except InputError as error:
        return Refusal.of(error)
    except Exception as error:
        # The message could quote the request, so only the place is logged.
        kind, place = type(error).__name__, traceback.format_tb(error.__traceback__)[-1]
        _log.error("error: a request failed with %s:\n%s", kind, place)
        return Refusal(f"we could not work on this input ({kind}). Try a smaller part of it.")


def _serve(model: Model, max_groundings: int, pipe: Connection) -> None:
    # The server decides when to stop, after the requests in hand.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    try:
        answerer = Answerer(model, max_groundings)
    except InputError as error:
        pipe.send(Refusal.of(error))
        return
    # A warning may quote a request.
    logging.disable(logging.WARNING)
    with suppress(EOFError, OSError):
        pipe.send(None)
        while True:
            pipe.send(_attempt(answerer, pipe.recv()))


class Worker:
    def __init__(self, model: Model, limits: Limits) -> None:
        self._model, self._limits = model, limits
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        arguments = (self._model, self._limits.groundings, theirs)
        self._process = context.Process(target=_serve, args=arguments)
        self._process.start()
        theirs.close()
        self._is_ready = False

    def wait_until_ready(self) -> None:
        if not self._is_ready:
            try:
                refusal = self._pipe.recv()
            except (EOFError, OSError) as error:
                raise RunError("the model's process died while it was loading.") from error
            if refusal:
                raise BadInputError(*refusal[:4])
            self._is_ready = True

    def answer(self, tasks: Sequence[Question] | Upload) -> list[str] | Refusal:
        """One call at a time. After a failure, the next call waits for a new process."""
        if not self._process.is_alive():
            self._restart()
        refusal = Refusal(
            "the model's process died, perhaps for lack of memory. Try again.", is_ours=True
        )
        with suppress(EOFError, OSError, RunError):
            self.wait_until_ready()
            self._pipe.send(tasks)
            if self._pipe.poll(self._limits.seconds):
                result: list[str] | Refusal = self._pipe.recv()
                return result
            limit = f"{self._limits.seconds:g} seconds"
            refusal = Refusal(f"this request took over the limit of {limit}. Send less at once.")
        self._restart()
        return refusal

    def _restart(self) -> None:
        self.stop()
        self._start()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

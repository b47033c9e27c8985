"""Hand requests to the worker in order. Small ones that wait together share a batch."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeAlias

from rte_mln.service.work import Question, Upload
from rte_mln.service.worker import Refusal, Worker

# A batch is kept small, as its first request waits for its last.
_BATCH_CHARACTERS, _BATCH_PAIRS = 20_000, 64
IsGone: TypeAlias = Callable[[], Awaitable[bool]]


class _Waiting(NamedTuple):
    task: Question | Upload
    reply: asyncio.Future[str | Refusal]
    is_gone: IsGone


class Batcher:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._waiting: list[_Waiting] = []
        self._turn = asyncio.Lock()

    async def submit(self, task: Question | Upload, is_gone: IsGone) -> str | Refusal:
        own = _Waiting(task, asyncio.get_running_loop().create_future(), is_gone)
        self._waiting.append(own)
        async with self._turn:
            await self._drop_abandoned()
            # An earlier turn may have taken this request along.
            if not own.reply.done():
                batch = self._batch_for(own)
                self._waiting = [one for one in self._waiting if not _is_among(one, batch)]
                await self._run(batch)
        return own.reply.result()

    async def _drop_abandoned(self) -> None:
        for one in list(self._waiting):
            if await one.is_gone():
                self._waiting = [other for other in self._waiting if other is not one]
                one.reply.set_result(Refusal("the client has gone."))

    def _batch_for(self, first: _Waiting) -> list[_Waiting]:
        if isinstance(first.task, Upload):
            return [first]
        batch, size, pairs = [first], first.task.size, len(first.task.pairs)
        for other in self._waiting:
            task = other.task
            if other is first or isinstance(task, Upload) or not task.can_join(first.task):
                continue
            if size + task.size <= _BATCH_CHARACTERS and pairs + len(task.pairs) <= _BATCH_PAIRS:
                batch.append(other)
                size, pairs = size + task.size, pairs + len(task.pairs)
        return batch

    async def _run(self, batch: list[_Waiting]) -> None:
        first = batch[0].task
        questions = [one.task for one in batch if isinstance(one.task, Question)]
        tasks = first if isinstance(first, Upload) else questions
        result = await asyncio.to_thread(self._worker.answer, tasks)
        if not isinstance(result, Refusal):
            for one, body in zip(batch, result, strict=True):
                one.reply.set_result(body)
        elif len(batch) == 1:
            batch[0].reply.set_result(result)
        else:
            # One request's fault must not fail the others.
            for one in batch:
                await self._run([one])


def _is_among(waiting: _Waiting, batch: list[_Waiting]) -> bool:
    return any(waiting is one for one in batch)

"""An evaluator for LlamaIndex."""

import asyncio
from collections.abc import Sequence
from typing import Any

from llama_index.core.evaluation import BaseEvaluator, EvaluationResult

from rte_mln.errors import BadInputError, Source
from rte_mln.integrations.scoring import score
from rte_mln.model.model import Model


class SupportEvaluator(BaseEvaluator):  # type: ignore[misc]
    """The share of a response's claims that its contexts support.

    Args:
        threshold: The least share that passes.
        checker: A `Model`, or the name or path of one.
    """

    def __init__(self, threshold: float = 1.0, checker: Model | Source = "hybrid") -> None:
        self._threshold, self._checker = threshold, checker

    def _get_prompts(self) -> dict[str, Any]:
        return {}

    def _update_prompts(self, prompts: dict[str, Any]) -> None:
        """It has none."""

    async def aevaluate(
        self,
        query: str | None = None,
        response: str | None = None,
        contexts: Sequence[str] | None = None,
        **_: Any,
    ) -> EvaluationResult:
        given = {"query": query, "response": response, "contexts": contexts}
        try:
            share, reason = await asyncio.to_thread(score, self._checker, given)
        except BadInputError as error:
            return EvaluationResult(**given, invalid_result=True, invalid_reason=str(error))
        return EvaluationResult(
            **given, passing=share >= self._threshold, score=share, feedback=reason
        )

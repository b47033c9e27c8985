"""A metric for DeepEval."""

import asyncio
from typing import Any

from deepeval.metrics import BaseMetric
from deepeval.test_case import LLMTestCase

from rte_mln.errors import Source
from rte_mln.integrations.scoring import score
from rte_mln.model.model import Model


class SupportMetric(BaseMetric):  # type: ignore[misc]
    """The share of claims in `actual_output` that `retrieval_context`, else `context`, supports.

    Args:
        threshold: The least share that passes.
        checker: A `Model`, or the name or path of one. DeepEval keeps `model` for its own judges.
    """

    def __init__(self, threshold: float = 1.0, checker: Model | Source = "hybrid") -> None:
        self.threshold, self.checker, self.include_reason = threshold, checker, True

    def measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float:
        # A retrieved chunk is a text, or an object that holds one.
        chunks = test_case.retrieval_context or test_case.context or ()
        sources = [getattr(chunk, "context", chunk) for chunk in chunks]
        row = {"question": test_case.input, "answer": test_case.actual_output, "sources": sources}
        self.score, self.reason = score(self.checker, row)
        self.success = self.score >= self.threshold
        return self.score

    async def a_measure(self, test_case: LLMTestCase, *_: Any, **__: Any) -> float:
        return await asyncio.to_thread(self.measure, test_case)

    def is_successful(self) -> bool:
        return self.error is None and bool(self.success)

    @property
    def __name__(self) -> str:
        return "Support (rte-mln)"

"""Each against the real package."""

import pytest

from rte_mln.integrations.promptfoo import get_assert

SOURCE = "The ferry sails from pier 4. The museum opened in 1974."
RIGHT, HALF = (
    "The ferry sails from pier 4.",
    "The ferry sails from pier 9. The museum opened in 1974.",
)


def test_deepeval(monkeypatch, tmp_path):
    monkeypatch.setenv("DEEPEVAL_TELEMETRY_OPT_OUT", "1")
    monkeypatch.chdir(tmp_path)
    deepeval = pytest.importorskip("deepeval", reason="needs deepeval")
    from deepeval.test_case import LLMTestCase

    from rte_mln.integrations.deepeval import SupportMetric

    def case(answer):
        return LLMTestCase(
            input="Tell me of the town.", actual_output=answer, retrieval_context=[SOURCE]
        )

    metric = SupportMetric(checker="full")
    assert (metric.measure(case(HALF)), metric.is_successful()) == (0.5, False)
    deepeval.assert_test(case(RIGHT), [metric])
    with pytest.raises(AssertionError, match=r"9\]\]"):
        deepeval.assert_test(case(HALF), [metric])


def test_llama_index():
    schema = pytest.importorskip("llama_index.core.schema", reason="needs llama-index-core")
    from llama_index.core.base.response.schema import Response

    from rte_mln.integrations.llama_index import SupportEvaluator

    evaluator = SupportEvaluator(checker="full")
    assert evaluator.evaluate(response=RIGHT, contexts=[SOURCE]).passing
    nodes = [schema.NodeWithScore(node=schema.TextNode(text=SOURCE))]
    result = evaluator.evaluate_response(
        query="Tell me of the town.", response=Response(HALF, nodes)
    )
    assert (result.passing, result.score) == (False, 0.5)
    assert evaluator.evaluate(response=RIGHT, contexts=[]).invalid_result


def test_promptfoo():
    context = {
        "vars": {"query": "Tell me of the town.", "context": SOURCE},
        "config": {"checker": "full"},
    }
    assert get_assert(RIGHT, context)["pass"]
    found = get_assert(HALF, context)
    assert (found["pass"], found["score"]) == (False, 0.5)
    assert "9]]" in found["reason"]

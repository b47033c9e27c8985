"""A function for promptfoo's Python assertions."""

import json
from collections.abc import Mapping
from typing import Any

from rte_mln.integrations.scoring import score


def get_assert(output: object, context: Mapping[str, Any]) -> dict[str, Any]:
    """Check `output` against the test's variable `context`, with `query` as its question.

    The assertion's `config` may give a `checker`, and the `threshold` share of claims that passes.
    """
    config = context.get("config") or {}
    answer = output if isinstance(output, str) else json.dumps(output, ensure_ascii=False)
    share, reason = score(config.get("checker", "hybrid"), {**context["vars"], "answer": answer})
    return {"pass": share >= config.get("threshold", 1), "score": share, "reason": reason}

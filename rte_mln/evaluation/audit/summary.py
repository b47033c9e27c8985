"""What an audit found, and how that compares with an earlier one."""

import hashlib
import json
from collections import Counter, defaultdict, deque
from typing import Any

from scipy.stats import binomtest, fisher_exact

from rte_common.io.files import read_lines
from rte_common.io.tables import json_records
from rte_mln.errors import Source
from rte_mln.evaluation.audit.run import ERROR, Result
from rte_mln.prediction import NO_CLAIM, OUTCOMES, REJECTED, SUPPORTED

_SIGNIFICANT = 0.05
# Rows are compared one by one if at least this share of them are in both runs.
_MOSTLY = 0.8


class Tally:
    def __init__(self) -> None:
        self.outcomes, self._faults = Counter[str](), Counter[str]()
        self._faithfulness, self._miscited, self._warned = 0.0, 0, 0

    def add(self, result: Result) -> None:
        self.outcomes[result["outcome"]] += 1
        self._faults.update(result.get("faults", ()))
        self._faithfulness += result.get("faithfulness") or 0
        self._miscited += bool(result.get("miscited"))
        self._warned += bool(result.get("warnings"))

    @property
    def judged(self) -> int:
        return self.outcomes[SUPPORTED] + self.outcomes[REJECTED]

    def to_dict(self) -> dict[str, Any]:
        """Rates are among the answers that make a claim. The interval is Wilson's, at 95%."""
        rejected, judged = self.outcomes[REJECTED], self.judged
        interval = binomtest(rejected, judged).proportion_ci(method="wilson") if judged else None
        return {
            "answers": self.outcomes.total(),
            **{outcome: self.outcomes[outcome] for outcome in OUTCOMES},
            "errors": self.outcomes[ERROR],
            "rejected_rate": rejected / judged if judged else None,
            "rejected_interval": interval and [float(end) for end in interval],
            "faithfulness": self._faithfulness / judged if judged else None,
            "miscited": self._miscited,
            "warnings": self._warned,
            "faults": dict(sorted(self._faults.items(), key=lambda item: (-item[1], item[0]))),
        }


def _identity(result: Result) -> bytes:
    """Two runs share a row by its id; or else by its question; or else by its sources."""
    texts = [source["text"] for source in result.get("sources", ())]
    return hashlib.sha256(
        json.dumps(result.get("id") or result.get("question") or texts).encode()
    ).digest()[:12]


class Baseline:
    def __init__(self, path: Source) -> None:
        self._tally, self._worse = Tally(), list[dict[str, Any]]()
        self._earlier: dict[bytes, deque[tuple[str, float | None]]] = defaultdict(deque)
        self._moves = Counter[tuple[str, str]]()
        for record in json_records(read_lines(path), path):
            result = dict(record.fields)
            if result.get("outcome") not in (*OUTCOMES, ERROR) or "fingerprint" not in result:
                raise record.error("a baseline is the file that an earlier `audit -o` wrote.")
            self._tally.add(result)
            self._earlier[_identity(result)].append((result["outcome"], result.get("faithfulness")))

    def add(self, result: Result) -> bool:
        """Whether this answer is worse than it was."""
        if not (earlier := self._earlier.get(_identity(result))):
            return False
        (outcome, faithfulness), now = earlier.popleft(), result["outcome"]
        self._moves[outcome, now] += 1
        is_worse = now == REJECTED and (
            outcome in (SUPPORTED, NO_CLAIM) or result["faithfulness"] < (faithfulness or 0)
        )
        if is_worse:
            self._worse.append(
                {key: result[key] for key in ("line", "id") if key in result} | {"was": outcome}
            )
        return bool(is_worse)

    def to_dict(self, now: Tally) -> dict[str, Any]:
        """McNemar's exact test where the runs share their rows, and otherwise Fisher's."""
        then, matched = self._tally, self._moves.total()
        spoiled, mended = self._moves[SUPPORTED, REJECTED], self._moves[REJECTED, SUPPORTED]
        is_paired = matched >= _MOSTLY * max(now.outcomes.total(), then.outcomes.total())
        p_value = 1.0
        if is_paired and spoiled + mended:
            p_value = binomtest(spoiled, spoiled + mended).pvalue
        elif not is_paired:
            table = [[one.outcomes[REJECTED], one.outcomes[SUPPORTED]] for one in (then, now)]
            p_value = fisher_exact(table).pvalue
        return {
            "rejected_rate": then.to_dict()["rejected_rate"],
            "matched": matched,
            "worse": self._worse,
            "better": mended,
            "test": "McNemar" if is_paired else "Fisher",
            "p_value": float(p_value),
            "significant": bool(p_value < _SIGNIFICANT),
        }


class Summary:
    def __init__(self, baseline: Baseline | None) -> None:
        self._all, self._baseline = Tally(), baseline
        self._groups: dict[str, Tally] = defaultdict(Tally)

    def add(self, result: Result) -> bool:
        """Whether this answer is worse than in the baseline."""
        self._all.add(result)
        if "by" in result:
            self._groups[result["by"]].add(result)
        return bool(self._baseline and self._baseline.add(result))

    def to_dict(self) -> dict[str, Any]:
        summary = self._all.to_dict()
        if self._groups:
            summary["by"] = {name: self._groups[name].to_dict() for name in sorted(self._groups)}
        if self._baseline:
            summary["baseline"] = self._baseline.to_dict(self._all)
        return summary

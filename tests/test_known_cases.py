"""Each row of the cases is a test. One that `misses.json` lists for a model must still fail."""

import json
from pathlib import Path

import pytest

import rte_mln

CASES = Path(__file__).parent / "cases"
MISSES = json.loads((CASES / "misses.json").read_text("utf-8"))
MODELS = {
    "sources": ["hybrid"],
    "files": ["hybrid"],
    "answers": ["hybrid"],
    "proofs": ["hybrid", "full"],
    "claims": ["hybrid", "full"],
}


def rows():
    for name, models in MODELS.items():
        for number, line in enumerate((CASES / f"{name}.jsonl").read_text("utf-8").splitlines(), 1):
            for model in models:
                is_missed = number in MISSES[model].get(name, ())
                marks = [pytest.mark.xfail(reason="a known miss")] * is_missed
                yield pytest.param(
                    model,
                    json.loads(line) | {"file_name": name},
                    id=f"{model}-{name}-{number}",
                    marks=marks,
                )


def passes(model, row):
    text = rte_mln.read_document(CASES / "files" / row["file"]) if "file" in row else row["text"]
    result = model.check(row["hypothesis"], text, question=row.get("question", ""), threshold=0.5)
    is_miscited = any(claim.miscited for claim in result.claims)
    return result.entails and not (is_miscited and row["file_name"] == "answers")


@pytest.mark.parametrize(("model", "row"), list(rows()))
def test_case(request, model, row):
    assert passes(request.getfixturevalue(model), row) == (row["label"] == "entailment")

import csv
import json
import time

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook
from playwright.sync_api import expect
from scipy.stats import binom

import rte_mln

RAIN = b'{"answer": "Rain fell.", "sources": "Rain fell."}\n'
EXPECTED = {"answers": 6, "supported": 2, "rejected": 1, "no_claim": 2, "errors": 1, "miscited": 1}
LAYOUTS = {
    "ours": ("question", "sources", "answer"),
    "ragas": ("user_input", "retrieved_contexts", "response"),
    "old ragas": ("question", "contexts", "answer"),
    "deepeval": ("input", "retrieval_context", "actual_output"),
    "azure": ("query", "context", "response"),
    "promptfoo": ("query", "context", "output"),
}
SPELLINGS = {
    "json": json.dumps,
    "python": repr,
    "numpy": lambda texts: "[" + "\n ".join(map(repr, texts)) + "]",
    "objects": lambda texts: json.dumps([{"page_content": text} for text in texts]),
}


@pytest.fixture
def audit(cli):
    return lambda *arguments, **status: cli("audit", *arguments, "-m", "full", "--json", **status)


def counts(summary):
    return {key: summary[key] for key in EXPECTED}


def write_table(path, names, rows, spell):
    table = [names, *([row["question"], spell(row["sources"]), row["answer"]] for row in rows)]
    if path.suffix == ".xlsx":
        book = Workbook()
        for row in table:
            book.active.append(row)
        book.save(path)
    else:
        with path.open("w", newline="") as file:
            csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",").writerows(table)
    return path


@pytest.mark.parametrize("names", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("suffix", ["jsonl", "json", "parquet", "csv", "tsv", "xlsx"])
def test_each_layout_and_format_gives_one_summary(audit, rows, log, tmp_path, names, suffix):
    renamed, path = (
        [dict(zip(names, row.values(), strict=True)) for row in rows],
        tmp_path / f"a.{suffix}",
    )
    if suffix == "jsonl":
        path = log(renamed)
    elif suffix == "json":
        path.write_text(json.dumps(renamed, indent=1))
    elif suffix == "parquet":
        pq.write_table(pa.Table.from_pylist(renamed), path)
    else:
        write_table(path, names, rows, "|".join if "actual_output" in names else repr)
    assert counts(audit(path)) == EXPECTED


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_a_list_in_a_cell(audit, rows, tmp_path, spell):
    assert counts(audit(write_table(tmp_path / "a.csv", LAYOUTS["ragas"], rows, spell))) == EXPECTED


def test_nested_fields_groups_and_a_bad_line(audit, rows, log, caplog):
    path = log(
        {"in": {"docs": row["sources"]}, "out": [row["answer"]], "team": n // 3}
        for n, row in enumerate(rows)
    )
    path.write_text(path.read_text() + "{broken\n")
    summary = audit(path, "--answer-column", "out.0", "--sources-column", "in.docs", "--by", "team")
    assert counts(summary) == EXPECTED | {"answers": 7, "errors": 2}
    assert summary["by"]["0"]["rejected_rate"] == pytest.approx(1 / 3)
    assert summary["faults"] == {"wrong figure": 1}
    assert "log.jsonl:7: not valid JSON" in caplog.text


def test_the_gate_counts_what_could_not_be_checked(audit, rows, log):
    audit(log(rows), "--fail-under", 0.5)
    audit(log(rows), "--fail-under", 0.51, status=3)


def test_a_baseline_shows_what_got_worse(audit, rows, log, tmp_path):
    earlier = [rows[0] | {"id": number} for number in range(9)]
    audit(log(earlier), "-o", tmp_path / "then.jsonl")
    later = [row | {"answer": rows[1]["answer"]} if row["id"] > 1 else row for row in earlier[::-1]]
    found = audit(log(later), "--baseline", tmp_path / "then.jsonl")["baseline"]
    assert [row["id"] for row in found["worse"]] == list("8765432")
    assert found["p_value"] == pytest.approx(2 * binom.cdf(0, 7, 0.5))


def test_a_killed_run_and_a_cluster_give_the_plain_output(audit, spawn, rows, log, tmp_path):
    from distributed import LocalCluster

    path, outputs = log(rows * 25), [tmp_path / f"{name}.jsonl" for name in "abc"]
    plain = audit(path, "-o", outputs[0])
    unfinished = tmp_path / "b.jsonl.unfinished"
    with spawn("audit", path, "-m", "full", "-o", outputs[1]) as process:
        while not (unfinished.exists() and unfinished.read_text().count("\n") > 2):
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    assert not outputs[1].exists()
    # This mark survives only if the finished rows are not checked again.
    unfinished.write_text(unfinished.read_text().replace("{", '{"kept": 1, ', 1) + '{"line": 9')
    assert audit(path, "-o", outputs[1]) == plain
    assert outputs[1].read_text() == outputs[0].read_text().replace("{", '{"kept": 1, ', 1)
    choices = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **choices) as cluster:
        audit(path, "-o", outputs[2], "--scheduler", cluster.scheduler_address)
    assert outputs[2].read_text() == outputs[0].read_text()


def test_the_page_lists_the_worst_first_and_opens_its_review(audit, browser, rows, log, tmp_path):
    rows[1]["answer"] += " </script><img src=x>"
    audit(log(rows), "--html", tmp_path / "a.html")
    page = browser.new_page(viewport={"width": 360, "height": 700})
    page.goto((tmp_path / "a.html").as_uri())
    page.locator("#answers summary").first.click()
    expect(page.locator(".detail:visible blockquote mark").first).to_have_text("4")
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.select_option("#show", "miscited")
    expect(page.locator("#count")).to_have_text("1 of 6")


def test_python_streams_asserts_and_evaluates(full, rows, log):
    def endless():
        while True:
            yield rows[1]

    assert next(full.check_many(endless())).outcome == "rejected"
    with pytest.raises(AssertionError, match=r"(?s)pier \[\[9\]\].*from pier 4"):
        rte_mln.assert_supported(rows[1]["answer"], rows[1]["sources"], model=full)
    labelled = log([rows[0] | {"label": "supported"}, rows[1] | {"label": False}])
    assert rte_mln.evaluate(full, labelled).to_dict()["accuracy"] == 1


def test_with_nothing_retrieved_a_blank_or_a_refusal_claims_nothing(cli, log):
    rows = [{"answer": answer, "sources": []} for answer in ("", "I don't know.")]
    assert cli("audit", log(rows), "-m", "full", "--json")["no_claim"] == 2


def test_the_expected_answer_is_not_the_one_that_is_checked(cli, log):
    source = "It has 4 piers."
    row = {"retrieved_contexts": [source], "response": "It has 9 piers.", "answer": source}
    assert cli("audit", log([row]), "-m", "full", "--json")["rejected"] == 1


@pytest.mark.parametrize(
    ("name", "opening", "row"),
    [
        ("log.csv", b'answer,sources\n"It is cut,B\n', b"Rain fell.,Rain fell.\n"),
        ("log.jsonl", b"[INFO] start\n", RAIN),
        ("log.jsonl", b'{"answer": "A caf\xe9 shut.", "sources": "B"}\n', RAIN),
    ],
)
def test_one_bad_line_costs_no_other(cli, tmp_path, name, opening, row):
    (tmp_path / name).write_bytes(opening + 3 * row)
    summary = cli("audit", tmp_path / name, "-m", "full", "-o", tmp_path / "out.jsonl", "--json")
    assert (summary["errors"], summary["supported"]) == (1, 3)


def test_an_audits_verdicts_are_not_read_as_gold_labels(cli, log, rows, tmp_path):
    cli("audit", log(rows[:2]), "-m", "full", "-o", tmp_path / "out.jsonl")
    assert [pair.label for pair in rte_mln.read_pairs(tmp_path / "out.jsonl")] == [None, None]

"""What users expect of any command or library."""

import csv
import json
import os
import signal
import subprocess
import sys

import pytest
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score

import rte_mln
from rte_common.io.workers import executor

LINE = json.dumps({"text": "Rain fell.", "hypothesis": "Rain fell."})


def test_the_estimator_works_in_scikit_learn(pairs):
    examples = list(rte_mln.read_pairs(pairs))
    rows, labels = [(p.text, p.hypothesis) for p in examples], [p.label for p in examples]
    assert cross_val_score(rte_mln.EntailmentClassifier(), rows, labels, cv=2).mean() > 0.8
    search = GridSearchCV(rte_mln.EntailmentClassifier("svm"), {"threshold": [1, 0.5]}, cv=2)
    assert search.fit(rows, labels).best_params_ == {"threshold": 0.5}


def test_cross_validation_on_ones_own_file(cli, pairs):
    assert cli("train", pairs, "--cv", 3, "--json")["cross_validation"]["pairs"] == 12
    rows = cli("compare", "--models", "svm,full", "--datasets", pairs, "--cv", 2, "--json")
    assert {row["model"] for row in rows["results"]} == {"svm", "full"}


def test_jobs_change_no_answer(cli, pairs):
    assert cli("predict", pairs, "--no-cache", "--jobs", 2) == cli("predict", pairs)


def test_unlabelled_pairs_are_counted(cli, pairs, tmp_path):
    (tmp_path / "p.csv").write_text(pairs.read_text() + "13,A.,B.,-\n14,A.,B.,\n")
    result = cli("evaluate", tmp_path / "p.csv", "--json")
    assert (result["pairs"], result["unlabelled"]) == (12, 2)


def test_a_table_of_answers_keeps_the_columns_and_runs_no_formula(cli, tmp_path):
    (tmp_path / "in.tsv").write_text("Note\ttext\thypothesis\tlabel\n=1+1\tRain fell.\tIt fell.\t3")
    cli("predict", tmp_path / "in.tsv", "-o", tmp_path / "out.csv")
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert (row["Note"], row["text"], row["input_label"]) == ("'=1+1", "Rain fell.", "3")
    assert 0 < float(row["probability"]) < 1


@pytest.mark.parametrize("end", ["interrupt", "closed pipe"])
def test_a_quiet_end(spawn, end):
    with spawn("predict", "-") as process:
        print(LINE, file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["entails"]
        if end == "interrupt":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
            print(LINE, file=process.stdin, flush=True)
        assert process.wait(timeout=60) != 0
        assert process.stderr.read().strip() == ""


def test_version_completion_and_no_colour(cli, monkeypatch):
    assert cli("--version") == f"rte-mln {rte_mln.__version__}\n"
    code = "from rte_mln.cli import app; app(prog_name='rte-mln')"
    typed = {"_RTE_MLN_COMPLETE": "complete_bash", "COMP_WORDS": "rte-mln gra", "COMP_CWORD": "1"}
    assert subprocess.check_output([sys.executable, "-c", code], env=typed).split() == [b"graph"]
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[32m" in cli("query", "Rain fell.", "Rain fell.")
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[32m" not in cli("query", "Rain fell.", "Rain fell.")


def test_input_past_a_limit_is_refused():
    with pytest.raises(rte_mln.InputError, match="the limit is 1,000,000"):
        rte_mln.load().predict("a" * 1_000_001, "B.")


@pytest.mark.parametrize(
    "spell", [str, lambda label: label == "entailment"], ids=["words", "bools"]
)
def test_cross_val_predict_gives_probabilities(pairs, spell):
    examples = list(rte_mln.read_pairs(pairs))
    rows, labels = [(p.text, p.hypothesis) for p in examples], [spell(p.label) for p in examples]
    estimator = rte_mln.EntailmentClassifier()
    chances = cross_val_predict(estimator, rows, labels, cv=2, method="predict_proba")
    entails = chances[:, sorted(set(labels)).index(spell("entailment"))] > 0.5
    assert (entails == [pair.label == "entailment" for pair in examples]).mean() > 0.8


def test_a_script_without_a_main_guard_is_told_so(file):
    code = "from rte_common.io.workers import executor\nwith executor(2, None) as (pool, _):\n"
    script = file("script.py", code + "    pool.submit(print).result()\n")
    run = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert '__name__ == "__main__"' in run.stderr.splitlines()[-1]


def test_a_worker_that_dies_later_is_another_matter():
    with pytest.raises(rte_mln.InputError, match="a worker died"), executor(2, None) as (pool, _):
        pool.submit(os._exit, 1).result()

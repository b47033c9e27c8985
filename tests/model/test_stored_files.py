"""Files of every released format still open, and no fault leaves an output half written."""

import json
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import rte_mln
from entgraph.time.durations import DurationModel
from rte_common.io.files import atomic_text
from rte_mln.features.lexicons.lexicon import load_lexicon

STORED = Path(__file__).parents[1] / "stored"
PAIR = ("A Danish firm bought the bakery.", "The bakery was bought.")


def test_a_version_1_model_opens(cli):
    answer = cli("query", *PAIR, "--model", STORED / "model-1", "--json")
    assert answer["bias"] + answer["reasons"][0]["weight"] == pytest.approx(-1 + 3)


@pytest.mark.parametrize("name", ["full", "hybrid"])
def test_a_released_model_gives_its_own_verdicts(request, samples, name):
    """`verdicts.json` holds what the release that saved these models made of the samples."""
    request.getfixturevalue(name)
    model = rte_mln.load(STORED / f"model-1-{name}")
    pairs = model.predict_many(rte_mln.read_pairs(samples / "pairs.csv"), cache=False)
    answer, report = (rte_mln.read_document(samples / one) for one in ("answer.md", "report.txt"))
    verdicts = [one.entails for one in (*pairs, *model.check(answer, report).claims)]
    assert verdicts == json.loads((STORED / "verdicts.json").read_text())[name]


@pytest.mark.usefixtures("hybrid")
def test_a_version_2_model_opens_with_its_threshold():
    model = rte_mln.load(STORED / "model-2")
    assert (model.threshold, rte_mln.load(STORED / "model-1").threshold) == (0.3, 0.5)
    assert model.check(PAIR[1], PAIR[0]).entails


def test_a_version_1_store_builds_its_version_1_graph(cli, tmp_path):
    cli("graph", "build", STORED / "relations-1", "-o", tmp_path / "g")
    stored, rebuilt = (
        cli("graph", "query", "beat", "play", "--graph", graph, "--json")
        for graph in (STORED / "graph-1", tmp_path / "g")
    )
    assert stored["scores"]["temporal_weeds"] == 1
    assert stored["evidence"] == rebuilt["evidence"] != []


def test_a_version_2_graph_opens_with_its_pooled_rows(cli):
    stored = cli("graph", "query", "beat", "play", "--graph", STORED / "graph-2", "--json")
    assert stored["scores"]["temporal_weeds"] == 1
    assert stored["scores"]["temporal_smoothed"] > 0


@pytest.mark.parametrize("fault", ["newer", "cut"])
@pytest.mark.parametrize("name", ["graph-1", "relations-1"])
def test_a_newer_or_damaged_file_is_named(cli, tmp_path, name, fault):
    stored = shutil.copytree(STORED, tmp_path / "stored") / name
    path = next(stored.glob("*.parquet")) if stored.is_dir() else stored
    if fault == "cut":
        path.write_bytes(path.read_bytes()[:-40])
    else:
        ((key, header),) = (
            x for x in pq.read_metadata(path).metadata.items() if b"entgraph" in x[0]
        )
        newer = json.dumps(json.loads(header) | {"format_version": 99})
        pq.write_table(pq.read_table(path).replace_schema_metadata({key: newer}), path)
    command = (
        ["build", stored, "-o", tmp_path / "g"]
        if stored.is_dir()
        else ["query", "beat", "--graph", path]
    )
    assert {"newer": "Upgrade rte-mln", "cut": "damaged"}[fault] in cli("graph", *command, status=1)


@pytest.mark.parametrize(
    "command",
    [
        "train {samples}/pairs.csv --model baseline -o out",
        "predict {samples}/pairs.csv --no-cache -o out.csv",
        "mln learn {samples}/smokers.mln -t {samples}/smokers.db -o out",
        "graph build {stored}/relations-1 -o out",
        "graph export {stored}/graph-1 -o out.graphml",
    ],
)
def test_a_full_disk_leaves_the_earlier_output(cli, command, samples, tmp_path, monkeypatch):
    arguments = [word.format(samples=samples, stored=STORED) for word in command.split()]
    monkeypatch.chdir(tmp_path)
    cli(*arguments)
    earlier = (tmp_path / arguments[-1]).read_bytes()

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    command = [sys.executable, "-B", "-m", "rte_mln", *arguments]
    run = subprocess.run(command, preexec_fn=fill_the_disk, capture_output=True, text=True)
    assert run.returncode == 1
    assert f"{arguments[-1]}: cannot write" in run.stderr
    assert "File too large" in run.stderr
    assert "Traceback" not in run.stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [earlier]


def test_a_kill_leaves_the_earlier_output(spawn, tmp_path):
    (output := tmp_path / "out.jsonl").write_text("earlier")
    with spawn("predict", "-", "--no-cache", "-o", output) as process:
        line = json.dumps({"text": PAIR[0], "hypothesis": PAIR[1]})
        print(*[line] * 600, sep="\n", file=process.stdin, flush=True)
        while process.poll() is None and not any(p.stat().st_size for p in tmp_path.glob(".*")):
            time.sleep(0.05)
        process.kill()
        assert process.wait() == -signal.SIGKILL
    assert output.read_text() == "earlier"
    assert list(tmp_path.glob(".*.partial"))
    with atomic_text(tmp_path / "slow") as slow:
        with atomic_text(tmp_path / "quick"):
            pass
        slow.write("kept")
    assert {path.name for path in tmp_path.iterdir()} == {"out.jsonl", "slow", "quick"}
    assert (tmp_path / "slow").read_text() == "kept"


def test_a_version_1_duration_model_opens():
    model = DurationModel.load(STORED / "durations-1", load_lexicon())
    assert [model.classify(name) for name in ("dwell in", "kick")] == ["years", None]

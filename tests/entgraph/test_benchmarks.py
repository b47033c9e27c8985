import json
from collections import Counter

import numpy as np
import pytest
from test_measures import FIGURE_1

from entgraph.evaluation import metrics
from entgraph.evaluation.datasets import read_benchmark
from rte_common.errors import InputError
from rte_mln.features.lexicons.graph import benchmark


def test_the_three_areas_by_hand():
    labels, scores = np.array([1, 0, 1, 1, 0, 0], bool), np.array([0.9, 0.8, 0.7, 0, 0, 0])
    found = metrics.areas(labels, scores, cap=0.75)
    assert found["average_precision"] == pytest.approx((1 + 2 / 3 + 1 / 2) / 3)
    assert found["recall_capped_area"] == pytest.approx((1 + 2 / 3) / 3 + (0.75 - 2 / 3) / 2)
    assert found["area_above_half_precision"] == pytest.approx(2 * (1 / 2 + 2 / 3) / 2 / 3)
    assert (found["coverage"], found["chance"]) == pytest.approx((2 / 3, 0.5))


def test_the_bootstrap_tells_a_real_difference_from_none():
    labels = np.arange(60) % 2 == 0
    noise = np.random.default_rng(0).random(60)
    assert metrics.bootstrap_p(labels, noise, noise, 0.75) == 1
    assert metrics.bootstrap_p(labels, noise + labels, noise, 0.75) < 0.01


def test_evaluation_reports_the_effect_of_time(cli, tmp_path):
    (table := tmp_path / "figure.csv").write_text(FIGURE_1)
    cli("graph", "build", table, "-o", tmp_path / "g", "--min-count", 1, "--date-order", "dmy")
    (pairs := tmp_path / "s.txt").write_text("beat\tplay\t1\nplay\tbeat\t-1\nbeat\tlose to\t0\n")
    command = ("graph", "evaluate", pairs, "--graph", tmp_path / "g")
    result = cli(*command, "--plot", tmp_path / "pr.png", "--json")
    base = {
        r["measure"]: r["average_precision"] for r in result["results"] if r["subset"] == "base"
    }
    assert (base["weeds"], base["temporal_weeds"]) == (0.5, 1)
    effect = [(row["percent_scaled"], row["percent_overlap"]) for row in result["separation"]]
    assert effect == [(0, 50), (100, 0)]
    assert (tmp_path / "pr.png").stat().st_size > 1000
    assert "% scaled" in cli(*command)


def test_a_doubtful_format_is_not_guessed(tmp_path):
    (pairs := tmp_path / "s.txt").write_text("beat\tplay\t1\nbeat\tlose to\t0\n")
    with pytest.raises(InputError, match="`format=`"):
        read_benchmark(pairs)
    assert read_benchmark(pairs, "sports").examples[0].premise.predicate == "beat"


def test_levy_holt_puts_the_hypothesis_first(tmp_path):
    (pairs := tmp_path / "l.txt").write_text(
        "Rome,is in,Italy\titaly,has its capital in,Rome\tTrue\n"
    )
    (example,) = read_benchmark(pairs).examples
    assert (example.hypothesis.predicate, example.swapped) == ("is in", True)


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("ant-test", {"base": 3265, "directional": 2930, "all": 6300}),
        ("levy-holt-dev", {"directional": 630, "all": 5486}),
        ("levy-holt-test", {"directional": 1784, "all": 12921}),
    ],
)
def test_subsets_have_their_published_sizes(data, name, sizes):
    assert {key: len(part) for key, part in benchmark(name).subsets().items()} == sizes


def test_ant_is_generated_from_clusters(cli, tmp_path):
    cluster = {
        "first": ["acquitted", "absolved"],
        "second": ["convicted"],
        "entailed": [{"predicate": "faced", "swapped": True}, {"predicate": "x", "types": []}],
        "types": [["court", "person"]],
    }
    content = {"arguments": {"court": ["The jury"], "person": ["Sam"]}, "clusters": [cluster] * 2}
    (clusters := tmp_path / "c.json").write_text(json.dumps(content))
    cli("graph", "generate", clusters, "-o", tmp_path / "ant.txt")
    examples = read_benchmark(tmp_path / "ant.txt").examples
    assert sorted(Counter(example.kind for example in examples).values()) == [2, 3, 3, 4]
    assert examples[0][:2] == (("The jury", "acquitted", "Sam"), ("Sam", "faced", "The jury"))
    assert ["acquit", "convict"] in cli("graph", "antonyms", "--json")["antonyms"]


def test_a_benchmark_saved_by_a_spreadsheet_reads_the_same(tmp_path):
    (tmp_path / "clean.tsv").write_text("beat\tplay\t1\nplay\tbeat\t-1\n")
    saved = "\ufeffMy pairs;;\r\nbeat ;play;1,0\r\n;;\r\nplay;beat;\N{MINUS SIGN}1\r\n"
    (tmp_path / "saved.csv").write_text(saved, "utf-8")
    assert read_benchmark(tmp_path / "saved.csv") == read_benchmark(tmp_path / "clean.tsv")

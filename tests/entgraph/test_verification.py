"""Smoothing against dense matrices, and verification with a judge whose verdicts are known."""

import random
from collections import defaultdict
from datetime import date, timedelta

import numpy as np
import pytest

from entgraph.graph.lookup import Question
from entgraph.induction.build import build_graph
from entgraph.induction.counts import Settings
from entgraph.induction.sentences import edge_sentences
from entgraph.induction.smoothing import PRIOR
from entgraph.induction.verification import verify_graph
from rte_mln.features.lexicons.graph import open_graph
from rte_mln.features.lexicons.lexicon import load_lexicon

VERBS = ["beat", "play", "face", "crush", "visit"]
NODES = [(verb, swapped) for verb in VERBS for swapped in (False, True)]


def random_graph(seed, folder):
    rng = random.Random(seed)
    rows = [(rng.choice(VERBS), *rng.sample("ABCDE", 2), rng.randrange(40)) for _ in range(60)]
    lines = (f"{p},{x},{y},{date(2020, 1, 1) + timedelta(day)}\n" for p, x, y, day in rows)
    (folder / "r.csv").write_text("predicate,arg1,arg2,date\n" + "".join(lines))
    build_graph(folder / "r.csv", folder / "g.graph", Settings(min_count=1))
    return rows, open_graph(folder / "g.graph")


def dense_scores(rows, timed):
    days = defaultdict(set)
    for _, x, y, day in rows:
        days[frozenset((x, y))].add(day)
    features = defaultdict(set)
    for verb, x, y, day in rows:
        while timed and (earlier := days[frozenset((x, y))] & set(range(day - 5, day))):
            day = min(earlier)
        features[verb, False].add((x, y, day * timed))
        features[verb, True].add((y, x, day * timed))
    sizes = np.array([[len(features[node])] for node in NODES])
    inclusion = np.array([[len(features[p] & features[q]) for q in NODES] for p in NODES]) / sizes
    steps = inclusion - np.eye(len(NODES))
    steps /= np.maximum(steps.sum(axis=1, keepdims=True), 1e-30)
    return (sizes * inclusion + PRIOR * steps @ inclusion) / (sizes + PRIOR)


@pytest.mark.parametrize("seed", range(5))
def test_smoothing_equals_its_formula(seed, tmp_path):
    rows, graph = random_graph(seed, tmp_path)
    for measure, timed in (("smoothed", False), ("temporal_smoothed", True)):
        expected = dense_scores(rows, timed)
        for p, premise in enumerate(VERBS):
            for q, node in enumerate(NODES):
                if node != (premise, False):
                    found = graph.scores(Question(premise, *node))[measure]
                    assert found == pytest.approx(expected[2 * p, q], abs=1e-6)


class Judge:
    """It knows that crushing is beating, beating is playing, and the beaten crush nobody."""

    def __init__(self, patience=10**6):
        self.read, self.patience = [], patience

    def __call__(self, pairs):
        if len(self.read) >= self.patience:
            raise KeyboardInterrupt
        self.read += pairs
        order = ["crushes", "beats", "plays"]
        return [self.verdict(*(side.split() for side in pair), order) for pair in pairs]

    def verdict(self, premise, hypothesis, order):
        if premise[:2] == hypothesis[:2] and {premise[2], hypothesis[2]} <= set(order):
            return (
                (0.9, 0.0) if order.index(premise[2]) < order.index(hypothesis[2]) else (0.1, 0.0)
            )
        return 0.0, float((premise[2], hypothesis[2]) == ("beats", "crushes"))


def test_verdicts_are_added_and_a_stopped_run_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr("entgraph.induction.verification._BATCH", 5)
    _, graph = random_graph(0, tmp_path)
    output, stopped, resumed = tmp_path / "v.graph", Judge(patience=20), Judge()
    with pytest.raises(KeyboardInterrupt):
        verify_graph(graph, output, stopped, "judge", budget=100, predicates=5)
    assert not output.exists()
    summary = verify_graph(graph, output, resumed, "judge", budget=100, predicates=5)
    assert summary["resumed"] == 20
    assert set(stopped.read).isdisjoint(resumed.read)
    verified = open_graph(output)
    assert verified.scores(Question("crush", "play"))["verified"] == pytest.approx(0.9, abs=0.01)
    assert verified.scores(Question("play", "beat"))["verified"] == pytest.approx(0.1, abs=0.01)
    assert (
        summary["contradicts"]
        == sum(Judge()([pair])[0][1] for pair in stopped.read + resumed.read)
        > 0
    )
    before = graph.scores(Question("beat", "play"))
    assert before.items() <= verified.scores(Question("beat", "play")).items()


def test_the_budget_bounds_what_is_read(tmp_path):
    judge = Judge()
    verify_graph(
        random_graph(0, tmp_path)[1], tmp_path / "v.graph", judge, "judge", budget=12, predicates=5
    )
    assert len(judge.read) == 12


def test_an_edge_is_put_as_two_sentences():
    sentences = edge_sentences(
        "be capital of", "not contain", True, ("location",) * 2, load_lexicon()
    )
    assert sentences == (
        "The country is the capital of the city.",
        "The city does not contain the country.",
    )


@pytest.mark.parametrize(
    ("premise", "key", "other"),
    [("beat", "entails", "play"), ("beat", "rules_out", "lose to"), ("veto", "rules_out", "sign")],
)
def test_the_shipped_graph_lists_an_edge_as_it_scores_it(cli, premise, key, other):
    listing = cli("graph", "query", premise, "--top", 200, "--json")
    (row,) = (row for row in listing[key] if row["hypothesis"] == f"X {other} Y")
    assert row["scores"] == cli("graph", "query", premise, other, "--json")["scores"]


@pytest.mark.parametrize("other", ["visit", "sue", "buy", "praise", "marry"])
def test_an_unrelated_verb_is_not_ruled_out(cli, other):
    assert cli("graph", "query", "beat", other, "--json")["scores"]["contradicts"] < 0.5


@pytest.mark.parametrize("spelling", ["beat.", "**beat**", "<b>Beat</b>", "\uff42\uff45at"])
def test_a_name_is_read_past_a_stop_markup_and_wide_letters(cli, spelling):
    assert cli("graph", "query", spelling, "play", "--json")["premise"] == "X beat Y"


@pytest.mark.usefixtures("hybrid")
@pytest.mark.parametrize(("premise", "hypothesis"), [("beat", "play"), ("buy", "own")])
def test_judged_knows_which_way_an_entailment_goes(cli, premise, hypothesis):
    forward, backward = (
        cli("graph", "query", *pair, "--judge", "--json")["judged"]
        for pair in ((premise, hypothesis), (hypothesis, premise))
    )
    assert forward > max(backward, 0.5)


def test_an_unknown_predicate_borrows_and_says_so(cli):
    answer = cli("graph", "query", "vanquish", "defeat", "--json")
    assert answer["borrowed"]["vanquish"]
    assert answer["combined"] > cli("graph", "query", "vanquish", "marry", "--json")["combined"]


def test_the_vocabulary_is_searched_in_any_inflection(cli):
    found = cli("graph", "predicates", "lost", "--json")["predicates"]
    assert "lose to" in [row["predicate"] for row in found]


def test_an_imported_graph_ranks_by_binc(cli, cases, tmp_path):
    cli("graph", "import", cases / "files" / "person#location_sim.txt", "-o", tmp_path / "g")
    listing = cli("graph", "query", "be crowned in", "--graph", tmp_path / "g", "--json")
    first = listing["entails"][0]
    assert (first["hypothesis"], first["scores"]["binc_pmi"]) == (
        "X reign in Y",
        pytest.approx(0.8),
    )


def test_a_build_that_cuts_nearly_everything_gives_advice(file, tmp_path, caplog):
    rows = [f"{verb},{x},B,2020-01-01" for verb in ("beat", "play") for x in "AC"]
    rows += [f"verb{n},X{n},Y{n},2020-01-01" for n in range(50)]
    build_graph(
        file("r.csv", "\n".join(["predicate,arg1,arg2,date", *rows])), tmp_path / "g", Settings()
    )
    assert "only 2 of 52 predicates" in caplog.text


def test_a_tables_names_are_read_past_a_stop_and_markup(file, tmp_path):
    spellings = ("beat", "Beat.", "**beat**", "play")
    rows = [f"{verb},A{n},B,2020-01-01" for verb in spellings for n in range(5)]
    table = file("r.csv", "\n".join(["predicate,arg1,arg2,date", *rows]))
    build_graph(table, tmp_path / "g", Settings(min_count=1))
    assert set(open_graph(tmp_path / "g").file.rows_of) == {"beat", "play"}

import csv
import math
import random
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta, timezone

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from entgraph.graph.storage import MEASURES, GraphFile
from entgraph.induction.build import build_graph
from entgraph.induction.counts import Settings
from rte_common.errors import InputError

COLUMNS = ["predicate", "arg1", "arg2", "date", "type1", "type2"]
FIGURE_1 = """predicate,arg1,arg2,date
play,Arsenal,Man United,18/1/2021
beat,Arsenal,Man United,18/1/2021
play,Arsenal,Man United,12/2/2021
lose to,Arsenal,Man United,12/2/2021
"""


def write_table(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *rows])
    return path


def test_figure_1(cli, tmp_path):
    (table := tmp_path / "figure.csv").write_text(FIGURE_1)
    build = ("graph", "build", table, "-o", tmp_path / "g")
    assert "figure.csv:4: the date '12/2/2021' is ambiguous" in cli(*build, status=1)
    assert "--min-count 2 removed" in cli(*build, "--date-order", "dmy", status=1)
    cli(*build, "--date-order", "dmy", "--min-count", 1)
    mentions = {"play": 2, "beat": 1, "lose to": 1}
    for premise, hypothesis, regular, filtered in [
        ("play", "beat", 2, 1),
        ("beat", "play", 1, 1),
        ("play", "lose to", 2, 1),
        ("lose to", "play", 1, 1),
        ("beat", "lose to", 1, 0),
        ("lose to", "beat", 1, 0),
    ]:
        answer = cli("graph", "query", premise, hypothesis, "--graph", tmp_path / "g", "--json")
        counts = [answer["scores"][m] * mentions[premise] for m in ("weeds", "temporal_weeds")]
        assert counts == [regular, filtered]
        assert answer["evidence"][0]["overlap"] == bool(filtered)


def naive_edges(rows, window, least, most):
    """The method as it is written down: mirrored mentions, and a loop over predicate pairs."""
    graphs = defaultdict(lambda: defaultdict(list))
    for predicate, x, y, day, x_type, y_type in rows:
        graph = graphs[tuple(sorted((x_type, y_type)))]
        if x_type <= y_type:
            graph[((predicate, x_type, y_type), False), (x, y)].append(day)
        if x_type >= y_type:
            graph[((predicate, x_type, y_type), True), (y, x)].append(day)
    edges = {}
    for cells in graphs.values():
        per_pair = Counter(f for _, f in cells)
        cells = {(p, f): days for (p, f), days in cells.items() if least <= per_pair[f] <= most}
        per_predicate = Counter(p for p, _ in cells)
        cells = {(p, f): days for (p, f), days in cells.items() if per_predicate[p] >= least}
        for p in per_predicate:
            for q in per_predicate:
                if p != q and (scores := naive_scores(cells, p, q, window)):
                    edges[p[0], q[0], p[1] != q[1]] = scores
    return edges


def naive_scores(cells, p, q, window):
    def total(keep):
        return sum(len(days) for cell, days in cells.items() if keep(*cell))

    def count(r, f):
        return len(cells[r, f])

    def pmi(r, f):
        expected = total(lambda s, _: s == r) * total(lambda _, g: g == f) / total(lambda *_: True)
        return max(0, math.log(count(r, f) / expected))

    def in_time(r, other, f):
        reach = window(r[0][0]) + window(other[0][0])
        met = [any(abs((a - b).days) <= reach for b in cells[other, f]) for a in cells[r, f]]
        return sum(met) / len(met)

    shared = [f for r, f in cells if r == p and (q, f) in cells]
    scores = {}
    for prefix, share in (("", lambda *_: 1), ("temporal_", in_time)) if shared else ():
        for name, weight in (("count", count), ("pmi", pmi)):
            a = sum(weight(p, f) * share(p, q, f) for f in shared)
            b = sum(weight(q, f) * share(q, p, f) for f in shared)
            wp, wq = (sum(weight(r, f) for r, f in cells if r == side) for side in (p, q))
            weeds, lin = (a / wp, (a + b) / (wp + wq)) if a > 0 and b > 0 else (0, 0)
            scores[f"{prefix}binc_{name}"] = math.sqrt(lin * weeds)
            scores.setdefault(f"{prefix}weeds", weeds)
    return scores


def random_rows(rng):
    return [
        (
            rng.choice("pqrst"),
            *rng.sample("abcd", 2),
            date(2021, 1, 1) + timedelta(rng.randrange(90)),
            *rng.choices(["club", "city"], [3, 1], k=2),
        )
        for _ in range(rng.randint(60, 120))
    ]


def stored_edges(path):
    """The paper's measures, on the typed rows."""
    graph = GraphFile(path)
    return {
        (node, other, swapped): {name: scores[name] for name in MEASURES}
        for row, node in enumerate(graph.nodes)
        if node.type1 != "any"
        for other, swapped, scores in graph.edges(row)
    }


@pytest.mark.parametrize("seed", range(15))
def test_all_six_measures_equal_a_naive_reference(seed, tmp_path):
    rng = random.Random(seed)
    rows = random_rows(rng)
    settings = Settings([0, 5, "dynamic"][seed % 3], rng.randint(1, 2), rng.choice([6, 1000]))
    classify = {"p": "weeks", "q": "hours"}.get
    build_graph(write_table(tmp_path / "t.csv", rows), tmp_path / "g", settings, classify)

    def window(predicate):
        return {"p": 15}.get(predicate, 5) if settings.window == "dynamic" else settings.window

    expected = naive_edges(rows, window, settings.min_count, settings.max_pair_predicates)
    found = stored_edges(tmp_path / "g")
    assert found.keys() == expected.keys()
    for edge, scores in expected.items():
        assert found[edge] == pytest.approx(scores, abs=1e-6)


def test_the_cap_keeps_the_best_neighbours_and_counts_the_rest(tmp_path):
    table = write_table(tmp_path / "t.csv", random_rows(random.Random(0)))
    whole = build_graph(table, tmp_path / "whole", Settings())
    capped = build_graph(table, tmp_path / "capped", Settings(max_neighbours=2))
    assert (
        capped["edges"] + capped["edges_cut_by_max_neighbours"] == whole["edges"] > capped["edges"]
    )
    graphs = GraphFile(tmp_path / "whole"), GraphFile(tmp_path / "capped")
    for row in range(whole["predicates"]):
        every, kept = ([edge.scores["binc_count"] for edge in g.edges(row)] for g in graphs)
        assert kept == sorted(every, reverse=True)[:2]


def test_time_separates_outcomes_in_a_monthly_league(cli, tmp_path):
    rng, rows = random.Random(0), []
    for month in range(1, 13):
        for home in range(6):
            for away in range(home):
                winner, loser = rng.sample([f"team {home}", f"team {away}"], 2)
                day = date(2021, month, rng.randint(1, 7))
                rows += [("beat", winner, loser, day), ("lose to", loser, winner, day)]
                rows += [("play", winner, loser, day), ("play", loser, winner, day)]
    table = write_table(tmp_path / "t.csv", [(*row, "", "") for row in rows])
    cli("graph", "build", table, "-o", tmp_path / "g")

    def weeds(premise, hypothesis):
        scores = cli("graph", "query", premise, hypothesis, "--graph", tmp_path / "g", "--json")[
            "scores"
        ]
        return scores["weeds"], scores["temporal_weeds"]

    assert weeds("beat", "lost to") == (1, 0)
    assert weeds("beat", "plays") == (1, 1)
    assert weeds("X beat Y", "Y lose to X") == weeds("was beaten by", "lost to") == (1, 1)
    assert weeds("play", "beat") == (1, 0.5)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("p", "a", "", "2021-01-01", "", ""), "t.csv:2: arg2 is missing"),
        (("p", "a", "b", "May 2021", "", ""), "t.csv:2: cannot read the date 'May 2021'"),
    ],
)
def test_a_bad_row_is_named(row, message, tmp_path):
    with pytest.raises(InputError, match=message):
        build_graph(write_table(tmp_path / "t.csv", [row]), tmp_path / "g", Settings())
    assert not (tmp_path / "g").exists()


def write_parquet(path, predicates, moment):
    path.parent.mkdir(exist_ok=True)
    rows = [{"predicate": p, "arg1": "a", "arg2": "b", "date": moment} for p in predicates]
    pq.write_table(pa.Table.from_pylist(rows), path)
    return path


def test_a_path_is_no_pattern(tmp_path):
    write_parquet(tmp_path / "run1" / "r.parquet", "xy", date(2021, 1, 1))
    table = write_parquet(tmp_path / "run[1]" / "r.parquet", "pq", date(2021, 1, 1))
    build_graph(table, tmp_path / "g", Settings(min_count=1))
    assert set(GraphFile(tmp_path / "g").rows_of) == {"p", "q"}


def test_a_time_has_the_date_of_its_own_zone(tmp_path):
    moment = datetime(2021, 1, 1, 23, tzinfo=timezone(timedelta(hours=-5)))
    table = write_parquet(tmp_path / "r.parquet", "pq", moment)
    build_graph(table, tmp_path / "g", Settings(min_count=1))
    assert GraphFile(tmp_path / "g").mentions(0)[0].start == date(2021, 1, 1)

"""Files as people and their programs really write them."""

import csv
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from rte_mln import InputError, read_pairs
from rte_mln.features.lexicons.facts import read_facts
from rte_mln.features.lexicons.verb_relations import read_directional_rules
from rte_mln.readers.claim_lists import read_claims

PIECES = ['"', '""', ",", ";", "|", "'", " ", "\n", "\t", "word", "-1", "true", "é", "#"]
CELLS = st.lists(st.sampled_from(PIECES), max_size=7).map("".join).filter(str.strip)


def sides(path):
    return [(pair.text, pair.hypothesis) for pair in read_pairs(path)]


def write_table(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows([("text", "hypothesis", "label"), *rows])
    return path


@settings(max_examples=600, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_csv_writer_writes_reads_back(tmp_path, caplog, rows, separator, quoting):
    caplog.clear()
    labelled = [(*row, "yes") for row in rows]
    path = write_table(tmp_path / "p.csv", labelled, delimiter=separator, quoting=quoting)
    try:
        found = sides(path)
    except InputError:
        found = None
    if "could open a cell" in caplog.text:
        assert any("\t" in cell for row in rows for cell in row)
    else:
        assert found == [(text.strip(), hypothesis.strip()) for text, hypothesis in rows]


@pytest.mark.parametrize("separator", ",;\t")
def test_rte_3_reads_back(tmp_path, separator):
    rows = [(pair.text, pair.hypothesis, pair.label) for pair in read_pairs("rte3-dev")]
    path = write_table(tmp_path / "p.csv", rows, delimiter=separator)
    assert sides(path) == [row[:2] for row in rows]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("quoteall.csv", [("A dog ran.", "A dog ran.")]),
        ("firstcell_quoted.csv", [("On Monday, it rained.", "It rained.")]),
        ("multiline.csv", [("Line one.\nLine two.", "B")]),
        ("semi_b.csv", [('It rained; "a lot", he said.', "It rained.")]),
        ("barequote.tsv", [("A", '"B is good'), ("C", "D"), ("E", 'F is 5"'), ("G", "H")]),
        ("array.json", [("A b.", "C d.")] * 2),
    ],
)
def test_pair_files(cases, name, expected):
    assert sides(cases / "files" / name) == expected


def test_doubtful_quotes_are_named(cases, caplog):
    sides(cases / "files" / "barequote.tsv")
    assert "barequote.tsv:2:" in caplog.text


def test_a_header_names_the_columns_of_facts_and_rules(cases, file):
    assert read_facts(cases / "files" / "facts_cols.csv") == (("dog", "stated", "animal"),)
    noted = file("f.csv", 'Note,Relation,Premise,Hypothesis\n"a; b",entails,dog,animal\n')
    assert read_facts(noted) == (("dog", "stated", "animal"),)
    rules = file("r.csv", "hypothesis,score,premise\nplay,0.8,beat\n")
    assert read_directional_rules(rules) == {("beat", "play")}


def test_facts_in_a_workbook(cases):
    assert read_facts(cases / "files" / "facts.xlsx")[0] == ("pier", "stated", "wharf")


def claims(path):
    return [(str(p.id), p.hypothesis) for p in read_claims(path, "Text.", "utf-8", None, None)]


def test_headings_rules_and_headers_are_no_claims(cases):
    listed = [claim for _, claim in claims(cases / "files" / "claims.md")]
    assert listed == ["The pier was closed.", "Traffic rose.", "5% was lost."]
    assert claims(cases / "files" / "claims_hdr.txt") == [("1", "The pier was closed.")]


@pytest.mark.parametrize("header", [[], [["Claim"]]])
def test_claims_in_a_workbook(tmp_path, header):
    book = Workbook()
    for row in [*header, ["It rained, a lot."]]:
        book.active.append(row)
    book.save(tmp_path / "c.xlsx")
    assert claims(tmp_path / "c.xlsx") == [("1", "It rained, a lot.")]


def test_what_predict_cannot_honour_is_refused(cli, pairs, samples, tmp_path):
    assert ".jsonl, .csv or .tsv" in cli("predict", pairs, "-o", tmp_path / "a.html", status=1)
    documents = ["--document", samples / "report.txt"] * 2
    assert "one --document" in cli("predict", samples / "claims.txt", *documents, status=2)


def test_a_bad_line_gets_an_error_and_the_stream_goes_on(spawn, cases):
    lines = (cases / "files" / "badline.jsonl").read_text()
    with spawn("predict", "-") as process:
        process.stdin.buffer.write(b'{"text": "caf\xe9", "hypothesis": "B"}\n')
        output, _ = process.communicate(lines + '{"text": "A.", "hypothesis": ""}\n')
    answers = list(map(json.loads, output.splitlines()))
    assert ["error" in one for one in answers] == [True, False, True, False, True]
    assert [one.get("id") or one["line"] for one in answers] == [1, 2, 3, 4, 5]
    assert process.returncode == 1


def test_an_impossible_date_is_no_date(cli, cases, full, tmp_path):
    assert len(cli("predict", cases / "files" / "month00.csv", "--json")) == 2
    corpus = cases / "files" / "month00_articles.jsonl"
    assert cli("graph", "extract", corpus, "-o", tmp_path, "--jobs", 1, "--json")["articles"] == 2
    for day in ("before 0001-01-01", "after 9999-12-31", "on 0000-01-01", "on 2001-13-45"):
        assert not full.predict(f"It sank {day}.", "It sank in 1912.").entails

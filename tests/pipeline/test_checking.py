"""Whole answers against sources, under `full`."""

import json
import math

import docx
import pytest

import rte_mln

FILLER = " ".join(f"Committee {n} met in room {n + 40} on a quiet afternoon." for n in range(40))


def verdicts(prediction):
    return [claim.entails for claim in prediction.claims]


def marks(prediction, answer):
    return [answer[a:b] for claim in prediction.claims for a, b in claim.unsupported]


@pytest.mark.parametrize(
    "source",
    [
        "The board did **not** approve the merger.",
        "<p>The board did <b>not</b> approve the merger.</p>",
        "THE BOARD DIDN'T APPROVE THE MERGER.",
        "<p>The board didn&#39;t approve the merger.</p>",
        "The board didn’t ap\N{SOFT HYPHEN}prove the merger.",
    ],
)
def test_markup_and_typography_hide_no_negation(full, source):
    assert not full.check("The board approved the merger.", source).entails
    assert full.check("The board did not approve the merger.", source).entails


@pytest.mark.parametrize(
    "source",
    [
        "| Town | Population |\n|---|---|\n| Ashby | 4,200 |\n| Corby | 900 |",
        "<table><tr><th>Town<th>Population<tr><td>Ashby<td>4,200<tr><td>Corby<td>900</table>",
        json.dumps([{"town": "Ashby", "population": 4200}, {"town": "Corby", "population": 900}]),
    ],
)
def test_a_cell_keeps_its_header_and_its_row(full, source):
    result = full.check(
        "The population of Ashby is 4,200. The population of Corby is 4,200.", source
    )
    assert verdicts(result) == [True, False]
    assert any(
        "population" in one.reading and "Ashby" in one.reading for one in result.claims[0].evidence
    )


def test_a_bullet_keeps_its_lead_in(full):
    source = "The plan does not cover:\n\n- dental care\n- eye tests\n\nThe plan covers surgery."
    assert verdicts(
        full.check("The plan covers surgery. The plan covers dental care.", source)
    ) == [True, False]


def test_offsets_point_into_the_users_own_text(full):
    sources = [
        "# Port\r\n\r\nThe *ﬁrst* ferry sailed at dawn.\r\n",
        f"{FILLER} It carried 33 cars.",
    ]
    answer = (
        "Here is a summary:\n\n1. The first ferry sailed at dawn [1].\n2. It carried 93 cars [2]."
    )
    result = full.check(answer, sources)
    assert verdicts(result) == [True, False]
    assert [one.text for one in result.skipped] == ["Here is a summary:", "1.", "2."]
    assert any("93" in mark for mark in marks(result, answer))
    for claim in result.claims:
        assert answer[claim.start : claim.end] == claim.text
        assert all(sources[one.source][one.start : one.end] == one.text for one in claim.evidence)
    assert "ferry" in result.claims[1].reading


def test_a_long_true_answer_stays_accepted_and_one_error_rejects_it(full):
    true = [f"Committee {n} met in room {n + 40} on a quiet afternoon." for n in range(0, 40, 4)]
    assert full.check(" ".join(true), FILLER).entails
    wrong = full.check(" ".join([*true, "Committee 3 met in room 977 in Lisbon."]), FILLER)
    assert (wrong.entails, verdicts(wrong)) == (False, [True] * 10 + [False])
    rival = max(chance for label, chance in wrong.probabilities.items() if label != "entailment")
    total = wrong.bias + sum(reason.weight for reason in wrong.reasons)
    assert total == pytest.approx(math.log(wrong.probability / rival))


def test_an_answer_with_no_claim_is_not_entailed(full):
    result = full.check("The passages do not say.", "Rain fell.")
    assert (result.entails, result.claims, len(result.skipped)) == (False, (), 1)


def test_a_bare_reply_is_read_with_its_question(full):
    source, question = "The bridge opened in 1932.", "Did the bridge open in 1932?"
    assert [full.check(reply, source, question=question).entails for reply in ("Yes.", "No.")] == [
        True,
        False,
    ]


def test_two_hard_rules_both_show_their_words(file):
    rules = "".join(
        f"//@ reason {lead} {{w}}\n{name}(w, p, kind) => !Entailment(True, p).\n"
        for lead, name in (("Absent:", "AbsentWord"), ("Unsupported:", "Unsupported"))
    )
    result = rte_mln.load(rules=file("hard.mln", rules)).predict("Owls hunt.", "Owls hunt voles.")
    assert [effect.reason for effect in result.effects] == [
        'Absent: "voles"',
        'Unsupported: "voles"',
    ]


def test_a_source_that_is_all_markup_gets_a_warning(cli, file, caplog):
    page = file("page.html", "<html><body><script>load('tugs')</script></body></html>")
    report = file("report.txt", "The port owns three tugs.")
    cli("check", "-m", "full", report, "-s", page, "-s", report)
    (warning,) = (message for message in caplog.messages if "no words" in message)
    assert "page.html" in warning


def test_the_command_reads_word_and_pdf_and_gates_a_build(cli, file, pdf, tmp_path):
    document = docx.Document()
    document.add_heading("Fleet")
    document.add_paragraph("The port owns three tugs.")
    document.save(tmp_path / "fleet.docx")
    (tmp_path / "ferry.pdf").write_bytes(pdf("The ferry does not sail", "on Sundays."))
    check = ["check", "-m", "full", "-s", tmp_path / "fleet.docx", "-s", tmp_path / "ferry.pdf"]
    right = file("right.txt", "The port owns three tugs. The ferry does not sail on Sundays.")
    result = cli(*check, right, "--fail-on", "unsupported", "--json")
    assert [claim["evidence"][-1]["source"] for claim in result["claims"]] == [0, 1]
    unsupported = file("new.txt", "The port owns three tugs in Lisbon.")
    cli(*check, unsupported, "--fail-on", "contradicted")
    cli(*check, unsupported, "--fail-on", "unsupported", status=3)
    cli(
        *check,
        file("wrong.txt", "The ferry sails on Sundays."),
        "--fail-on",
        "contradicted",
        status=3,
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.pdf", "not a PDF"), ("a.docx", "not a .docx"), ("a.doc", "Save it as")],
)
def test_a_damaged_document_is_named(file, name, message):
    with pytest.raises(rte_mln.BadInputError, match=message):
        rte_mln.read_document(file(name, "plain words"))


def test_evaluate_scores_ranking_and_marks(full):
    rows = [
        rte_mln.Pair("The ship sank in 1912.", "The ship sank.", True, row={"unsupported": []}),
        rte_mln.Pair(
            "The ship sank in 1912.",
            "The ship sank in 1921.",
            False,
            row={"unsupported": [[17, 21]]},
        ),
    ]
    scores = rte_mln.evaluate(full, rows).to_dict()
    assert [scores[key] for key in ("balanced_accuracy", "roc_auc", "span_f1")] == [1, 1, 1]
    (middle,) = (row for row in scores["thresholds"] if row["threshold"] == 0.5)
    assert middle["precision"] == middle["recall"] == 1


def test_a_cluster_gives_the_same_answers_in_the_same_order(full, pairs):
    from distributed import LocalCluster

    rows = list(rte_mln.read_pairs(pairs))
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        spread = list(full.predict_many(rows, batch_size=3, scheduler=cluster.scheduler_address))
    assert [one.to_dict() for one in spread] == [
        one.to_dict() for one in full.predict_many(rows, batch_size=3)
    ]


def test_a_claim_that_differs_in_one_word_has_only_that_word_marked(full):
    source = "The council met on Monday. The council may build a second bridge."
    answer = "The council met on Monday. The council built a second bridge."
    (_, claim) = full.check(answer, source).claims
    assert [answer[start:end] for start, end in claim.unsupported] == ["built"]


def test_colour_codes_of_a_terminal_hide_no_word(full):
    source = "The build did \x1b[31mnot\x1b[0m pass the tests."
    assert full.check("The build passed the tests.", source).label == "contradiction"

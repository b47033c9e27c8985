import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rte_mln.answers.claims import split_claims
from rte_mln.features.lexicons.lexicon import load_lexicon

SOURCES = {"docs/ferry.pdf": "The ferry sails at noon.", "museum.txt": "The museum opened in 1974."}


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("The ferry sails at noon [1].", [(0, True, ())]),
        ("The ferry sails at noon [2].", [(1, False, (0,))]),
        ("The ferry sails at noon [1][2].", [(0, True, ()), (1, True, ())]),
        ("The ferry sails at noon [1, 2].", [(0, True, ()), (1, True, ())]),
        ("The ferry sails at noon (Source 2).", [(1, False, (0,))]),
        ("According to passage 1, the ferry sails at noon.", [(0, True, ())]),
        ("Passage 2 says that the ferry sails at noon.", [(1, False, (0,))]),
        ("The ferry sails at noon.[^2]", [(1, False, (0,))]),
        ("The ferry sails at noon.²", [(1, False, (0,))]),
        ("The ferry sails at noon (ferry.pdf).", [(0, True, ())]),
        ("According to museum.txt, the ferry sails at noon.", [(1, False, (0,))]),
        ("The ferry sails at noon [7].", [(None, False, (0,))]),
    ],
)
def test_a_citation_is_held_to_what_it_names(full, answer, expected):
    (claim,) = full.check(answer, SOURCES).claims
    assert claim.entails
    assert claim.reading == "The ferry sails at noon."
    assert [(one.source, one.supported, one.supported_by) for one in claim.citations] == expected
    assert claim.miscited == (not expected[0][1])
    assert all(answer[one.start : one.end].strip() for one in claim.citations)


def test_a_sources_own_label_comes_before_its_position(full):
    sources = ["[2] The ferry sails at noon.", "[1] The museum opened in 1974."]
    (claim,) = full.check("The ferry sails at noon [2].", sources).claims
    assert [(one.source, one.supported) for one in claim.citations] == [(0, True)]


def test_a_wrong_citation_has_its_own_gate_and_atom(cli, file):
    sources = [
        part for name in "ab" for part in ("-s", file(f"{name}.txt", f"Pier {name} is shut."))
    ]
    sources[1].write_text("The ferry sails at noon.")
    check = ["check", file("answer.txt", "The ferry sails at noon [2]."), *sources, "-m", "full"]
    assert "It is supported by source 1" in cli(*check, "--fail-on", "unsupported")
    cli(*check, "--fail-on", "miscited", status=3)
    rule = file("strict.mln", "Miscited(w, p) => Entailment(False, p).")
    cli(*check, "--rules", rule, "--fail-on", "unsupported", status=3)


def test_a_refusal_is_an_outcome_of_its_own(cli, file):
    check = [
        "check",
        file("a.txt", "I don't know."),
        "-s",
        file("s.txt", "Rain fell."),
        "-m",
        "full",
    ]
    found = cli(*check, "--json")
    assert [found[key] for key in ("outcome", "entails", "faithfulness")] == [
        "no_claim",
        False,
        None,
    ]
    cli(*check, "--fail-on", "unsupported", status=3)


PIECES = [
    *(
        "The fee is $5. ",
        "Thanks! ",
        "Yes, ",
        "\n\n",
        "\n- ",
        "\n1. ",
        "\n## ",
        "**Fees:** ",
        "[1]",
        "You need:",
    ),
    *(
        "<think>Hm.</think>",
        "\n| A | B |\n|---|---|\n| x | 4 |\n",
        "\n```\ncode\n```\n",
        "*",
        " — ",
        '{"a": 1}',
    ),
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join), st.booleans())
def test_claims_and_skipped_spans_cover_the_answer(answer, is_reply):
    claims, skipped, _ = split_claims(answer, "Is it free?" * is_reply, load_lexicon())
    claimed = {place for claim in claims for place in range(*claim.span)}
    passed_over = {place for span in skipped for place in range(*span)}
    assert not claimed & passed_over
    assert {n for n, mark in enumerate(answer) if not mark.isspace()} <= claimed | passed_over
    assert not any("**" in claim.reading.text for claim in claims)


@pytest.mark.parametrize(
    "answer",
    [
        "The kettle costs $40 (including shipping).",
        "The plan costs $5 per user.",
        "Power source 3 feeds the pump.",
        "Ratings lie in the range [1, 5].",
    ],
)
def test_ordinary_words_are_no_citation(answer):
    (claim,) = split_claims(answer, "", load_lexicon(), ["shipping.md", "user.json"]).claims
    assert (claim.reading.text, claim.citations) == (answer, ())


@pytest.mark.parametrize(
    ("answer", "targets"),
    [
        ("The fee is $40. (Source 1) The term is 2 years. (Source 2)", [[1], [2]]),
        ("The fee is $40. [1] The term is 2 years. [2]", [[1], [2]]),
        ("The fee is $40.¹ The term is 2 years.²", [[1], [2]]),
        ("The fee is $40 [Source: made-up.pdf].", [["made-up.pdf"]]),
        ("According to the handbook, the fee is $40.", [["handbook.pdf"]]),
    ],
)
def test_a_citation_goes_to_its_own_claim(answer, targets):
    claims = split_claims(answer, "", load_lexicon(), ["handbook.pdf"]).claims
    assert [[one.target for one in claim.citations] for claim in claims] == targets

"""What an answer is read as claiming."""

import pytest

from rte_mln.answers.claims import split_claims
from rte_mln.features.lexicons.lexicon import load_lexicon


def readings(answer, question=""):
    claims = split_claims(answer, question, load_lexicon()).claims
    return [claim.reading.text.rstrip(".") for claim in claims]


@pytest.mark.parametrize(
    "answer",
    [
        "Tickets cost $9, though the passages do not mention discounts.",
        "Although the sources do not say so, tickets cost $9.",
        "Tickets cost $9 and the sources do not mention discounts.",
        "Tickets cost $9, but the passages do not mention discounts.",
        "The passages do not say when, but tickets cost $9.",
        "Tickets cost $9 (the passages do not mention discounts).",
        "I'm sorry, but the provided context does not contain that. Tickets cost $9.",
        "I couldn't find any information about that in the documents. Tickets cost $9.",
        "Tickets cost $9. If you have any other questions, feel free to ask!",
        "**Overview**\n\nTickets cost $9.",
        "Key facts:\n- Tickets cost $9.",
        "Here are 3 things to know:\n- Tickets cost $9.",
        "Tickets cost $9 [Source 1, Source 2].",
        "Tickets cost $9 [1](http://example.org/a).",
        "Tickets cost $9.[^1]\n\n[^1]: Annual report, page 4.",
        "Tickets cost $9 [1].\n\nSources:\n[1] report.pdf\n[2] notes.txt",
        "Tickets cost $9.\n\n## References\n\n1. Annual report, 2020",
        "Tickets cost $9.\n---",
        "## Tickets cost $9",
        "```markdown\nTickets cost $9.\n```",
        "```\nTickets cost $9.\n```",
        "<s> Tickets cost $9.</s>",
        "Tickets cost $9.\n\n```\nprice = 8\n```",
    ],
)
def test_a_claim_is_told_from_what_surrounds_it(answer):
    assert readings(answer) == ["Tickets cost $9"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("The tool cannot determine the source of 9 leaks.", None),
        ("None of the sources of the river is dry.", None),
        ("Parking is free, but tickets cost $9.", None),
        ("Rain fell.[1] Roads shut.[2][3] Cars sank.", ["Rain fell", "Roads shut", "Cars sank"]),
        ("Sources:\n[1] a.pdf\n\nRoads shut.", ["Roads shut"]),
        ("The following are free:\n- Maps", ["Maps are free"]),
        ("The following are the steps:\n- Open it.", ["Open it"]),
        ("The following are not free:\n- Parking", ["Parking is not free"]),
        (
            "The mill fired staff following a strike:\n- Ten clerks",
            [
                "The mill fired staff following a strike",
                "The mill fired staff following a strike: Ten clerks",
            ],
        ),
        (
            "The mill shut in 2005 for the following reasons:\n- Costs rose.",
            ["The mill shut in 2005 for the following reasons", "Costs rose"],
        ),
        ("Use the <script> tag. Fees rose.", ["Use the <script> tag", "Fees rose"]),
    ],
)
def test_no_statement_is_lost(answer, expected):
    assert readings(answer) == (expected or [answer.rstrip(".")])


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("Is parking free?", "No, tickets cost $5.", ["Parking is not free", "Tickets cost $5"]),
        ("Is parking free?", "No, it isn't.", ["Parking is not free"]),
        ("Is parking free?", "Unfortunately not.", ["Parking is not free"]),
        ("Is parking free?", "Absolutely not!", ["Parking is not free"]),
        (
            "Is parking free?",
            "Absolutely 👍 It has a roof.",
            ["Parking is free", "Parking has a roof"],
        ),
        ("Is parking free?", "It sure is!", ["Parking is free"]),
        ("Is parking free?", "It isn't.", ["Parking is not free"]),
        ("Summarize the report.", "Absolutely! Sales rose by 5%.", ["Sales rose by 5%"]),
        ("How do I reset it?", "You can't.", ["How do I reset it? You can't"]),
        ("Isn't parking free?", "No", ["Parking is not free"]),
        ("Is the museum open on Mondays?", "No", ["The museum is not open on Mondays"]),
        ("What is the capital of France?", "Paris", ["The capital of France is Paris"]),
        ("Can you park overnight?", "Yes.", ["You can park overnight"]),
        ("Can you tell me the fee?", "Yes. The fee is $5.", ["The fee is $5"]),
        ("Any late fees?", "No.", ["Any late fees? No"]),
        ("Is parking free?", "**Answer:** No", ["Parking is not free"]),
        ("Won't the shop open?", "Yes", ["The shop will open"]),
        ("I plan a visit. Is parking free?", "Yes", ["Parking is free"]),
    ],
)
def test_a_reply_is_read_with_its_question(question, answer, expected):
    assert readings(answer, question) == expected


def test_a_no_and_its_reason_each_have_their_own_words():
    answer = "No, tickets cost $5."
    claims = split_claims(answer, "Is parking free?", load_lexicon()).claims
    assert [answer[slice(*claim.span)] for claim in claims] == ["No", "tickets cost $5."]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("1️⃣ Hold the button for 10 seconds.", ["Hold the button for 10 seconds"]),
        ("5️⃣ people were hurt.", ["5 people were hurt"]),
        ("🚫 Phone support", ["No Phone support"]),
        ("| Claim | Source |\n|---|---|\n| The shop burned | [1] |", ["The shop burned"]),
        ("❌ Phone support", ["No Phone support"]),
        ("❌ Short battery life", ["Short battery life"]),
        ("**Net profit.** Down to €21 million.", ["Net profit: Down to €21 million"]),
        ("Dear Mr Okoye,\n\nThe fee is $5.\n\nKind regards,", ["The fee is $5"]),
    ],
)
def test_ornaments_are_not_checked_and_hide_nothing(answer, expected):
    assert readings(answer) == expected


@pytest.mark.parametrize(
    "answer",
    [
        "| Line | Year | Source |\n|---|---|---|\n| Red | 2019 | [1] |\n| Tan | 2021 | [2] |",
        "| Line | Source | Year |\n|---|---|---|\n| Red | [1] | 2019 |\n| Tan | [2] | 2021 |",
    ],
)
def test_a_column_of_citations_serves_its_row(answer):
    claims = split_claims(answer, "", load_lexicon()).claims
    assert [[one.target for one in claim.citations] for claim in claims] == [[1], [2]]

"""What `full` proves and refutes, on prose that no training set has."""

import pytest

ROWS = [
    ("Sales rose 5%. Costs rose 9%.", "Sales rose 9%.", False),
    ("Sales rose 5%. Costs rose 9%.", "Costs rose 9%.", True),
    ("Unemployment fell by 8%.", "Unemployment fell to 8%.", False),
    ("The trail is 5 km long.", "The trail is 5,000 metres long.", True),
    ("The trail is 5 km long.", "The trail is 5 miles long.", False),
    ("The firm raised $4.2bn.", "The firm raised more than 4 billion dollars.", True),
    ("The firm raised $4.2bn.", "The firm raised 4.2 billion euros.", False),
    ("Mia picked 12 plums and Leo picked 7 plums.", "Together they picked 19 plums.", True),
    ("Mia picked 12 plums and Leo picked 7 plums.", "Together they picked 21 plums.", False),
    ("The talks began at 9 am and ended at 2 pm.", "The talks lasted 5 hours.", True),
    ("The talks began at 9 am and ended at 2 pm.", "The talks lasted 7 hours.", False),
    ("The clinic opened in March 2011.", "The clinic opened before 2012.", True),
    ("The clinic opened in March 2011.", "The clinic opened after 2012.", False),
    ("No dog may enter the shop.", "No poodle may enter the shop.", True),
    ("No poodle may enter the shop.", "No dog may enter the shop.", False),
    ("Every student passed the exam.", "Every young student passed the exam.", True),
    ("The court prohibited Karl from selling the farm.", "Karl sold the farm.", False),
    ("Karl managed to sell the farm.", "Karl sold the farm.", True),
]


@pytest.mark.parametrize(("text", "hypothesis", "entails"), ROWS)
def test_verdict(full, text, hypothesis, entails):
    assert full.predict(text, hypothesis).entails == entails


@pytest.mark.parametrize(
    ("row", "words"), [(7, "12 + 7"), (13, 'nder "no", "dog" covers "poodle"')]
)
def test_the_reason_shows_the_step(full, row, words):
    assert any(words in reason.reason for reason in full.predict(*ROWS[row][:2]).reasons)


def test_unrelated_sentences_change_no_verdict(full):
    padded = [
        (f"Tulips bloom early. {text} Her violin needs tuning.", claim) for text, claim, _ in ROWS
    ]
    assert [one.entails for one in full.predict_many(padded, cache=False)] == [
        row[2] for row in ROWS
    ]


@pytest.mark.parametrize(
    ("text", "hypothesis"),
    [
        ("The appeal raised over $700,000.", "The appeal raised $700,000."),
        ("Send Form 1040 with 2 copies.", "Send 2 copies."),
        ("Melt the butter. 3 Stir in 2 eggs.", "Stir in 2 eggs."),
        ("The fund holds 12, 500 shares.", "The fund holds 12,500 shares."),
    ],
)
def test_labels_list_numbers_and_loose_bounds_are_no_conflict(full, text, hypothesis):
    reasons = full.predict(text, hypothesis).reasons
    assert not [one.reason for one in reasons if "conflicts" in one.reason]


@pytest.mark.parametrize("words", [0, 130, 180, 230, 400])
def test_a_changed_name_is_rejected_at_any_length_of_source(full, words):
    filler = "Tulips bloom early in mild springs. " * (words // 6)
    source = f"{filler}The embassy opened in Peru."
    assert full.check("The embassy opened in Peru.", source).entails
    assert not full.check("The embassy opened in Chile.", source).entails


def test_a_share_in_a_reason_is_not_scaled_by_the_rules_other_atoms(full):
    source = "Tulips bloom early in mild springs. " * 30 + "Kim bought a red car."
    shares = [one.reason for one in full.predict(source, "Kim bought a car.").reasons]
    assert "The evidence supports 100% of the claim's content words" in shares


@pytest.mark.parametrize(
    "text", ["The team failed to score.", "The keeper stopped the team from scoring."]
)
def test_a_verb_with_an_unspoken_subject_is_the_same_event(full, text):
    assert full.predict(text, "The team scored.").label == "contradiction"


@pytest.mark.parametrize(
    ("text", "claim", "reason"),
    [
        ("Chelsea played Arsenal.", "Chelsea lost to Arsenal.", '"lost" says more than "played"'),
        ("Kim praised the bridge.", "Kim built the bridge.", 'leads from "praised" to "built"'),
        ("Ann, a pilot, met Bo, a nurse.", "Ann is a nurse.", 'subject is "Bo", not "Ann"'),
    ],
)
def test_a_claim_that_changes_one_relation_is_rejected_for_it(full, text, claim, reason):
    answer = full.predict(text, claim)
    assert not answer.entails
    assert any(reason in one.reason for one in answer.reasons)

"""Each proof is compared with the arithmetic itself."""

from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rte_mln

NUMBERS = st.integers(2, 400)
# Each unit's size in the smallest of its kind.
UNITS = [{"mm": 1, "cm": 10, "metres": 1000}, {"mg": 1, "grams": 1000}, {"minutes": 1, "hours": 60}]


@pytest.fixture(scope="module")
def proof(full):
    def settle(text, claim):
        """True if the claim is proved, False if it is refuted, and otherwise None."""
        (examined,) = full._pipeline(0.5).examine([rte_mln.Pair(text, claim)], [1])
        atoms = examined.claims[0].findings.atoms
        return True if atoms["ProvedBy"] else False if atoms["RefutedBy"] else None

    return settle


@st.composite
def changes(draw):
    old, percent = 20 * draw(NUMBERS), draw(st.sampled_from([-75, -50, -10, 5, 25, 50]))
    new, sign = old * (100 + percent) // 100, draw(st.sampled_from([1, -1]))
    verb, way = ("rose", "up") if percent > 0 else ("fell", "down")
    wordings = [
        "Revenue {0} from ${2} to ${3}.",
        "Revenue {0} to ${3} from ${2}.",
        "Revenue was ${3}, {1} from ${2}.",
    ]
    text = draw(st.sampled_from(wordings)).format(verb, way, old, new)
    claimed = draw(st.sampled_from(["grew", "increased"] if sign > 0 else ["dropped", "fell"]))
    if draw(st.booleans()):
        amount = draw(st.sampled_from([abs(percent), abs(percent) + 20]))
        return text, f"Revenue {claimed} by {amount}%.", sign * amount == percent
    amount = draw(st.sampled_from([abs(new - old), new + old]))
    return text, f"Revenue {claimed} by ${amount}.", sign * amount == new - old


@st.composite
def comparisons(draw):
    ours, theirs = draw(st.lists(NUMBERS, min_size=2, max_size=2, unique=True))
    text = f"The mill has {ours} workers and the quarry has {theirs} workers."
    gap = draw(st.sampled_from([abs(ours - theirs), ours + theirs]))
    if draw(st.booleans()):
        return text, f"The mill and the quarry have {gap} workers in total.", gap == ours + theirs
    (word, sign), order = (
        draw(st.sampled_from([("more", 1), ("fewer", -1)])),
        draw(st.sampled_from([1, -1])),
    )
    first, second = ["mill", "quarry"][::order]
    return (
        text,
        f"The {first} has {gap} {word} workers than the {second}.",
        sign * order * gap == ours - theirs,
    )


@st.composite
def measures(draw):
    sizes = draw(st.sampled_from(UNITS))
    small, large = sorted(draw(st.permutations(list(sizes)))[:2], key=sizes.get)
    count, factor = draw(NUMBERS), draw(st.sampled_from([1, 1, 10]))
    sides = [f"{count} {large}", f"{count * factor * sizes[large] // sizes[small]:,} {small}"]
    return *(f"The sample measured {side}." for side in draw(st.permutations(sides))), factor == 1


@st.composite
def bounds(draw):
    theirs, ours = draw(st.lists(NUMBERS, min_size=2, max_size=2, unique=True))
    word, sign = draw(st.sampled_from([("more than", 1), ("fewer than", -1)]))
    is_weaker = sign * ours < sign * theirs
    wording, follows = draw(
        st.sampled_from(
            [
                ("The storm flooded {} {} homes.", is_weaker),
                ("Firms with {} {} employees pay the levy.", not is_weaker),
                ("If you order {} {} boxes, delivery is free.", not is_weaker),
                ("A team must have {} {} members.", False),
            ]
        )
    )
    return wording.format(word, theirs), wording.format(word, ours), follows


@pytest.mark.parametrize("kind", [changes, comparisons, measures, bounds])
def test_a_proof_agrees_with_the_arithmetic(proof, kind):
    proved = []

    @settings(max_examples=60)
    @given(kind())
    def agrees(case):
        text, claim, follows = case
        found = proof(text, claim)
        assert found in (None, follows)
        if follows:
            proved.append(bool(found))

    agrees()
    assert sum(proved) >= 0.7 * len(proved) > 0


@pytest.mark.parametrize(
    ("text", "claim", "expected"),
    [
        ("Take 2 tablets every 6 hours.", "Take 12 tablets.", None),
        ("Thefts rose by 90 to 450.", "Thefts rose to 450.", None),
        ("Revenue fell from $80 to $40.", "Revenue fell by $40.", True),
        ("The fee is 35 cents.", "The fee is $0.35.", True),
        ("The probe flew for two decades.", "The probe flew for 20 years.", True),
        ("The walk took three quarters of an hour.", "The walk took 45 minutes.", True),
        ("Ann took 19 days and Bo took 23 days.", "Ann was 4 days slower than Bo.", False),
        ("The rate rose from 3% to 5%.", "The rate rose by 2%.", None),
        ("Ada cleared 1.92 metres.", "Ada cleared 195 centimetres.", False),
        ("The variance is -$92,000.", "The variance is $92,000 over.", None),
        ("No sample held more than 5 mg.", "No sample held more than 8 mg.", True),
        ("Do not take more than 5 mg.", "Do not take more than 8 mg.", None),
        ("One in eight waited over 12 hours.", "One in eight waited over 4 hours.", None),
        ("Al denied that it cost over £90.", "Al denied that it cost over £55.", None),
        ("Two in five voters agreed.", "40% of voters agreed.", True),
        ("Fares range from £18 to £72.", "Fares rose by £54.", None),
        ("The bonds cannot be sold until 2031.", "The bonds cannot be sold in 2029.", None),
        ("The load weighs 2 tons.", "The load weighs 1,800 kg.", None),
        ("The price was 1.500,75 euros.", "The price was over 1,500 euros.", True),
        ("The price was 1.500,75 euros.", "The price was 1.5 euros.", False),
        ("The tank holds 3 × 10⁵ litres.", "The tank holds more than 200,000 litres.", True),
        ("The shop opened on 12.05.2020.", "The shop opened on 12 May 2020.", True),
        ("The shop opened on 03/04/2020.", "The shop opened on 3 April 2020.", None),
        ("The sea warmed by 10 degrees Celsius.", "The sea warmed by 18 degrees Fahrenheit.", True),
    ],
)
def test_figures_as_they_are_written(proof, text, claim, expected):
    assert proof(text, claim) is expected


@pytest.mark.parametrize("model", ["full", "hybrid"])
def test_a_conflict_of_figures_comes_first_and_is_what_is_marked(request, model):
    text = "The council will spend £48 million on the new bridge over the next three years."
    answer = "Over three years, the new bridge is to cost the council £84 million."
    (claim,) = request.getfixturevalue(model).check(answer, text, threshold=0.5).claims
    assert "£48 million" in claim.reasons[0].reason
    assert [answer[start:end] for start, end in claim.unsupported] == ["£84 million"]


@pytest.mark.parametrize("model", ["full", "hybrid"])
@pytest.mark.parametrize("words", [0, 130, 270, 600])
def test_unrelated_words_change_no_logic(request, model, words):
    source = "Tulips bloom early in mild springs. " * (words // 6) + "The mill may close."
    assert not request.getfixturevalue(model).check("The mill closed.", source).entails


def test_proofs_are_sound_on_prose(proof, samples):
    pairs = rte_mln.read_pairs(samples.parent / "prose.jsonl")
    found = [(proof(one.text, one.hypothesis), one.label == "entailment") for one in pairs]
    proofs = [verdict == follows for verdict, follows in found if verdict is not None]
    assert sum(proofs) >= 0.95 * len(proofs)
    assert len(proofs) >= 35


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("The vat can hold 3,000 litres.", "The vat holds 3 cubic metres."),
        ("Al worked from 8:00 to 16:00, apart from lunch.", "Al worked for 8 hours."),
        ("The charity is providing over 500 meals.", "The charity is providing over 900 meals."),
        ("The charity has provided over 500 meals.", "The charity has provided over 900 meals."),
        ("We did not refund at least 50 passengers.", "We did not refund at least 500 passengers."),
        ("Leeds lost 4% and York lost 6%.", "Leeds and York lost 10% in total."),
        ("Sales grew from 200 to 300.", "Sales grew by 50% a year."),
        ("Al ran 3 km on Monday and another 4 km on Friday.", "Al ran 7 km on Friday."),
        ("The average pay of senior cooks is $48.", "The average pay of cooks is $48."),
        ("The shed has 40 bikes. The yard has 5 bikes more than that.", "They have 45 in total."),
    ],
)
def test_nothing_is_proved_from_a_figure_with_a_loose_end(proof, text, claim):
    assert proof(text, claim) is not True


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.datetimes(datetime(1950, 1, 1), datetime(2050, 1, 1)), st.integers(2, 600), st.booleans())
def test_a_time_and_a_length_give_the_time_that_the_calendar_does(full, start, count, is_clock):
    unit, form = ("minutes", "at %H:%M") if is_clock else ("days", "on %d %B %Y")
    text = f"The trial began {start:{form}} and ended {count} {unit} later."
    for error in (0, 1):
        end = start + timedelta(**{unit: count + error})
        prediction = full.predict(text, f"The trial ended {end:{form}}.")
        is_worked_out = any("by arithmetic" in one.reason for one in prediction.reasons)
        assert is_worked_out == (error == 0)


@pytest.mark.parametrize(
    ("claim", "atom"),
    [
        ("The plot covers 30,000 square metres.", "ProvedBy"),
        ("The plot covers 3,000 square metres.", "RefutedBy"),
        ("The barn covers 30,000 square metres.", None),
    ],
)
def test_the_detector_lets_a_reworded_claim_be_settled(hybrid, claim, atom):
    text = "The farm is for sale. The plot measures three hectares, and has a small barn."
    reasons = hybrid.predict(text, claim).reasons
    found = {one.partition("(")[0] for reason in reasons for one in reason.evidence}
    assert found & {"ProvedBy", "RefutedBy"} == {atom} - {None}


def test_a_length_that_led_to_a_time_is_taken_away_from_it(full):
    text = "The law passed in 2010, 5 years after the war ended."
    assert not full.predict(text, "The war ended in 2015.").entails
    assert full.predict(text, "The war ended in 2005.").entails


def test_a_rise_up_to_a_level_is_a_rise_to_it(proof):
    assert proof("Prices rose up to $50.", "Prices rose to $50.") is not False

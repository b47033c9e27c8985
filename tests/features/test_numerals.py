from fractions import Fraction

import pytest

from rte_mln.features.semantics.figures.numerals import find_numerals


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("gained –5%", [-5]),
        ("fell \N{MINUS SIGN}$3.5", [-3.5]),
        ("won 2-1 in 10–15 games", [2, 1, 10, 15]),
        ("$1 000 000 or 1\N{NO-BREAK SPACE}000", [10**6, 1000]),
        ("in 2019 300 came", [2019, 300]),
        ("0 million", [0]),
        ("12,345,678,901,234,567,891", [12345678901234567891]),
        ("$4.2m but 5m and 71.5 mln", [4_200_000, 5, 71_500_000]),
        ("two hundred and five thousand, twenty-one, two three", [205_000, 21, 2, 3]),
        ("half a million and two and a half", [500_000, 2.5]),
        ("a third of it, two-thirds, 1 1/2", [Fraction(1, 3), Fraction(2, 3), 1.5]),
        ("a third man in the 3rd Q2", []),
    ],
)
def test_values(text, values):
    assert [numeral.value for numeral in find_numerals(text)] == values


@pytest.mark.parametrize(
    ("given", "claimed"),
    [
        ("–5%", "5%"),
        ("$1 000 000", "$1"),
        ("0 million dollars", "1 million dollars"),
        ("$1,234,567,890", "$1,234,567,891"),
    ],
)
def test_different_numbers_do_not_entail(full, given, claimed):
    assert not full.predict(*(f"The fund gained {n} last year." for n in (given, claimed))).entails

"""Learning which working a claim asks for, and the near misses that teach it."""

import math

import pytest
from scipy.optimize import brentq

import rte_mln
from rte_mln.features.semantics.figures.bounds import EXCLUDED, IMPLIED
from rte_mln.features.semantics.figures.working_choice import Choice
from rte_mln.rebuild import working_training
from rte_mln.rebuild.labelled import near_miss_rows


def test_the_weights_are_those_of_the_closed_form():
    """Of two workings, the first fits 30 true claims and 10 false ones."""
    options = [
        Choice(object(), [("sum", ("always",))], IMPLIED, 0),
        Choice(object(), [("rest", ("always",))], EXCLUDED, 0),
    ]
    lessons = [working_training.Lesson(options, n < 30) for n in range(40)]
    weights = working_training.fit_workings(lessons)

    def slope(weight):
        return 40 / (1 + math.exp(-2 * weight)) - 30 + working_training._PENALTY * weight

    assert weights["sum"]["always"] == pytest.approx(brentq(slope, 0, 5), abs=0.002)
    assert weights["rest"]["always"] == pytest.approx(-weights["sum"]["always"], abs=0.002)


def test_the_choice_of_a_working_does_not_depend_on_the_claims_value(full):
    text = "The mill has 40 workers and the quarry has 25 workers."

    def chances(value):
        pair = rte_mln.Pair(text, f"The mill and the quarry have {value} workers in total.")
        (examined,) = full._pipeline(0.5).examine([pair], [1])
        (judged,) = examined.claims[0].aligned.figures
        return [(one.working and one.working.result.value, one.chance) for one in judged.choices]

    assert chances(65) == chances(15) == chances(40)
    assert chances(15)[0][0] == 65


def test_a_near_miss_is_marked_where_it_changes_words_but_not_where_it_drops_them(file):
    line = "scope | Text. | Some staff may go. | All staff may go. | Go if it rains. | Go."
    rows = list(near_miss_rows(file("misses.txt", line)))
    assert [(row.label == "entailment", row.unsupported) for row in rows] == [
        (True, []),
        (False, [(0, 3)]),
        (True, []),
        (False, []),
    ]

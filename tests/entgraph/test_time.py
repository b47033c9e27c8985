from datetime import date

import pytest

from entgraph.time.durations import DurationModel, duration_class
from rte_common.errors import InputError
from rte_common.time.dates import read_date
from rte_common.time.expressions import find_times
from rte_mln.features.lexicons.lexicon import load_lexicon

WEDNESDAY = date(2021, 3, 10)


@pytest.mark.parametrize(
    ("text", "tense", "start", "end"),
    [
        ("on Monday 7th March 2022", 0, "2022-03-07", "2022-03-07"),
        ("on Sept. 5, 1999.", 0, "1999-09-05", "1999-09-05"),
        ("on Dec. 30", -1, "2020-12-30", "2020-12-30"),
        ("yesterday", 0, "2021-03-09", "2021-03-09"),
        ("on Friday", -1, "2021-03-05", "2021-03-05"),
        ("on Monday", 1, "2021-03-15", "2021-03-15"),
        ("last Wednesday", 0, "2021-03-03", "2021-03-03"),
        ("next week", 0, "2021-03-15", "2021-03-21"),
        ("last month", 0, "2021-02-01", "2021-02-28"),
        ("in June last year", 0, "2020-06-01", "2020-06-30"),
        ("two years ago", 0, "2019-01-01", "2019-12-31"),
        ("won 2-1 in 1998", 0, "1998-01-01", "1998-12-31"),
    ],
)
def test_expressions_resolve(text, tense, start, end):
    (found,) = find_times(text, WEDNESDAY, lambda _: tense)
    assert tuple(map(str, found.interval)) == (start, end)


@pytest.mark.parametrize("text", ["Theresa May spoke", "paid $2000", "February 30", "1,2000.5"])
def test_these_are_not_dates(text):
    assert find_times(text, WEDNESDAY) == []


@pytest.mark.parametrize(
    "spelling",
    ["2021-04-13", "2021-04-13T23:00:00-05:00", "13/04/2021", "4/13/21", "13 Apr 2021", "20210413"],
)
def test_spellings_of_an_articles_date(spelling):
    assert read_date(spelling, None) == date(2021, 4, 13)


def test_an_ambiguous_date_needs_an_order():
    with pytest.raises(InputError, match="date_order="):
        read_date("03/04/2021", None)
    assert [read_date("03/04/2021", order).month for order in ("dmy", "mdy")] == [4, 3]


def test_a_year_of_two_digits_is_in_the_past_and_may_come_first():
    assert read_date("03/04/65", "dmy") == date(1965, 4, 3)
    for spelling in ("03/04/65", "21-04-03"):
        with pytest.raises(InputError, match="ambiguous"):
            read_date(spelling, None)


def test_durations_back_off_through_wordnet(tmp_path):
    assert [duration_class("month", n) for n in (2, 30, 150)] == ["months", "years", "decades"]
    counts = [("dwell in", "years", 5), ("dwell in", "days", 1), ("kick", None, 5000)]
    DurationModel.learn(counts, load_lexicon()).save(tmp_path / "d.json")
    model = DurationModel.load(tmp_path / "d.json", load_lexicon())
    found = [model.classify(name) for name in ("dwell in", "dwell at", "brood", "kick", "zork")]
    assert found == ["years", "years", "years", None, None]

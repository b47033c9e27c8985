"""Time expressions against TimeBank's: `python benchmarks/time_expressions.py FILE`.

FILE is JSON Lines with `date`, `text` and gold `times` of `start`, `end`, `type` and `value`.
"""

import json
import re
import sys
from calendar import monthrange
from datetime import date

from measuring import show

from entgraph.extraction.eventualities import times_in
from rte_common.io.files import read_lines
from rte_mln.text.parser import load_pipeline


def gold_interval(value: str) -> tuple[date, date] | None:
    if re.fullmatch(r"\d{4}-W\d\d?", value):
        return tuple(date.fromisocalendar(int(value[:4]), int(value[6:]), day) for day in (1, 7))
    if not re.fullmatch(r"\d{4}(-\d\d){0,2}", value):
        return None
    year, month, day, *_ = *map(int, value.split("-")), 0, 0
    last = day or monthrange(year, month or 12)[1]
    return date(year, month or 1, day or 1), date(year, month or 12, last)


def main() -> None:
    expected = found = right = 0
    for article in map(json.loads, read_lines(sys.argv[1])):
        times = times_in(load_pipeline()(article["text"]), date.fromisoformat(article["date"]))
        for gold in article["times"]:
            if gold["type"] == "DATE" and (interval := gold_interval(gold["value"])):
                ours = [t for t in times if t.start < gold["end"] and gold["start"] < t.end]
                expected += 1
                found += bool(ours)
                right += bool(ours) and ours[0].interval == interval
    show(f"share found, of {expected}", found / expected, ">= 0.75")
    show("share of those with the right interval", right / found, ">= 0.8")


if __name__ == "__main__":
    main()

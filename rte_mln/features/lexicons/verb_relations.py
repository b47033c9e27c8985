"""Lists of related verbs: VerbOcean, and a user's directional entailment rules."""

import re
from functools import cache

from rte_common.io.files import read_lines
from rte_common.io.records import headless_rows
from rte_common.io.tables import parse_number
from rte_mln.errors import BadInputError, Source
from rte_mln.resources.requiring import require

_COLUMNS = ("premise", "hypothesis", "score")
_SIMILAR = re.compile(r"(\S.*) \[similar\] (.+) ::")


@cache
def similar_in_verbocean() -> frozenset[frozenset[str]]:
    matches = map(_SIMILAR.match, read_lines(require("verbocean")))
    return frozenset(frozenset(match.groups()) for match in matches if match)


def read_directional_rules(path: Source, encoding: str = "utf-8") -> frozenset[tuple[str, str]]:
    """The premise and hypothesis of each row of premise, hypothesis and a score above 0."""
    rules, names = set(), list(_COLUMNS)
    for number, cells in headless_rows(path, encoding):
        row = [cell.lower() for cell in cells]
        if set(row) >= set(_COLUMNS):
            names = row
            continue
        try:
            fields = dict(zip(names, row, strict=True))
            premise, hypothesis, score = (fields[name] for name in _COLUMNS)
            if parse_number(score) > 0:
                rules.add((premise, hypothesis))
        except ValueError as error:
            problem = "a rule is a premise verb, a hypothesis verb and a score: beat,play,0.8"
            raise BadInputError(problem, path, number) from error
    return frozenset(rules)

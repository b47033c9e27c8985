"""Put a cell in words: its tick, its scale, its date, and the sentence that it makes."""

import re
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from mln_models import word_list
from rte_mln.documents.parts import Cell
from rte_mln.text.cleaning import common_words
from rte_mln.text.mapped import Mapped, join

YES, NO = "yes", "no"
_TRUTHS = {
    **dict.fromkeys(["yes", "true", "✓", "✔", "✔️", "✅", "☑", "☒", "[x]", "●"], YES),
    **dict.fromkeys(["no", "false", "✗", "✘", "✕", "✖", "❌", "☐", "[ ]", "○"], NO),
}
_LETTERS = {"y": YES, "n": NO}
_BLANKS = ("", "-", "–", "—", "n/a")
_POWERS = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_SHORT_POWERS = {"000": 3, "k": 3, "m": 6, "mn": 6, "bn": 9}
_SCALE = re.compile(
    r"(?:\bin|[$£€(]) ?(?:[$£€] ?|[A-Z]{3} )?(?P<word>thousand|million|billion|trillion)s?\b"
    r"(?! of (?!(?:\w+ )?(?:dollars|pounds|euros|units|tonnes|tons|people)))"
    r"|[$£€(] ?'?(?P<short>000|k|mn?|bn)(?:(?<=0)s)?\b(?<!\(m)(?<!\(k)",
    re.IGNORECASE,
)
_CURRENCY = re.compile(r"[$£€]|dollars|pounds|euros", re.IGNORECASE)
_SIGNS = {"dollars": "$", "pounds": "£", "euros": "€"}
_BARE_FIGURE = re.compile(
    r"(?P<minus>[-−(])?(?P<sign>[$£€])? ?(?P<digits>\d[\d,]{0,20}(?:\.\d+)?)\)?"
)
_NUMERIC_DATE = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4})")
_POINTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_PERIOD = re.compile(r"(?:(?:Q[1-4]|H[12]|FY ?\d\d(?:\d\d)?|(?:19|20)\d\d) ?)+$")
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b")
_LONGEST_NOUN_PHRASE = 4


class Scale(NamedTuple):
    power: int
    currency: str
    # The words after "except", as in "except per share data".
    exceptions: frozenset[str]


def scale_in(text: str) -> Scale | None:
    if not (found := _SCALE.search(text)):
        return None
    power = (
        _POWERS[found["word"].lower()] if found["word"] else _SHORT_POWERS[found["short"].lower()]
    )
    currency = _CURRENCY.search(text, max(found.start() - 10, 0))
    sign = _SIGNS.get(currency[0].lower(), currency[0]) if currency else ""
    excepted = re.findall(r"[a-z]+", text.lower().partition("except")[2])
    return Scale(power, sign, frozenset(excepted) - word_list("stop_words"))


def scaled(value: Mapped, scale: Scale | None, names: str) -> Mapped:
    """In a table of thousands, "8,400" is "8.4 million". `names` are its row's and column's."""
    figure = _BARE_FIGURE.fullmatch(value.text)
    if not (scale and figure) or "%" in names:
        return value
    if not scale.exceptions.isdisjoint(re.findall(r"[a-z]+", names.lower())):
        return value
    amount = Decimal(figure["digits"].replace(",", "")).scaleb(scale.power)
    words = f"{amount.normalize():,f}"
    for name, power in _POWERS.items():
        if power > _POWERS["thousand"] and amount >= 10**power:
            words = f"{amount.scaleb(-power).normalize():f} {name}"
    minus = "-" if figure["minus"] else ""
    return Mapped.standing_for(minus + (figure["sign"] or scale.currency) + words, value.span())


def truths_of(column: Iterable[Mapped]) -> dict[str, str]:
    """A lone N may be north or nitrogen, so letters count only in a column of nothing else."""
    written = {value.text.lower() for value in column}.difference(_BLANKS)
    return _TRUTHS | _LETTERS if written <= _LETTERS.keys() else _TRUTHS


def as_truth(value: Mapped, truths: dict[str, str] = _TRUTHS) -> Mapped:
    word = truths.get(value.text.lower())
    return Mapped.standing_for(word, value.span()) if word else value


def with_dates_spelled(column: list[Mapped]) -> tuple[list[Mapped], str]:
    """One date such as 23/11/2019 shows its column's order. Also gives a date left in doubt."""
    found = [_NUMERIC_DATE.fullmatch(value.text) for value in column]
    dates = [(int(one[1]), int(one[3]), one) for one in found if one]
    is_day_first = any(first > 12 or one[2] == "." for first, _, one in dates)
    if is_day_first == any(second > 12 for _, second, _ in dates):
        return column, next((one[0] for first, second, one in dates if first != second), "")

    def spelled(value: Mapped, one: re.Match[str] | None) -> Mapped:
        if one is None:
            return value
        day, month = (one[1], one[3]) if is_day_first else (one[3], one[1])
        try:
            written = date(int(one[4]), int(month), int(day))
        except ValueError:
            return value
        return Mapped.standing_for(f"{written.day} {written:%B %Y}", value.span())

    return list(map(spelled, column, found)), ""


def doubtful_number(column: list[Mapped]) -> str:
    """Beside whole numbers under a thousand, "1.200" may be one too."""
    if not any(value.text.isdigit() and len(value) <= 3 for value in column):
        return ""
    return next((value.text for value in column if _POINTED_THOUSANDS.fullmatch(value.text)), "")


def _lowered(word: re.Match[str]) -> str:
    return word[0].lower() if word[0].lower() in common_words() else word[0]


def is_participle(name: str) -> bool:
    return bool(re.search(r"(?i)\w{3}(?<!e)ed$|able$|\b(?:paid|sent|sold|done|built)$", name))


def row_name(cell: Cell) -> Mapped:
    """A bare number or letter needs its header: "Room 12"."""
    is_bare = len(cell.row) < 3 or cell.row.text.replace(".", "").isdigit()
    return join(cell.kind, " ", cell.row).strip() if is_bare and cell.row else cell.row


def as_sentence(cell: Cell) -> Mapped:
    """ "The margin of Q2 is 14%", or "Tyres, what you pay: $9" where the header is no noun."""
    row, value = row_name(cell), cell.value.strip(". ")
    name = cell.column.sub(_CAPITALISED, _lowered)
    if not name:
        return join(row, ": ", cell.value) if row else cell.value
    words = name.text.split()
    is_phrase = (
        len(words) <= _LONGEST_NOUN_PHRASE
        and word_list("clause_words").isdisjoint(words)
        and word_list("stop_words").isdisjoint([words[0], words[-1]])
        and not re.search(r"^\d|[?:]", name.text)
    )
    if is_phrase and value.text in (YES, NO):
        link = (" is ", " is not ") if is_participle(name.text) else (" has ", " has no ")
        verb = Mapped.standing_for(link[value.text == NO], value.span())
        return join(row or "It", verb, name, ".")
    if row and _PERIOD.fullmatch(name.text):
        return join(row, " in ", name, " is ", value, ".")
    if not is_phrase or is_participle(name.text) or len(value.text.split()) > _LONGEST_NOUN_PHRASE:
        return join(row, ", " if row else "", name, ": ", value, ".").capitalised()
    owner = join(" of ", row) if row else join()
    if period := _PERIOD.search(name.text):
        name, owner = name[: period.start()].strip(), join(owner, " in ", name[period.start() :])
    return join("The ", name, owner, " is ", value, ".")

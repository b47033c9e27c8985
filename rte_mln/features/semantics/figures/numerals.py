"""Read numbers exactly, in digits or in words: "–5", "1 000 000", "$4.2m", "two thirds"."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from rte_mln.features.semantics.figures.measures import VERSION

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_WORDS = {word: n for n, word in enumerate(_SMALL)} | {w: 10 * n for n, w in enumerate(_TENS, 2)}
SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
_SHORT_SCALES = {"k": 10**3, "mn": 10**6, "mln": 10**6, "bn": 10**9, "bln": 10**9, "tn": 10**12}
# "5m" may be metres, so these count only in a sum of money.
_MONEY_SCALES = {"m": 10**6, "b": 10**9}
_PARTS = {
    "half": 2,
    "halves": 2,
    "third": 3,
    "quarter": 4,
    "fourth": 4,
    "fifth": 5,
    "sixth": 6,
    "eighth": 8,
    "tenth": 10,
}
CURRENCY_SIGNS = "$£€¥₹"
_MINUS = "-\N{EN DASH}\N{MINUS SIGN}\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{FIGURE DASH}"
_SLASH = "/\N{FRACTION SLASH}"
_THIN = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
_RAISED = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(_RAISED, "-0123456789")
# Each part of a version number is a digit in this base, so that 2.10 comes after 2.9.
_VERSION_BASE = 10_000
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
_SCALE = "|".join(SCALES)
# "Two in five days" is no share, and "one in twenty-five" is not one in twenty.
_NO_WHOLE = rf"(?:{_WORD}|{_SCALE}|second|minute|hour|day|week|month|year|game|season)s?\b"
_NUMERAL = re.compile(
    rf"""
    (?P<minus>(?<![^\s(\[=:])(?<![\d%]\s)[{_MINUS}]|\bminus\s)?
    (?:(?P<sign>(?:\b[A-Z]{{1,2}})?[{CURRENCY_SIGNS}])\s?(?P<inner_minus>[{_MINUS}])?)?
    (?:
        (?P<version>(?<![\w.])v?\d{{1,4}}(?:\.\d{{1,2}}){{2,3}}(?![\d]|\.\d)
            |(?:(?<=version\s)|\bv)\d{{1,4}}\.\d{{1,3}}(?:\.\d{{1,4}}){{0,2}}(?!\d))
      | (?<![\w.,])(?P<continental>\d{{1,3}}(?:\.\d{{3}}){{1,9}},\d{{1,9}}
        |\d{{1,3}}(?:\.\d{{3}}){{2,9}}
            |\d{{1,30}},\d\d?)(?![\d]|[.,]\d)(?P<continental_scale>\s(?:{_SCALE})\b)?
      | \b(?P<count>an?|three)[\s-]quarters?\sof\san?\s(?P<quartered>{_SCALE})\b
      | (?<![\w.{_SLASH}])(?:(?P<whole>\d{{1,3}})\s)?
            (?P<above>[1-9])[{_SLASH}](?P<below>[2-68]|10)(?![\w{_SLASH}])
      | (?<![\w.])(?P<digits>
            (?:\d{{1,3}}(?:,\d{{3}}){{1,10}}(?!\d)|\d{{1,3}}(?:[{_THIN}]\d{{3}}){{1,10}}(?!\d|,\d)
            |\d{{1,30}}+)(?:\.\d{{1,30}})?+|\.\d{{1,30}}+)(?!\d|(?:st|nd|rd|th)\b)
        (?:(?:\s?[×x*]\s?10(?=[\^{_RAISED}])|e(?=[-+]?\d{{1,2}}\b)|(?<=\b10)(?=\^|⁻))
            \^?(?P<power>[-+]?\d\d?|⁻?[{_RAISED}]{{1,2}}))?
        (?P<scales>(?:[\s-]?(?:{_SCALE}|{"|".join(_SHORT_SCALES)})\b){{0,3}}
            (?(sign)(?:\s?[mb]\b)?))
      | \b(?P<some>{_WORD})\sin\s(?:every\s)?(?P<every>{_WORD})\b(?![\s-](?:{_NO_WHOLE}))
      | \b(?<!and\s(?=a\shalf))(?P<share>(?:an?|{_WORD})[\s-](?:{"|".join(_PARTS)})s?
                (?=\s(?:of|the|as|from|to|off)\b|\s*[.,]|$)
            |(?:one|two|three|four)-(?:third|quarter|fifth)s?)\b
      | \b(?P<words>(?:half\san?\s(?={_SCALE}))?(?:{_WORD}|{_SCALE})\b
            (?:(?:[\s-]|(?<=hundred)\sand\s|(?<=thousand)\sand\s)(?:{_WORD}|{_SCALE})\b){{0,12}})
    )(?P<and_a_part>[\s-]and[\s-]a[\s-](?P<part>half|quarter)\b
        (?:\s(?P<late_scale>{_SCALE})\b)?)?""",
    re.VERBOSE | re.IGNORECASE,
)


class Numeral(NamedTuple):
    start: int
    end: int
    value: Fraction
    # The worth of the last digit that is given: 100,000 in "4.2 million".
    step: Fraction
    # A currency's sign, which the offsets include; or `VERSION`.
    sign: str = ""
    is_share: bool = False


def find_numerals(text: str, start: int = 0, end: int | None = None) -> Iterator[Numeral]:
    while match := _NUMERAL.search(text, start, len(text) if end is None else end):
        value, step, start = _read(match)
        if match["and_a_part"] and start == match.end():
            scale = SCALES.get((match["late_scale"] or "").lower(), 1)
            value = (value + Fraction(1, _PARTS[match["part"].lower()])) * scale
            step = Fraction(scale, 10)
        if match["minus"] or match["inner_minus"]:
            value = -value
        is_share = bool(match["share"] or match["some"] or (match["above"] and not match["whole"]))
        sign = VERSION if match["version"] else (match["sign"] or "").upper()
        yield Numeral(match.start(), start, value, step, sign, is_share)


def _read(match: re.Match[str]) -> tuple[Fraction, Fraction, int]:
    """The value, the step and the end."""
    if match["version"]:
        parts = enumerate(match["version"].lstrip("vV").split("."))
        value = sum((Fraction(int(part), _VERSION_BASE**n) for n, part in parts), Fraction(0))
        return value, Fraction(0), match.end()
    if match["quartered"]:
        quarters = 3 if match["count"].lower() == "three" else 1
        return Fraction(quarters * SCALES[match["quartered"].lower()], 4), Fraction(0), match.end()
    if match["above"]:
        share = Fraction(int(match["above"]), int(match["below"]))
        return int(match["whole"] or 0) + share, Fraction(0), match.end()
    if match["some"]:
        some, every = (_WORDS[match[name].lower()] for name in ("some", "every"))
        return Fraction(some, every or 1), Fraction(0), match.end()
    if match["share"]:
        count, part = re.split(r"[\s-]", match["share"].lower())
        below = _PARTS.get(part) or _PARTS[part.removesuffix("s")]
        return Fraction(_WORDS.get(count, 1), below), Fraction(0), match.end()
    if match["words"]:
        return _in_words(match)
    if match["continental"]:
        digits, scales = (
            match["continental"].replace(".", "").replace(",", "."),
            match["continental_scale"],
        )
    else:
        digits, scales = re.sub(r"[^\d.]", "", match["digits"]), match["scales"]
    scale = Fraction(10) ** int((match["power"] or "0").translate(_LOWERED))
    if match["power"] and re.match(r"10[\^⁻]", match.string[match.start("digits") :]):
        digits = "1"
    for word in re.findall(r"[a-z]+", (scales or "").lower()):
        scale *= (SCALES | _SHORT_SCALES | _MONEY_SCALES).get(word, 1)
    step = scale / 10 ** len(digits.partition(".")[2])
    return Fraction(digits) * scale, step, match.end()


def _in_words(match: re.Match[str]) -> tuple[Fraction, Fraction, int]:
    """ "Two three" is two numbers, so this may end before the match does."""
    total, group, step, end = Fraction(0), None, 1, match.end()
    for word in re.finditer(r"[a-z]+", match["words"].lower()):
        if word[0] == "half":
            group = Fraction(1, 2)
        elif word[0] in SCALES:
            step = SCALES[word[0]]
            group = (Fraction(1) if group is None else group) * step
            if step > SCALES["hundred"]:
                total, group = total + group, None
        elif word[0] in _WORDS:
            number = _WORDS[word[0]]
            if group is not None and (not group or group % (10 if number < 10 else 100)):
                end = match.start("words") + word.start() - 1
                break
            group, step = (group or Fraction(0)) + number, 1
    return total + (group or 0), Fraction(step), end

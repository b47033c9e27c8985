"""The numbers that Word shows before paragraphs. The file holds only the rules for them."""

import re
from typing import Any

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_LARGEST_IN_LETTERS = 4000


def _spelled(count: int, form: str) -> str:
    if not 0 < count < _LARGEST_IN_LETTERS or not form.endswith(("Letter", "Roman")):
        return str(count)
    if form.endswith("Letter"):
        letters = chr(ord("a") + (count - 1) % 26) * ((count - 1) // 26 + 1)
    else:
        letters = ""
        for numeral, value in _ROMAN.items():
            letters += numeral * (count // value)
            count %= value
    return letters.upper() if form.startswith("upper") else letters


def _first(element: Any, path: str, default: str = "", **variables: object) -> str:
    from docx.oxml.ns import nsmap
    from lxml.etree import XPath

    return str(next(iter(XPath(path, namespaces=nsmap)(element, **variables)), default))


class Numbering:
    def __init__(self, document: Any) -> None:
        links = document.part.rels.values()
        parts = (link.target_part for link in links if link.reltype.endswith("/numbering"))
        self._rules = next((part.element for part in parts), None)
        self._styles = document.styles.element
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[str] = set()

    def _setting(self, paragraph: Any, name: str) -> str:
        """The paragraph's own, or else that of its style or the style's bases."""
        path, style, seen = f"w:pPr/w:numPr/w:{name}/@w:val", paragraph.style, set()
        value = _first(paragraph, path)
        while not value and style and style not in seen:
            seen.add(style)
            value = _first(self._styles, f"w:style[@w:styleId = $id]/{path}", id=style)
            style = _first(self._styles, "w:style[@w:styleId = $id]/w:basedOn/@w:val", id=style)
        return value

    def advance(self, paragraph: Any) -> tuple[int, str] | None:
        """Count this paragraph. Gives its depth and its number, which for a bullet is empty."""
        name = self._setting(paragraph, "numId")
        if name in ("", "0") or self._rules is None:
            return None
        level = int(self._setting(paragraph, "ilvl") or 0)
        scheme = _first(self._rules, "w:num[@w:numId = $id]/w:abstractNumId/@w:val", id=name)

        def rule(part: str, at: int, default: str) -> str:
            path = f"w:abstractNum[@w:abstractNumId = $id]/w:lvl[@w:ilvl = $at]/w:{part}/@w:val"
            return _first(self._rules, path, default, id=scheme, at=at)

        if rule("numFmt", level, "bullet") in ("bullet", "none"):
            return level + 1, ""
        counts = {at: n for at, n in self._counts.get(scheme, {}).items() if at <= level}
        counts[level] = counts.get(level, int(rule("start", level, "1")) - 1) + 1
        restart = "w:num[@w:numId = $id]/w:lvlOverride[@w:ilvl = $at]/w:startOverride/@w:val"
        if name not in self._begun:
            counts[level] = int(_first(self._rules, restart, str(counts[level]), id=name, at=level))
        self._counts[scheme] = counts
        self._begun.add(name)

        def number(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            return _spelled(counts.get(at, int(rule("start", at, "1"))), rule("numFmt", at, ""))

        return level + 1, re.sub(r"%(\d)", number, rule("lvlText", level, ""))

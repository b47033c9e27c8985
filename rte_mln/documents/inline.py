"""Markdown and HTML within a line.

markdown-it gives no offsets, so each piece of text is found again in its line.
"""

import re
from collections.abc import Container
from functools import cache
from typing import TYPE_CHECKING

from rte_mln.documents.html import UNSAID_TAGS
from rte_mln.documents.parts import raised
from rte_mln.text.mapped import Mapped, join

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_INLINE_MARKUP = re.compile(r"[*_`\\]|~~|<[/!\w]|&#?\w+;|\]\(")
_TAG = re.compile(r"</?([\w-]+)")
_CLOSING_TAG = re.compile(r"</(\w+)")
_TIMES = re.compile(r"(?<=\d)\*(?=\d)")
# "[1](address)" at the end of a clause is a citation mark, so it keeps its square brackets.
_CITED_ADDRESS = re.compile(r"(?:(?<=\[\d\])|(?<=\[\d\d\]))\([^()\s]*\)(?=\s*(?:[.,;\[]|$))")
_RAISED = re.compile(r"(?<=<sup>)[\d, +−-]+(?=</sup>)", re.IGNORECASE)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt().enable("strikethrough").disable("text_join")


def _is_spoken_of(tag: str, closed: Container[str]) -> bool:
    """As in "Dear <name>", which a reader sees."""
    return tag not in closed and tag not in ("img", "wbr", "p")


def without_markup(text: Mapped) -> Mapped:
    if not _INLINE_MARKUP.search(text.text):
        return text
    text = (
        text.sub(_RAISED, lambda digits: raised(digits[0])).sub(_TIMES, "×").sub(_CITED_ADDRESS, "")
    )
    parts: list[Mapped | str] = []
    cursor = unsaid = 0
    closings = {tag[1].lower(): tag.start() for tag in _CLOSING_TAG.finditer(text.text)}
    for token in _parser().parseInline(text.text)[0].children or ():
        written = token.markup if token.type == "text_special" else token.content
        start = text.text.find(written, cursor)
        if start < 0:
            found = Mapped.standing_for(token.content, text.span(cursor))
        else:
            cursor = start + len(written)
            found = text[start:cursor].replaced([(0, len(written), token.content)])
        tag = _TAG.match(token.content) if token.type == "html_inline" else None
        name = tag[1].lower() if tag else token.tag
        is_closing = token.nesting < 0 or token.content.startswith("</")
        # A tag that is never closed is one that the text speaks of.
        if name in UNSAID_TAGS and tag and not is_closing and closings.get(name, -1) < cursor:
            parts.append(found)
        elif name in UNSAID_TAGS:
            unsaid = max(unsaid + (-1 if is_closing else 1), 0)
        elif name == "br":
            parts.append("\n")
        elif token.type == "link_close" and text.text.startswith("](", cursor):
            cursor = max(text.text.find(")", cursor), cursor)
        elif token.type != "html_inline" or (tag and _is_spoken_of(name, closings)):
            parts.append("" if unsaid else found)
    return join(*parts)

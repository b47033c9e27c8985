"""Draw results as HTML that needs no other file and no network."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from rte_common.io.files import atomic_text
from rte_mln.errors import Source
from rte_mln.reports import layout, review, segments, wording


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("rte_mln.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(layout=layout, reviews=review, segments=segments, wording=wording)
    return templates


def render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(**values)


def render_review(record: Mapping[str, Any]) -> str:
    return render("review_body.html", review=review.Review(record))


class Picture:
    """A result that shows itself as a page, or in a notebook."""

    _template: str

    def _render(self, template: str) -> str:
        return render(template, result=self, body=self._template)

    def _repr_html_(self) -> str:
        return self._render(self._template)

    def to_html(self) -> str:
        """One page that needs no other file and no network."""
        return self._render("page.html")

    def save_html(self, path: Source) -> None:
        """Write that page to `path`."""
        with atomic_text(path) as file:
            file.write(self.to_html())

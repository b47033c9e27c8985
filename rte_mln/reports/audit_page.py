"""An audit as one page. Each review is packed, and the browser unpacks the one that is opened."""

import base64
import json
import zlib
from collections.abc import Mapping
from tempfile import TemporaryFile
from typing import Any, Self

from rte_common.io.files import atomic_text
from rte_mln.errors import Source
from rte_mln.reports.pages import render, render_review

_ROWS = "<!-- rows -->"
_PREVIEW = 140


class AuditPage:
    """Rows wait in a nameless file, which no kill leaves behind."""

    def __enter__(self) -> Self:
        self._rows = TemporaryFile("w+", encoding="utf-8")
        return self

    def __exit__(self, *_: object) -> None:
        self._rows.close()

    def add(self, result: Mapping[str, Any], is_worse: bool) -> None:
        claims = result.get("claims", ())
        weakest = min(claims, key=lambda claim: claim["probability"], default=None)
        words = result.get("error") or (weakest["text"] if weakest else result["answer"])
        review = render_review(result) if "claims" in result else ""
        row = {
            key: result[key] for key in ("line", "id", "by", "outcome", "miscited") if key in result
        }
        row |= {
            "probability": weakest and weakest["probability"],
            "worse": is_worse,
            "preview": words[:_PREVIEW] + "…" * (len(words) > _PREVIEW),
            "review": base64.b64encode(zlib.compress(review.encode(errors="replace"))).decode(),
        }
        # No "<" may stand in a script's text.
        print(json.dumps(row).replace("<", "\\u003c"), file=self._rows)

    def save(self, path: Source, name: str, summary: Mapping[str, Any]) -> None:
        page = render("page.html", body="audit.html", name=name, summary=summary)
        before, _, after = page.partition(_ROWS)
        self._rows.seek(0)
        with atomic_text(path) as file:
            file.write(before)
            file.writelines(self._rows)
            file.write(after)

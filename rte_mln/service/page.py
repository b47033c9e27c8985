"""The page at `/`, which needs no other file."""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import Any

from rte_mln.reports.pages import render


def page(model: str, predicates: Sequence[Mapping[str, Any]]) -> tuple[str, str]:
    """Its HTML, and a policy that lets it run its own scripts and reach only its own server."""
    html = render("workbench.html", model=model, predicates=predicates)
    scripts = re.findall(r"<script[^>]*>(.*?)</script>", html, re.DOTALL)
    digests = (base64.b64encode(hashlib.sha256(one.encode()).digest()).decode() for one in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in digests)
    policy = (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; "
        "img-src data:; connect-src 'self'; form-action 'none'; frame-ancestors 'none'"
    )
    return html, policy

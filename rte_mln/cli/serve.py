"""The command that keeps a model loaded behind HTTP."""

from importlib.util import find_spec
from typing import Annotated

import typer
from typer import Option

from rte_mln.cli import options
from rte_mln.cli.check import BestModel
from rte_mln.cli.groups import with_groups
from rte_mln.errors import ResourceError

app = typer.Typer()


@app.command()
@with_groups
def serve(
    chosen: BestModel,
    threshold: options.CheckThreshold = None,
    host: Annotated[str, Option(help="Any but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    token: Annotated[
        str | None, Option(envvar="RTE_MLN_TOKEN", help="Callers must then send it.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(help="Another name that the server goes by. Repeatable.")
    ] = None,
    max_body: Annotated[int, Option(min=1, help="In bytes.")] = 10_000_000,
    max_queue: Annotated[int, Option(min=1, help="Requests waiting or at work.")] = 32,
    max_groundings: Annotated[int, Option(min=1, help="For one request's rules.")] = 1_000_000,
    time_limit: Annotated[
        float, Option(min=0.1, max=86_400, help="Seconds of work on one request.")
    ] = 120,
) -> None:
    """Keep the model loaded, and check answers over HTTP and on a page."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise ResourceError('serve needs the extra "serve". Run: pip install ".[serve]"')
    from rte_mln.service import server
    from rte_mln.service.limits import Limits

    limits = Limits(max_body, max_queue, max_groundings, time_limit)
    server.serve(chosen.load(), threshold, host, port, limits, token, allow_host or ())

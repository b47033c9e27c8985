"""The `rte-mln` command. Each command imports what it needs when it runs, so `--help` is quick."""

import io
import logging
import os
import signal
import sys
from typing import Annotated

import typer

from rte_mln import __version__
from rte_mln.cli import audit, check, entailment, graph_building, graph_reading, mln, serve, tools
from rte_mln.cli.flags import FlagFormatter, with_flags
from rte_mln.errors import InputError

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
app.add_typer(check.app)
app.add_typer(audit.app)
app.add_typer(serve.app)
app.add_typer(entailment.app)
app.add_typer(tools.app)
graph = typer.Typer(no_args_is_help=True, help="Learn and use entailment graphs.")
graph.add_typer(graph_building.app)
graph.add_typer(graph_reading.app)
app.add_typer(graph, name="graph")
app.add_typer(mln.app, name="mln")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"rte-mln {__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Decide whether a text entails a hypothesis, and show why."""


def run_app(commands: typer.Typer) -> None:
    """Run with progress on standard error, and a message in place of a traceback."""
    # Our matrices are small, and threads cost them more than they give.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    handler = logging.StreamHandler()
    handler.setFormatter(FlagFormatter())
    for package in ("rte_mln", "entgraph", "rte_common"):
        logging.getLogger(package).setLevel(logging.INFO)
        logging.getLogger(package).handlers = [handler]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # An exit, unlike the default death, removes half-written outputs.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        commands()
    except (InputError, OSError) as error:
        print(with_flags(f"error: {error}"), file=sys.stderr)
        sys.exit(1)


def main() -> None:
    run_app(app)

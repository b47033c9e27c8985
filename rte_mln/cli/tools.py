"""The commands that show a sentence's roles, and manage resources."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from rte_mln.cli import options
from rte_mln.cli.terminal import print_table, report

if TYPE_CHECKING:
    from rte_mln.text.passage import Passage

app = typer.Typer()
resources_app = typer.Typer()
app.add_typer(resources_app, name="resources")


@app.command()
def roles(
    sentence: Annotated[str | None, Argument()] = None,
    file: Annotated[Path | None, Option(help="JSON Lines with text or words.")] = None,
    encoding: options.Encoding = "utf-8",
    as_json: options.Json = False,
) -> None:
    """Show the predicates of a sentence, and their semantic roles."""
    from rte_mln.pipeline.labelling import label_file, label_text

    if (sentence is None) == (file is None):
        raise typer.BadParameter("give either a sentence or --file.")
    labelled = label_file(file, encoding) if file else [(1, label_text(sentence))]
    for identifier, passage in labelled:
        if as_json:
            print(json.dumps({"id": identifier, **passage.to_propbank()}))
        else:
            _show_frames(passage)


def _show_frames(passage: "Passage") -> None:
    rows = []
    for frame in passage.frames:
        rows.append((frame.roleset, "V", passage.tokens[frame.predicate].word))
        rows += [("", role, passage.quote(start, end)) for role, start, end in frame.arguments]
    print_table(["frame", "role", "words"], rows or [("none", "", "")], passage.text)


@resources_app.callback(invoke_without_command=True)
def resources(context: typer.Context, as_json: options.Json = False) -> None:
    """List the parser, lexicons and data sets, with their places, sizes and licences."""
    from rte_mln.resources.inventory import inventory

    if context.invoked_subcommand is None:
        report(inventory(), as_json, _show_resources)


@resources_app.command()
def fetch(
    names: Annotated[list[str] | None, Argument(help="Default: what `check` needs.")] = None,
    everything: Annotated[bool, Option("--all", help="Fetch every resource.")] = False,
    as_json: options.Json = False,
) -> None:
    """Download resources now, rather than on first use."""
    from rte_mln.features.encoders.backends import prepare_encoder
    from rte_mln.features.encoders.checkpoints import DEFAULT_ENCODER, LARGE_ENCODER
    from rte_mln.features.lexicons.lexicon import LEXICONS, load_lexicon
    from rte_mln.resources.catalogue import PARSER, RESOURCES
    from rte_mln.resources.inventory import inventory
    from rte_mln.resources.requiring import require

    encoders = {"encoder": DEFAULT_ENCODER, "encoder-large": LARGE_ENCODER}
    usual = [PARSER, *LEXICONS, "rte", "encoder"]
    wanted = [*RESOURCES, *encoders] if everything else names or usual
    for name in wanted:
        if name in encoders:
            prepare_encoder(encoders[name])
        else:
            require(name)
    if set(LEXICONS) <= set(wanted):
        load_lexicon()
    report(inventory(), as_json, _show_resources)


def _show_resources(result: dict[str, Any]) -> None:
    rows = (
        (
            row["name"],
            f"{row['bytes'] / 1e6:.1f} MB" if row["installed"] else "missing",
            row["licence"],
            row["path"] or "",
        )
        for row in result["resources"]
    )
    print_table(["resource", "size", "licence", "path"], rows)
    print(f"\ncache: {result['cache']} ({result['cache_bytes'] / 1e6:.0f} MB in all)")

"""Groups of options that several commands take, each as one argument."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, is_dataclass
from functools import wraps
from typing import Any

import typer

import rte_mln
from rte_common.io.rows import OnError, stop
from rte_common.io.tables import NoHeaderError
from rte_mln.cli import options
from rte_mln.errors import BadInputError, Source


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each dataclass argument as options of the command."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: one.annotation for name, one in own.items() if is_dataclass(one.annotation)
    }
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat = {name: one for name, one in own.items() if name not in groups}
    for members in fields.values():
        flat |= members

    @wraps(command)
    def run(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field: values[field] for field in fields[name]})
        command(**{name: values[name] for name in own})

    keywords = [one.replace(kind=one.KEYWORD_ONLY) for one in flat.values()]
    run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    run.__annotations__ = {one.name: one.annotation for one in keywords}
    return run


def _with_remedy(pairs: Iterator["rte_mln.Pair"], remedy: str) -> Iterator["rte_mln.Pair"]:
    try:
        yield from pairs
    except NoHeaderError as error:
        raise BadInputError(f"{error.problem} {remedy}", error.source) from error


@dataclass
class Reader:
    format: options.Format = None
    encoding: options.Encoding = "utf-8"
    text_column: options.Column = None
    hypothesis_column: options.Column = None
    label_column: options.Column = None
    id_column: options.Column = None
    labels: options.Labels = None

    def read(
        self, data: Source, with_labels: bool = True, on_error: OnError = stop
    ) -> Iterator["rte_mln.Pair"]:
        from rte_mln.readers import stream_pairs
        from rte_mln.readers.layouts import Layout

        named = {
            part: vars(self)[f"{part}_column"] for part in ("text", "hypothesis", "label", "id")
        }
        columns = {part: name for part, name in named.items() if name}
        meanings = [item.partition("=") for item in options.comma_list(self.labels or "")]
        if not all(sign for _, sign, _ in meanings):
            raise typer.BadParameter("--labels looks like 0=entailment,1=not_entailment.")
        layout = Layout(
            columns if with_labels else columns | {"label": None},
            {spelling: meaning for spelling, _, meaning in meanings},
        )
        pairs = stream_pairs(data, self.format, self.encoding, layout, on_error)
        return _with_remedy(
            pairs,
            "Or name yours with --text-column, --hypothesis-column and --label-column. "
            "A list of claims needs predict --document.",
        )

    def claims(self, data: Source, document: Source) -> Iterator["rte_mln.Pair"]:
        from rte_mln.documents.files import read_document
        from rte_mln.readers.claim_lists import read_claims

        text = read_document(document, self.encoding)
        claims = read_claims(data, text, self.encoding, self.format, self.hypothesis_column)
        return _with_remedy(claims, "Or name yours with --hypothesis-column.")


@dataclass
class Additions:
    """What a user brings to a model, whether to train it or to run it."""

    facts: options.Facts = None
    predicates: options.Predicates = None
    graph: options.GraphPath = None
    encoder: options.Encoder = None
    encoding: options.Encoding = "utf-8"
    engine: options.Engine = "native"

    @property
    def files(self) -> list[Source | None]:
        return [*(self.facts or ()), *(self.predicates or ()), self.graph]

    def keywords(self) -> dict[str, Any]:
        """Define the user's predicates, and return the rest as arguments of `load` or `train`."""
        from rte_mln.features.evidence.user import load_predicates

        for path in self.predicates or ():
            load_predicates(path)
        return {
            name: vars(self)[name] for name in ("facts", "graph", "encoder", "encoding", "engine")
        }


@dataclass
class TrainedModel(Additions):
    model: options.ModelName = "full"
    rules: options.Rules = None

    @property
    def files(self) -> list[Source | None]:
        return [*super().files, self.model, *(self.rules or ())]

    def load(self) -> "rte_mln.Model":
        return rte_mln.load(self.model, rules=self.rules, **self.keywords())

"""Find predicates, and label their arguments with a small network over sparse features."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mln_models import FOLDER
from rte_common.io.files import atomic_path
from rte_common.io.once import once
from rte_mln.text.parser import Parse
from rte_mln.text.passage import Argument, Frame, Token
from rte_mln.text.roles.appositions import apposition_frames
from rte_mln.text.roles.candidates import Candidate, candidates
from rte_mln.text.roles.network import Examples, Network
from rte_mln.text.roles.templates import (
    content_head,
    predicate_features,
    relation_features,
    span_features,
)
from rte_mln.text.words import Words

SHIPPED_LABELLER = FOLDER / "roles.npz"
NO_ROLE = "-"
# Below a half, because the alternatives that overlap a span share its probability.
_MIN_PROBABILITY = 0.4
_EVENT_CATEGORIES = ("noun.act", "noun.event", "noun.process")


class Site(NamedTuple):
    """A predicate, with the spans that might be its arguments."""

    token: Token
    roleset: str
    candidates: list[Candidate]

    @property
    def lemma(self) -> str:
        return self.roleset.rpartition(".")[0]


def _is_main_verb(token: Token) -> bool:
    return token.tag.startswith("VB") and token.dep not in ("aux", "auxpass")


@dataclass(frozen=True)
class Rolesets:
    """The commonest roleset of each verb, and of each noun that is usually a predicate."""

    verbs: dict[str, str]
    nouns: dict[str, str]

    def sites(self, tokens: list[Token], lexicon: Words) -> Iterator[Site]:
        for token in tokens:
            if roleset := self._roleset(token, lexicon):
                yield Site(token, roleset, candidates(token, tokens))

    def _roleset(self, token: Token, lexicon: Words) -> str | None:
        # The parser often takes a copula for an auxiliary, so the classifier has the last word.
        if _is_main_verb(token) or (token.tag.startswith("VB") and token.lemma in ("be", "get")):
            lemma = "be" if token.lemma in ("'s", "’s", "’re", "’m") else token.lemma
            return self.verbs.get(lemma, f"{lemma}.01")
        if token.tag == "JJ" and token.word.endswith("ed") and token.dep != "amod":
            stems = (token.lemma[:-cut] for cut in (1, 2, 3))
            return next((self.verbs[stem] for stem in stems if stem in self.verbs), None)
        if token.tag not in ("NN", "NNS") or token.dep == "compound":
            return None
        if token.lemma in self.nouns:
            return self.nouns[token.lemma]
        verbs = lexicon.derived_verbs(token.lemma)
        if verbs and lexicon.category(token.lemma, "n") in _EVENT_CATEGORIES:
            return self.verbs.get(verbs[0], f"{verbs[0]}.01")
        return None


def feature_rows(
    tokens: list[Token], sites: Sequence[Site], lexicon: Words, number: Callable[[str], int]
) -> Iterator[list[int]]:
    """The numbered features of each candidate of each site."""
    of_span: dict[Candidate, list[int]] = {}
    for site in sites:
        lemma = site.lemma
        of_predicate = list(map(number, predicate_features(site.token, lemma, lexicon)))
        for candidate in site.candidates:
            if candidate not in of_span:
                of_span[candidate] = list(map(number, span_features(candidate, tokens, lexicon)))
            of_relation = map(number, relation_features(site.token, lemma, candidate))
            yield [*of_predicate, *of_span[candidate], *of_relation]


def encoded_positions(sites: Sequence[Site], length: int) -> list[tuple[int, ...]]:
    """The tokens whose encodings describe each candidate of each site."""
    return [
        (
            site.token.index,
            head.index,
            content_head(head).index,
            max(start - 1, 0),
            start,
            end - 1,
            min(end, length - 1),
        )
        for site in sites
        for head, start, end, _ in site.candidates
    ]


def feature_matrix(rows: Sequence[Sequence[int]], width: int) -> sparse.csr_array:
    ends = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.fromiter(chain.from_iterable(rows), np.int32, ends[-1])
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, ends), (len(rows), width))


class _Numbering(dict[str, int]):
    def __missing__(self, feature: str) -> int:
        return 0


@dataclass
class Labeller:
    rolesets: Rolesets
    roles: list[str]
    # Feature 0 stands for every unknown one, and its weights are zero.
    features: list[str]
    network: Network

    def __post_init__(self) -> None:
        self._numbering = _Numbering((name, n) for n, name in enumerate(self.features))

    def label(self, parse: Parse, lexicon: Words) -> list[Frame]:
        tokens = parse.tokens
        sites = list(self.rolesets.sites(tokens, lexicon))
        probabilities = np.empty((0, len(self.roles)), np.float32)
        if rows := list(feature_rows(tokens, sites, lexicon, self._numbering.__getitem__)):
            features = feature_matrix(rows, len(self.features))
            positions = np.array(encoded_positions(sites, len(tokens)))
            probabilities = self.network.probabilities(
                Examples(features, parse.encodings, positions)
            )
        frames = list(apposition_frames(tokens, lexicon))
        first = 0
        for site in sites:
            arguments = self._decode(site, probabilities[first : first + len(site.candidates)])
            first += len(site.candidates)
            if arguments or _is_main_verb(site.token):
                frames.append(Frame(site.token.index, site.lemma, site.roleset, arguments))
        return sorted(frames)

    def _decode(self, site: Site, probabilities: NDArray[np.float32]) -> tuple[Argument, ...]:
        """Take the likeliest first. Spans never overlap, and a numbered role is filled once."""
        likely = zip(*np.nonzero(probabilities >= _MIN_PROBABILITY), strict=True)
        chosen: list[Argument] = []
        for row, column in sorted(likely, key=lambda cell: -probabilities[cell]):
            role, span = self.roles[column], site.candidates[row]
            clashes = (
                (other.start < span.end and span.start < other.end)
                or (other.role == role and role[-1].isdigit())
                for other in chosen
            )
            if role != NO_ROLE and not any(clashes):
                chosen.append(Argument(role, span.start, span.end))
        return tuple(sorted(chosen, key=lambda argument: argument.start))

    def save(self, path: Path) -> None:
        names = {"rolesets": vars(self.rolesets), "roles": self.roles, "features": self.features}
        # A byte a weight costs no accuracy, and keeps the package small.
        arrays: dict[str, Any] = dict(vars(self.network))
        arrays["step"] = np.abs(arrays["feature_weights"]).max() / 127
        arrays["feature_weights"] = np.round(arrays["feature_weights"] / arrays["step"]).astype(
            "i1"
        )
        arrays["names"] = np.frombuffer(json.dumps(names).encode(), np.uint8)
        with atomic_path(path) as scratch, scratch.open("wb") as file:
            np.savez_compressed(file, **arrays)


@once
def load_labeller(path: Path = SHIPPED_LABELLER) -> Labeller:
    with np.load(path) as file:
        arrays = dict(file)
    names = json.loads(arrays.pop("names").tobytes())
    arrays["feature_weights"] = arrays["feature_weights"] * arrays.pop("step")
    rolesets = Rolesets(**names["rolesets"])
    return Labeller(rolesets, names["roles"], names["features"], Network(**arrays))

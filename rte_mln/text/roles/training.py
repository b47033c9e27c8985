"""Train the role labeller on PropBank's layout, and score it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from rte_common.io.files import read_lines
from rte_common.io.tables import json_records
from rte_mln.errors import Source
from rte_mln.text.parser import Parse, parse_sentences
from rte_mln.text.roles.labeller import (
    NO_ROLE,
    Labeller,
    Rolesets,
    encoded_positions,
    feature_matrix,
    feature_rows,
)
from rte_mln.text.roles.network import Examples, fit
from rte_mln.text.words import Words

_MIN_FEATURE_COUNT = 3
_MIN_ROLE_COUNT = 20
_MIN_PREDICATE_SHARE = 0.4


class Sentence(NamedTuple):
    gold: Mapping[str, Any]
    parse: Parse


def read_propbank(path: Source) -> list[Sentence]:
    gold = [record.fields for record in json_records(read_lines(path), path)]
    return list(map(Sentence, gold, parse_sentences(sentence["words"] for sentence in gold)))


def train_labeller(sentences: Sequence[Sentence], lexicon: Words) -> Labeller:
    rolesets = _commonest_rolesets(sentences)
    names, examples, roles = _examples(sentences, rolesets, lexicon)
    # A feature must have been seen on real arguments, or very often, to be worth its weights.
    on_arguments = examples.features[roles != NO_ROLE].sum(axis=0)
    kept = np.flatnonzero(
        (on_arguments >= _MIN_FEATURE_COUNT) | (examples.features.sum(axis=0) >= 30)
    )
    role_names, classes = np.unique(roles, return_inverse=True)
    network = fit(examples._replace(features=examples.features[:, kept]), classes)
    network.feature_weights = np.pad(network.feature_weights, ((1, 0), (0, 0)))
    return Labeller(rolesets, role_names.tolist(), ["", *(names[n] for n in kept)], network)


def _commonest_rolesets(sentences: Sequence[Sentence]) -> Rolesets:
    seen: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    uses = Counter((token.tag[:2], token.lemma) for _, parse in sentences for token in parse.tokens)
    for gold, (tokens, _) in sentences:
        for frame in gold["frames"]:
            token = tokens[frame["predicate"]]
            # Phrasal rolesets, as in "give_up", do not hold for the verb alone.
            if token.dep not in ("aux", "auxpass") and "_" not in frame["roleset"]:
                seen[token.tag[:2], token.lemma][frame["roleset"]] += 1
    commonest = {key: rolesets.most_common(1)[0][0] for key, rolesets in seen.items()}
    return Rolesets(
        verbs={
            lemma: roleset
            for (tag, lemma), roleset in commonest.items()
            if tag == "VB" and roleset.startswith(f"{lemma}.")
        },
        nouns={
            lemma: roleset
            for (tag, lemma), roleset in commonest.items()
            if tag == "NN" and seen[tag, lemma].total() >= _MIN_PREDICATE_SHARE * uses[tag, lemma]
        },
    )


def _examples(
    sentences: Sequence[Sentence], rolesets: Rolesets, lexicon: Words
) -> tuple[list[str], Examples, np.ndarray]:
    numbering: dict[str, int] = defaultdict(count().__next__)
    rows, roles, positions = [], [], []
    offset = 0
    for gold, (tokens, _) in sentences:
        answers = {
            frame["predicate"]: {(a["start"], a["end"]): a["role"] for a in frame["arguments"]}
            for frame in gold["frames"]
        }
        sites = [
            site
            for site in rolesets.sites(tokens, lexicon)
            if site.token.index in answers or site.token.tag.startswith("VB")
        ]
        rows += list(feature_rows(tokens, sites, lexicon, numbering.__getitem__))
        positions += [[offset + n for n in row] for row in encoded_positions(sites, len(tokens))]
        offset += len(tokens)
        roles += [
            answers.get(site.token.index, {}).get((span.start, span.end), NO_ROLE)
            for site in sites
            for span in site.candidates
        ]
    counts = Counter(roles)
    common = [role if counts[role] >= _MIN_ROLE_COUNT else NO_ROLE for role in roles]
    encodings = np.concatenate([parse.encodings for _, parse in sentences])
    examples = Examples(feature_matrix(rows, len(numbering)), encodings, np.array(positions))
    return list(numbering), examples, np.array(common)


def score_labeller(
    labeller: Labeller, sentences: Sequence[Sentence], lexicon: Words
) -> dict[str, float]:
    """Exact-span scores on the tokens that the gold tags as verbs. A missed predicate counts."""
    correct = proposed = expected = 0
    for gold, parse in sentences:
        verbs = {index for index, tag in enumerate(gold["tags"]) if tag.startswith("VB")}
        truth = {
            (frame["predicate"], argument["role"], argument["start"], argument["end"])
            for frame in gold["frames"]
            if frame["predicate"] in verbs
            for argument in frame["arguments"]
        }
        found = {
            (frame.predicate, *argument)
            for frame in labeller.label(parse, lexicon)
            if frame.predicate in verbs
            for argument in frame.arguments
        }
        correct += len(truth & found)
        proposed += len(found)
        expected += len(truth)
    return {
        "precision": correct / proposed,
        "recall": correct / expected,
        "f1": 2 * correct / (proposed + expected),
    }

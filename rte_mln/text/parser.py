"""Run spaCy, and keep only what the later stages read."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rte_common.io.once import once
from rte_mln.resources.catalogue import PARSER
from rte_mln.resources.requiring import require
from rte_mln.text.passage import Token, link_tokens

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_BATCH = 64
_REMEMBERED_LEMMAS = 20_000
_IN_USE = threading.Lock()


class Parse(NamedTuple):
    tokens: list[Token]
    # The parser's own encoding of each token in its context. It shows what the tree does not:
    # where the parser was unsure.
    encodings: NDArray[np.float32]


@once
def load_pipeline() -> "Language":
    import spacy
    from thinc.api import use_ops

    folder = require(PARSER)
    # NumPy's matrix product is tuned for more processors than the one that spaCy bundles.
    with use_ops("numpy", use_blis=False):
        return spacy.load(folder)


def word_vector(word: str) -> tuple[NDArray[np.float32], int]:
    """A word's vector, and its row in the table, where commoner words come earlier."""
    vectors = load_pipeline().vocab.vectors
    if (row := vectors.find(key=word)) < 0:
        return np.zeros(vectors.shape[1], np.float32), vectors.shape[0]
    return np.asarray(vectors.data[row]), row


@contextmanager
def _borrowed_pipeline() -> Iterator["Language"]:
    """One thread at a time. The new words that it meets are forgotten, or memory would grow."""
    pipeline = load_pipeline()
    with _IN_USE, pipeline.memory_zone():
        yield pipeline
        lemmas = vars(pipeline.get_pipe("lemmatizer"))["cache"]
        if len(lemmas) > _REMEMBERED_LEMMAS:
            lemmas.clear()


def parse_texts(texts: Iterable[str]) -> list[Parse]:
    with _borrowed_pipeline() as pipeline:
        return list(_parse(_without_whitespace(pipeline.make_doc(text)) for text in texts))


def parse_sentences(sentences: Iterable[Sequence[str]]) -> list[Parse]:
    """Parse single sentences that are already split into words."""
    from spacy.tokens import Doc

    def prepare(words: Sequence[str]) -> tuple[Doc, list[int]]:
        first_only: list[bool | int | None] = [n == 0 for n in range(len(words))]
        doc = Doc(load_pipeline().vocab, list(words), sent_starts=first_only)
        return doc, [token.idx for token in doc]

    with _borrowed_pipeline():
        return list(_parse(map(prepare, sentences)))


def _without_whitespace(doc: "Doc") -> tuple["Doc", list[int]]:
    """Line breaks would be tokens and mislead the parser. A blank line ends a sentence."""
    kept = [token for token in doc if not token.is_space]
    offsets = [token.idx for token in kept]
    if len(kept) < len(doc):
        gaps = [doc[left.i + 1 : right.i].text for left, right in pairwise(kept)]
        starts = [True, *(gap.count("\n") > 1 or None for gap in gaps)]
        words = [token.text for token in kept]
        doc = type(doc)(doc.vocab, words, sent_starts=list(starts[: len(words)]))
        for token, original in zip(doc, kept, strict=True):
            token.norm_ = original.norm_
    return doc, offsets


def _parse(prepared: Iterable[tuple["Doc", list[int]]]) -> Iterator[Parse]:
    for doc, offsets in load_pipeline().pipe(prepared, as_tuples=True, batch_size=_BATCH):
        tokens = link_tokens(
            (t.text, t.lemma_.lower(), t.tag_, t.pos_, t.dep_, t.head.i, t.ent_type_, offset)
            for t, offset in zip(doc, offsets, strict=True)
        )
        yield Parse(tokens, np.asarray(doc.tensor))

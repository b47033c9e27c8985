"""Rebuild what ships in `mln_models`: `python -m rte_mln.rebuild --help`."""

import json
import lzma
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from entgraph.extraction.casing import learn_common_words
from entgraph.extraction.corpus import corpus_files, read_articles
from mln_models import FOLDER, NAMES
from rte_common.io.files import atomic_path
from rte_mln.answers.filler import SHIPPED_FILLER
from rte_mln.features.encoders.detector import SHIPPED_DETECTOR
from rte_mln.features.encoders.judged import SHIPPED_JUDGE
from rte_mln.features.lexicons.lexicon import load_lexicon
from rte_mln.features.lexicons.predicate_scorer import SHIPPED_WEIGHTS
from rte_mln.features.semantics.figures.working_choice import SHIPPED_WORKINGS
from rte_mln.pipeline.marks import SHIPPED_MARKS
from rte_mln.rebuild import filler_training
from rte_mln.rebuild.detector_training import train_heads
from rte_mln.rebuild.lexical_training import train_combined, train_judged
from rte_mln.rebuild.mark_training import fit_marks, marked_claims
from rte_mln.rebuild.recipes import Inputs, detector_claims, train_shipped, working_claims
from rte_mln.rebuild.states import store_all
from rte_mln.rebuild.working_training import fit_workings, lessons_in
from rte_mln.resources import conda_archive
from rte_mln.resources.catalogue import RESOURCES
from rte_mln.text.cleaning import COMMON_WORDS
from rte_mln.text.roles.labeller import SHIPPED_LABELLER, load_labeller
from rte_mln.text.roles.training import read_propbank, score_labeller, train_labeller

app = typer.Typer(no_args_is_help=True, add_completion=False)
_WRITTEN = Path("datasets")
Data = Annotated[
    Path | None, typer.Option(envvar="RTE_MLN_DATA", help="The folder of the other dev sets.")
]


@app.command()
def roles(train_file: Path, dev_file: Path) -> None:
    """Train the role labeller on PropBank EWT, and print its scores on the dev file."""
    train_labeller(read_propbank(train_file), load_lexicon()).save(SHIPPED_LABELLER)
    print(score_labeller(load_labeller(), read_propbank(dev_file), load_lexicon()))


@app.command()
def models(
    rte2_dev: Path, data: Path, only: str = ",".join(NAMES), written: Path = _WRITTEN
) -> None:
    """Train the shipped models. The hybrids need `detector` to have run."""
    for name in only.split(","):
        model = train_shipped(name, Inputs(rte2_dev, data, written))
        model.save(FOLDER / f"{name}.model")
        print(model.summary())


@app.command()
def detector(rte2_dev: Path, data: Path, written: Path = _WRITTEN, jobs: int = 1) -> None:
    """Train the detector. The encoder's states are kept, so a stopped run resumes."""
    claims = detector_claims(Inputs(rte2_dev, data, written))
    claims = [one for one in claims if one.is_faulty is not None]
    store_all([claim.sides for claim in claims], jobs)
    _save(SHIPPED_DETECTOR, train_heads(claims))


@app.command()
def workings(rte2_dev: Path, data: Path, written: Path = _WRITTEN) -> None:
    """Learn which working a claim asks for. Train the models after this."""
    lessons = list(lessons_in(*working_claims(Inputs(rte2_dev, data, written))))
    with atomic_path(SHIPPED_WORKINGS) as scratch:
        scratch.write_bytes(lzma.compress(json.dumps(fit_workings(lessons)).encode()))


@app.command()
def marks(data: Path) -> None:
    """Learn which words of a wrong claim to mark, from the dev sets that mark them."""
    weights = fit_marks(marked_claims(data))
    SHIPPED_MARKS.write_text(json.dumps(weights, indent=1) + "\n")


def _save(path: Path, arrays: Mapping[str, Any]) -> None:
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **arrays)


@app.command()
def combined(
    data: Data = None,
    keep_student: Annotated[bool, typer.Option(help="Learn from the dev sets alone.")] = False,
) -> None:
    """Train the scorer of predicates on the shipped graph's verdicts, and on the dev sets."""
    _save(SHIPPED_WEIGHTS, train_combined(data, keep_student=keep_student))


@app.command()
def judged() -> None:
    """Learn to weigh the encoder's reading of two predicates, on the dev sets."""
    _save(SHIPPED_JUDGE, train_judged()._asdict())


@app.command()
def filler(data: Path, written: Path = Path("datasets/filler.tsv")) -> None:
    """Learn to tell claims from filler, from the dev twins and the written sentences."""
    twins = filler_training.twin_sentences(data / "twins" / "dev.jsonl.xz")
    sentences = filler_training.with_both_endings(
        [*filler_training.written_sentences(written), *twins]
    )
    matrix = filler_training.feature_matrix([one.text for one in sentences])
    _save(SHIPPED_FILLER, filler_training.fit_filler(matrix, [one.kind for one in sentences]))


@app.command()
def casing(corpus: list[Path]) -> None:
    """List the words that the news mostly writes in lower case, for reading headlines."""
    articles = read_articles(corpus_files(corpus), on_error=print)
    words = learn_common_words(line for article in articles for line in article.text.splitlines())
    COMMON_WORDS.write_bytes(lzma.compress("".join(f"{word}\n" for word in words).encode()))


@app.command()
def archive_layout(package: Path) -> None:
    """Find the blocks of conda-forge's pinned nltk_data package that hold our corpora."""
    entries = [resource.entry for resource in RESOURCES.values() if resource.kind == "nltk"]
    layout = conda_archive.survey(package, entries)
    conda_archive.LAYOUT.write_text(json.dumps(layout._asdict(), separators=(",", ":")) + "\n")

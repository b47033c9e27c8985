"""Extract a corpus into a store, a shard at a time, skipping what the store already holds."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from joblib import cpu_count

from entgraph.extraction.corpus import Article, corpus_files, fingerprint, read_articles
from entgraph.extraction.relations import Tools, extract_relations
from entgraph.extraction.store import (
    SYNDICATION_DAYS,
    Receipt,
    read_receipts,
    shard_paths,
    write_shard,
)
from rte_common.errors import BadInputError, InputError, Source
from rte_common.io.batching import batches
from rte_common.io.files import remove_leftovers
from rte_common.io.progress import progress
from rte_common.io.workers import executor

_log = logging.getLogger(__name__)
SHARD_CHARACTERS = 400_000
# A body shorter than this may be boilerplate, so the title is needed to tell stories apart.
_DISTINCTIVE_CHARACTERS = 150
# A Dask worker may have several threads, and they share one pipeline.
_PIPELINE_IN_USE = threading.Lock()


def extract(
    corpus: Iterable[Source],
    store: Source,
    load_tools: Callable[[], Tools],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    encoding: str = "utf-8",
    date_order: str | None = None,
    shard_characters: int = SHARD_CHARACTERS,
) -> dict[str, int]:
    """Add the corpus's new articles to the store, and return counts.

    Each worker calls `load_tools` for every shard, so it must be importable and should cache.
    """
    files = corpus_files(corpus)
    counts = Counter(dict.fromkeys(["articles", "already_stored", "duplicates", "errors"], 0))

    def report(error: InputError) -> None:
        counts["errors"] += 1
        _log.warning("%s", error)

    with _locked(Path(store)), executor(jobs or cpu_count(), scheduler) as (pool, width):
        stored, _ = read_receipts(shard_paths(store))
        articles = _unseen(read_articles(files, report, encoding, date_order), stored, counts)
        running: dict[Future[list[dict[str, Any]]], list[Receipt]] = {}
        with progress(title="Extracting", unit=" articles") as bar:

            def collect(leave: int) -> None:
                while len(running) > leave:
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        write_shard(store, future.result(), running[future])
                        bar.update(len(running.pop(future)))

            for shard in _shards(articles, shard_characters):
                running[pool.submit(_work, shard, load_tools)] = list(map(_receipt, shard))
                collect(leave=width)
            collect(leave=0)
    stored, relations = read_receipts(shard_paths(store))
    if not stored:
        raise BadInputError("no article could be read. Each needs a date, and a title or a text.")
    return {**counts, "stored_articles": len(stored), "relations": relations}


def _work(articles: list[Article], load_tools: Callable[[], Tools]) -> list[dict[str, Any]]:
    with _PIPELINE_IN_USE:
        return extract_relations(articles, load_tools())


def _locked(store: Path) -> Any:
    if store.is_file():
        raise BadInputError("a relation store is a folder, and this is a file.", store)
    store.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(store / ".lock").acquire(timeout=0)
    except Timeout as error:
        raise BadInputError("another extraction is writing here. Wait for it.", store) from error
    remove_leftovers(store)
    return held


def _receipt(article: Article) -> Receipt:
    """Outlets give one agency story their own headlines, so a full body alone identifies it."""
    title = article.title if len(article.text) < _DISTINCTIVE_CHARACTERS else ""
    return fingerprint(f"{title} {article.text}"), article.date.toordinal()


def _unseen(
    articles: Iterable[Article], stored: list[Receipt], counts: Counter[str]
) -> Iterator[Article]:
    waiting = {(mark, day) for mark, day in stored}
    seen = set(waiting)
    for article in articles:
        mark, day = receipt = _receipt(article)
        nearby = range(day - SYNDICATION_DAYS, day + SYNDICATION_DAYS + 1)
        if receipt in waiting:
            waiting.remove(receipt)
            counts["already_stored"] += 1
        elif any((mark, other) in seen for other in nearby):
            counts["duplicates"] += 1
        else:
            seen.add(receipt)
            counts["articles"] += 1
            yield article


def _shards(articles: Iterable[Article], size: int) -> Iterator[list[Article]]:
    return batches(articles, lambda article: len(article.title) + len(article.text), size)

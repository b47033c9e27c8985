"""What an audit costs: `python benchmarks/audit.py`. It needs two idle cores."""

import json
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from measuring import CLI, cpu_seconds, run_process, show

import rte_mln
from rte_mln.evaluation.audit import run
from rte_mln.readers.logs import LogLayout

SAMPLE = Path(__file__).parents[1] / "datasets" / "samples" / "log.jsonl"


def write_log(path: Path, count: int) -> list[dict]:
    """Each row has a source of its own, so that nothing is served from memory."""
    samples = islice(cycle(map(json.loads, SAMPLE.read_text("utf-8").splitlines())), count)
    rows = [
        {"answer": row["answer"], "sources": [f"{row['sources'][0]}\n\nThis is note {number}."]}
        for number, row in enumerate(samples)
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return rows


def main(folder: Path) -> None:
    log, output = folder / "log.jsonl", folder / "output.jsonl"

    def audit(count: int, jobs: int) -> tuple[float, float]:
        write_log(log, count)
        start = time.perf_counter()
        command = [*CLI, "audit", log, "-o", output, "--model", "full", "--jobs", jobs]
        _, gigabytes = run_process(command)
        return time.perf_counter() - start, gigabytes

    (_, small), (alone, large), (shared, _) = audit(1000, 1), audit(10_000, 1), audit(10_000, 2)
    show("peak memory at 10,000 rows against 1,000", large / small, "<= 1.1")
    show("the speed of two jobs against one", alone / shared, ">= 1.7")
    model, rows = rte_mln.load("hybrid"), write_log(log, 24)
    checking = cpu_seconds(lambda: [model.check(**row) for row in rows], 2)
    auditing = cpu_seconds(
        lambda: list(run.audit(model, run.read_log(log, LogLayout(), None, "utf-8", None), output)),
        2,
    )
    show("a row against a call of check", auditing / checking, "<= 1.1")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))

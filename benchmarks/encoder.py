"""Against transformers in float32, on one core: `python benchmarks/encoder.py DATA`."""

import os
import sys
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"

import transformers
from measuring import CLI, cpu_seconds, run_process, show

import rte_mln
from rte_mln.features.encoders.backends import load_encoder
from rte_mln.features.encoders.checkpoints import DEFAULT_ENCODER, name_and_revision
from rte_mln.rebuild.labelled import read_rows

SAMPLES = Path(__file__).parents[1] / "datasets" / "samples"
CLAIM = "The budget was approved."


def commands() -> None:
    check = [*CLI, "check", SAMPLES / "answer.md", "--source", SAMPLES / "report.txt"]
    seconds = {}
    for backend in ("torch", "onnx"):
        for _ in range(2):
            start = time.perf_counter()
            _, gigabytes = run_process(check, RTE_MLN_BACKEND=backend, OMP_NUM_THREADS="2")
            seconds[backend] = time.perf_counter() - start
    show("a second check, against one on PyTorch", seconds["onnx"] / seconds["torch"], "<= 0.5")
    show("its peak gigabytes", gigabytes, "< 1.5")


def twins(tokenizer, model) -> None:
    """Transformers reads each claim against the whole of its sources."""
    rows = read_rows(Path(sys.argv[1], "twins", "test.jsonl.xz"))
    first, *rows = [row for row in rows if row.kind == "faithful"][::12]
    hybrid, ours, theirs = rte_mln.load("hybrid"), 0.0, 0.0
    hybrid.check(first.answer, first.sources)
    for row in rows:
        start = time.process_time()
        claims = hybrid.check(row.answer, row.sources, question=row.question).claims
        middle = time.process_time()
        for claim in claims:
            model(**tokenizer("\n\n".join(row.sources), claim.reading, return_tensors="pt"))
        ours, theirs = ours + middle - start, theirs + time.process_time() - middle
    show(f"the speed of check on {len(rows)} twins", theirs / ours, ">= 2.8")


def main() -> None:
    # A child process starts with its parent's peak of memory, so these come first.
    commands()
    name, revision = name_and_revision(DEFAULT_ENCODER)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=revision)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        name, revision=revision, dtype="float32"
    ).requires_grad_(False)
    ours = load_encoder(DEFAULT_ENCODER)
    words = tokenizer.tokenize((SAMPLES / "report.txt").read_text("utf-8") * 9)
    for tokens in (80, 260):
        text = tokenizer.convert_tokens_to_string(words[: tokens - 8])
        inputs = tokenizer(text, CLAIM, return_tensors="pt")
        theirs = cpu_seconds(lambda inputs=inputs: model(**inputs), repeats=5)
        own = cpu_seconds(lambda text=text: ours.read([(text, CLAIM)]), repeats=5)
        show(f"speed against transformers, {tokens} tokens", theirs / own, ">= 3")
    twins(tokenizer, model)


if __name__ == "__main__":
    main()

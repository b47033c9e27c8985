"""How often a proof fires on the repository's near misses: `python benchmarks/proofs.py`."""

from pathlib import Path

import experiments as ex
from accuracy import show_proofs

from rte_mln.rebuild.labelled import near_miss_rows

if __name__ == "__main__":
    pipeline = ex.pipeline_of("full")
    for name in ("held-out", "traps"):
        rows = list(near_miss_rows(Path("datasets/near_misses") / f"{name}.txt"))
        found = list(ex.results(pipeline, [row.pair for row in rows]))
        show_proofs(name, [row.label == "entailment" for row in rows], found)

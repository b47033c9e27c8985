"""What 8 bits cost against float32: `python benchmarks/precision.py DATA [MOST]`.

It scores `hybrid` on MOST pairs of each test set, or on all.
"""

import os
import sys
from pathlib import Path

import experiments as ex
import numpy as np
from scipy.special import logit
from sklearn.metrics import roc_auc_score


def main() -> None:
    data, most = Path(sys.argv[1]), int((sys.argv[2:] or [0])[0])
    for names in (ex.RTE, ex.CLAIMS):
        pairs = [pair for name in names for pair in ex.labelled(data, name, most=most)]
        gold, scores = ex.gold(pairs), []
        for precision in ("float32", "int8"):
            os.environ["RTE_MLN_PRECISION"] = precision
            found = list(ex.results(ex.pipeline_of("hybrid"), pairs))
            scores.append(chances := ex.chances("hybrid", found)["hybrid"].clip(1e-6, 1 - 1e-6))
            accuracy, area = ex.accuracy(gold, chances), roc_auc_score(gold, chances)
            print(f"{len(pairs)} pairs of {names}, {precision}: {accuracy:.1f}, AUC {area:.3f}")
        print(f"mean change in log-odds: {np.abs(np.diff(logit(scores), axis=0)).mean():.3f}")


if __name__ == "__main__":
    main()

"""`calibrate` on 50 dev rows of each claim set: `python benchmarks/calibration.py DATA MODEL`.

A third argument is how many pairs to draw from each test set.
The shipped models have learned from these rows, so this shows above all that it does no harm.
"""

import sys
from dataclasses import replace
from pathlib import Path

import experiments as ex
import numpy as np
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import rte_mln
from rte_mln.model.adapting import probabilities
from rte_mln.model.teaching import examples_of

ROWS = 50


def main() -> None:
    data, name, table = Path(sys.argv[1]), sys.argv[2], []
    most = int((sys.argv[3:] or [0])[0])
    pipeline = ex.pipeline_of(name, as_check=True)
    shipped = rte_mln.Model(replace(rte_mln.load(name)._contents, classifier=pipeline.classifier))
    for claims in ex.CLAIMS:
        rows = ex.labelled(data, claims, "dev", ROWS)
        adapted, test = rte_mln.calibrate(rows, shipped).model, ex.labelled(data, claims, most=most)
        answers = list(filter(None, examples_of(pipeline, test)))
        gold, scores = [bool(own[-1].all_entailed) for own in answers], []
        for model in (shipped, adapted):
            chances = probabilities(model._classifier, answers)
            balance = balanced_accuracy_score(gold, chances >= model.threshold)
            scores += [roc_auc_score(gold, chances), balance]
        table.append(scores)
        print(claims, "AUC and balanced accuracy, before and after:", np.round(scores, 3))
    print("mean", np.mean(table, axis=0).round(3))


if __name__ == "__main__":
    main()

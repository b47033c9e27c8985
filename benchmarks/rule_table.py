"""What a model's rules do on the dev sets: `python benchmarks/rule_table.py DATA MODEL`.

A rule fires on a claim if it adds to the claim's log-odds, and is right if it leans toward the
gold label. It corrects or harms a claim if the verdict would differ without it. The models learned
from these claims.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import experiments as ex
import numpy as np

from rte_mln.classifiers.markov import MarkovClassifier
from rte_mln.features.evidence.extraction import Findings
from rte_mln.mln.inference.marginals import Distribution
from rte_mln.mln.inference.settings import Settings
from rte_mln.rebuild.recipes import teaching_claims
from rte_mln.rebuild.rule_training import with_evidence


def tallies(model: MarkovClassifier, found: list[Findings], gold: np.ndarray) -> dict[str, Counter]:
    network = model._ground(found)
    choices = model._choices(network, found)
    distribution, weights = Distribution(network, Settings()), network.weight_vector(model.weights)
    texts = np.array([model.program.formulas[position].text for position, _ in network.weight_keys])
    chances = distribution.marginals(weights).probabilities[choices[:, 0]]
    counts = defaultdict(Counter)
    for text in dict.fromkeys(
        one.text for one in model.program.formulas if "=>" in one.text and not one.hard
    ):
        without = distribution.marginals(weights * (texts != text)).probabilities[choices[:, 0]]
        fires = ~np.isclose(chances, without, rtol=1e-9, atol=0)
        is_right, was_right = (chances >= 0.5) == gold, (without >= 0.5) == gold
        counts[text].update(
            fires=fires.sum(),
            right=(fires & ((chances > without) == gold)).sum(),
            corrects=(is_right > was_right).sum(),
            harms=(is_right < was_right).sum(),
        )
    return counts


def main() -> None:
    pipeline = ex.pipeline_of(sys.argv[2])
    examples = with_evidence(pipeline, teaching_claims(pipeline, ex.inputs(Path(sys.argv[1]))))
    gold = np.array([one.label == "entailment" for one in examples])
    print("| Rule | Fires | Right | Corrects | Harms |\n|---|---|---|---|---|")
    for text, own in tallies(pipeline.classifier, [one.findings for one in examples], gold).items():
        rule, right = (
            text.replace(" => Entailment(True, p)", ""),
            own["right"] / (own["fires"] or 1),
        )
        print(f"| `{rule}` | {own['fires']} | {right:.0%} | {own['corrects']} | {own['harms']} |")


if __name__ == "__main__":
    main()

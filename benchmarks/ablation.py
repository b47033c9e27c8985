"""`full` without each of its parts: `python benchmarks/ablation.py DATA [PART...]`.

Each figure is from cross-validation on the dev sets. A part is a section of `full.mln`, such as
`hedges`, or one of `graph`, `WordNet`, `VerbNet` and `Lin`.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import experiments as ex
import numpy as np
from sklearn.metrics import roc_auc_score

from entgraph.graph.pooling import PooledGraph
from mln_models import FOLDER
from rte_mln.classifiers.markov import MarkovClassifier
from rte_mln.classifiers.rules import RuleFiles
from rte_mln.features.lexicons.graph import open_graph
from rte_mln.features.lexicons.knowledge import Knowledge
from rte_mln.features.lexicons.lexicon import Lexicon, load_lexicon
from rte_mln.model.adapting import held_out
from rte_mln.pipeline.stages import Pipeline
from rte_mln.rebuild.detector_training import fold_of
from rte_mln.rebuild.recipes import teaching_claims
from rte_mln.rebuild.rule_training import with_evidence

RULES = (FOLDER / "full.mln").read_text()


class LexiconWithout(Lexicon):
    def __init__(self, section: str) -> None:
        super().__init__(load_lexicon()._index)
        self._missing = section

    def _get(self, section: str, key: str) -> Any:
        return None if section.startswith(self._missing) else super()._get(section, key)


def without_graph(knowledge: Knowledge) -> Knowledge:
    """A graph that has no edge, and knows no predicate of English."""
    graph = PooledGraph(open_graph())
    graph.is_verified = False
    vars(graph.graph.file)["rows_of"] = {"?": []}
    lacking = replace(knowledge)
    vars(lacking)["graph"] = graph
    return lacking


def variants() -> Iterator[tuple[str, Knowledge, str]]:
    whole = Knowledge(load_lexicon())
    yield "nothing", whole, RULES
    for group in re.split(r"(?=// == )", RULES)[1:]:
        yield group.splitlines()[0][6:], whole, RULES.replace(group, "")
    yield "graph", without_graph(whole), RULES
    for name, section in {"WordNet": "word", "VerbNet": "verbnet", "Lin": "lin"}.items():
        yield name, Knowledge(LexiconWithout(section)), RULES


def cross_validated(model: MarkovClassifier, claims: list, examples: list) -> dict[str, tuple]:
    """Each set's gold labels and probabilities, for whole answers."""
    folds, answers = np.array([fold_of(claim.group) for claim in claims]), defaultdict(dict)
    chances = held_out(model.fit, [[one] for one in examples], folds)
    for claim, chance in zip(claims, chances, strict=True):
        _, least = answers[claim.origin].get(claim.answer, (None, 1))
        answers[claim.origin][claim.answer] = claim.label == "entailment", min(least, chance)
    return {name: tuple(np.array(list(own.values())).T) for name, own in answers.items()}


def main() -> None:
    claims = teaching_claims(ex.pipeline_of("full"), ex.inputs(Path(sys.argv[1])))
    print("| Without | RTE | Logic | SherLIiC | Answers, AUC |")
    for name, knowledge, rules in variants():
        if sys.argv[2:] and name not in ("nothing", *sys.argv[2:]):
            continue
        model = MarkovClassifier(RuleFiles(f"{FOLDER.name}/ablated.mln", rules))
        scored = cross_validated(model, claims, with_evidence(Pipeline(model, knowledge), claims))
        groups = (ex.RTE, ex.LOGIC, ["sherliic"])
        cells = [f"{fmean(ex.accuracy(*scored[one]) for one in names):.1f}" for names in groups]
        area = fmean(roc_auc_score(*scored[one]) for one in ex.CLAIMS)
        print(f"| {name} | {' | '.join(cells)} | {area:.3f} |", flush=True)


if __name__ == "__main__":
    main()

"""A model's file: compressed JSON that holds its rules, its weights and what it needs."""

import gzip
import hashlib
import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rte_common.io.files import atomic_path
from rte_mln.classifiers.markov import MarkovClassifier
from rte_mln.classifiers.svm import SvmClassifier
from rte_mln.errors import BadInputError, ResourceError, Source, check_version, reading
from rte_mln.features.evidence.registry import BUILT_IN
from rte_mln.features.evidence.user import DEFINED
from rte_mln.features.lexicons.facts import Fact
from rte_mln.features.lexicons.knowledge import Knowledge
from rte_mln.features.lexicons.lexicon import load_lexicon
from rte_mln.pipeline.stages import Classifier

FORMAT = "rte-mln model"
FORMAT_VERSION = 2
_CLASSIFIERS: dict[str, type[Classifier]] = {"mln": MarkovClassifier, "svm": SvmClassifier}


@dataclass(frozen=True)
class Contents:
    name: str
    classifier: Classifier
    knowledge: Knowledge
    trained_on: int
    # The default of `check`. Version 1 has none.
    threshold: float = 0.5


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_model(path: Source, contents: Contents) -> None:
    knowledge, classifier = contents.knowledge, contents.classifier
    graph = knowledge.graph_path
    fields = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "model": contents.name,
        "pairs": contents.trained_on,
        "threshold": contents.threshold,
        "directional_rules": sorted(knowledge.directional_rules),
        "facts": knowledge.stated_facts,
        "graph": graph and {"path": str(graph.resolve()), "sha256": checksum(graph)},
        "encoder": knowledge.encoder,
        "own_predicates": [name for name in classifier.predicates if name not in BUILT_IN],
        "kind": classifier.kind,
        "classifier": classifier.to_state(),
    }
    packed = gzip.compress(json.dumps(fields, separators=(",", ":")).encode(), mtime=0)
    with atomic_path(path) as scratch:
        scratch.write_bytes(packed)


def read_model(path: Path, graph: Source | None) -> Contents:
    """`graph` takes the place of the one that the model was saved with."""
    with reading(path):
        packed = path.read_bytes()
    try:
        return _contents(json.loads(gzip.decompress(packed)), path, graph)
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError) as error:
        problem = "this is not an rte-mln model, or it is damaged. Make one with `rte-mln train`."
        raise BadInputError(problem, path) from error


def _contents(fields: dict[str, Any], path: Path, graph: Source | None) -> Contents:
    if fields["format"] != FORMAT:
        raise ValueError(fields["format"])
    check_version(fields["format_version"], FORMAT_VERSION, "model", path)
    for name in set(fields["own_predicates"]) - set(DEFINED):
        raise ResourceError(
            f"this model needs your predicate {name}. Define it first, with `@predicate`.", path
        )
    knowledge = Knowledge(
        load_lexicon(),
        frozenset((premise, hypothesis) for premise, hypothesis in fields["directional_rules"]),
        tuple(map(Fact._make, fields["facts"])),
        Path(graph) if graph else fields["graph"] and _recorded_graph(fields["graph"], path),
        fields["encoder"],
    )
    classifier = _CLASSIFIERS[fields["kind"]].from_state(fields["classifier"])
    threshold = float(fields.get("threshold", Contents.threshold))
    return Contents(fields["model"], classifier, knowledge, fields["pairs"], threshold)


def _recorded_graph(record: dict[str, str], model: Path) -> Path:
    """It is where it was, or it has moved along with the model."""
    recorded = Path(record["path"])
    for place in (recorded, model.parent / recorded.name):
        if place.is_file() and checksum(place) == record["sha256"]:
            return place
    problem = f"this model needs the graph {recorded}, which is gone or has changed. Pass `graph=`."
    raise ResourceError(problem, model)

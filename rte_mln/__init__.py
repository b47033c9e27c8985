"""Decide whether a text entails a hypothesis, and show why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"
__all__ = [
    "BadInputError",
    "EntailmentClassifier",
    "InputError",
    "Model",
    "Pair",
    "Prediction",
    "Reason",
    "ResourceError",
    "RunError",
    "assert_supported",
    "calibrate",
    "compare",
    "evaluate",
    "load",
    "predicate",
    "read_document",
    "read_pairs",
    "train",
]

if TYPE_CHECKING:
    from rte_mln.documents.files import read_document
    from rte_mln.errors import BadInputError, InputError, ResourceError, RunError
    from rte_mln.evaluation.calibration import calibrate
    from rte_mln.evaluation.comparison import compare
    from rte_mln.evaluation.scoring import evaluate
    from rte_mln.features.evidence.user import predicate
    from rte_mln.model.asserting import assert_supported
    from rte_mln.model.estimator import EntailmentClassifier
    from rte_mln.model.loading import load
    from rte_mln.model.model import Model
    from rte_mln.model.training import train
    from rte_mln.pairs import Pair
    from rte_mln.prediction import Prediction, Reason
    from rte_mln.readers import read_pairs

# Names load on first use, so that `--help` and the MLN engine start without the rest.
_MODULES = {
    "EntailmentClassifier": "model.estimator",
    **dict.fromkeys(["BadInputError", "InputError", "ResourceError", "RunError"], "errors"),
    "Model": "model.model",
    "Pair": "pairs",
    "Prediction": "prediction",
    "Reason": "prediction",
    "assert_supported": "model.asserting",
    "calibrate": "evaluation.calibration",
    "compare": "evaluation.comparison",
    "evaluate": "evaluation.scoring",
    "load": "model.loading",
    "predicate": "features.evidence.user",
    "read_document": "documents.files",
    "read_pairs": "readers",
    "train": "model.training",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

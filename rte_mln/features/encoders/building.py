"""Turn a published checkpoint into the folder that ONNX Runtime reads."""

import shutil
from pathlib import Path

import numpy as np
import onnx
from safetensors import SafetensorError

from mln_models import FOLDER
from rte_mln.errors import ResourceError
from rte_mln.features.encoders.network import write_network
from rte_mln.features.encoders.onnx_encoder import COPIED, EMBEDDINGS, NETWORK, OnnxEncoder
from rte_mln.features.encoders.quantising import Spread
from rte_mln.features.encoders.weights import PRODUCTS, Weights

# A text and a claim on each line, on which the size of each product's inputs is measured.
_SAMPLE = FOLDER / "encoder_sample.tsv"
_NUMBERS = "network.data"


def build(name: str, checkpoint: Path, precision: str, folder: Path) -> None:
    try:
        weights = Weights(checkpoint)
    except SafetensorError as error:
        problem = "these weights are cut or damaged. Delete the folder to fetch them again."
        raise ResourceError(problem, checkpoint) from error
    for file in COPIED:
        shutil.copyfile(checkpoint / file, folder / file)
    np.save(folder / EMBEDDINGS, weights.embeddings())
    _save(write_network(weights), folder)
    if precision == "int8":
        spreads = _spreads(OnnxEncoder(name, folder))
        _save(write_network(weights, spreads), folder)


def _save(network: onnx.ModelProto, folder: Path) -> None:
    (folder / _NUMBERS).unlink(missing_ok=True)
    onnx.save_model(network, folder / NETWORK, save_as_external_data=True, location=_NUMBERS)


def _spreads(encoder: OnnxEncoder) -> dict[str, Spread]:
    names = [f"{kind}{layer}" for layer in range(encoder.layers) for kind in PRODUCTS]
    outputs, runs = [f"before_{name}" for name in names], []
    for line in _SAMPLE.read_text("utf-8").splitlines():
        text, claim = line.split("\t")
        tokens = encoder.tokenizer.encode(text, claim).ids
        runs.append(encoder.run(tokens, outputs, range(len(tokens))))
    spreads = {}
    for number, name in enumerate(names):
        rows = np.concatenate([run[number] for run in runs])
        spreads[name] = Spread(rows.mean(axis=0), rows.std(axis=0))
    return spreads

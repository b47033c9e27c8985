"""Run any NLI model on PyTorch, by its name or its folder, on a GPU if there is one."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from pickle import UnpicklingError
from typing import Any, NamedTuple

import torch
import transformers
from safetensors import SafetensorError
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from rte_common.io.batching import batches
from rte_mln.errors import BadInputError, ResourceError
from rte_mln.features.encoders.checkpoints import name_and_revision
from rte_mln.features.encoders.protocol import USUAL_LENGTH, Labels, Reading, least_neutral, windows
from rte_mln.resources.cache import is_offline

_BATCH_TOKENS = {"cpu": 1024, "gpu": 16384}


class _Window(NamedTuple):
    pair: int
    inputs: dict[str, list[int]]
    # The rows of the claim's tokens, and their characters.
    claim: dict[int, tuple[int, int]]

    def length(self) -> int:
        return len(self.inputs["input_ids"])


def _open_checkpoint(encoder: str, *, local: bool) -> tuple[Any, Any]:
    name, revision = name_and_revision(encoder)
    place = {"revision": revision, "local_files_only": local}
    model, report = AutoModelForSequenceClassification.from_pretrained(
        name, dtype=torch.float32, output_loading_info=True, **place
    )
    if missing := sorted(report["missing_keys"]):
        raise BadInputError(
            f"the encoder {encoder} has no trained weights for {', '.join(missing[:3])}, so its "
            "scores would be random. Choose a model that was trained for NLI."
        )
    return AutoTokenizer.from_pretrained(name, **place), model


def _load_checkpoint(encoder: str) -> tuple[Any, Any]:
    """A cached copy comes first: asking the hub can take minutes where it is out of reach."""
    try:
        if not is_offline():
            with suppress(OSError, ValueError):
                return _open_checkpoint(encoder, local=True)
        return _open_checkpoint(encoder, local=is_offline())
    except (SafetensorError, RuntimeError, EOFError, UnpicklingError) as error:
        problem = f"the weights of the encoder {encoder} are cut or damaged. Fetch them again."
        raise ResourceError(problem) from error
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        remedy = "Give `encoder=` a model's name on Hugging Face, or a folder."
        raise ResourceError(f"cannot load the encoder {encoder}: {cause} {remedy}") from error


def _usable_length(tokenizer: Any, model: Any) -> int:
    positions = getattr(model.config, "max_position_embeddings", USUAL_LENGTH)
    # RoBERTa numbers its positions from just past the padding's.
    table = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    if (padding := getattr(table, "padding_idx", None)) is not None:
        positions -= padding + 1
    return int(min(tokenizer.model_max_length, positions))


def _trim_positions(attention: Any, inputs: Any, keywords: dict[str, Any]) -> Any:
    """DeBERTa scores all 512 relative positions, of which a short input can use only a few."""
    table = keywords["rel_embeddings"]
    middle = len(table) // 2
    attention.pos_ebd_size = reach = min(inputs[0].shape[1], middle)
    return inputs, keywords | {"rel_embeddings": table[middle - reach : middle + reach]}


class TorchEncoder:
    def __init__(self, name: str, precision: str) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._tokenizer, model = _load_checkpoint(name)
        self._device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        self._model = model.to(self._device).eval()
        self._is_half = precision == "bfloat16"
        if self._is_half:
            # The products alone: sums and norms would lose twice as much.
            for module in model.modules():
                if isinstance(module, torch.nn.Linear):
                    module.to(torch.bfloat16)
        self._in_use = threading.Lock()
        self.labels = Labels.of(name, model.config.id2label)
        self._length = _usable_length(self._tokenizer, model)
        if model.config.model_type == "deberta-v2" and model.config.relative_attention:
            for layer in model.base_model.encoder.layer:
                layer.attention.self.register_forward_pre_hook(_trim_positions, with_kwargs=True)

    def read(self, pairs: Sequence[tuple[str, str]], layers: Sequence[int] = ()) -> list[Reading]:
        readings: list[list[Reading]] = [[] for _ in pairs]
        size = _BATCH_TOKENS["cpu" if self._device == "cpu" else "gpu"]
        with self._in_use:
            cut = [window for n, pair in enumerate(pairs) for window in self._windows(n, *pair)]
            # Inputs of like length share a batch, so little of the work goes to padding.
            for batch in batches(sorted(cut, key=_Window.length), _Window.length, size):
                for window, reading in zip(batch, self._read(batch, layers), strict=True):
                    readings[window.pair].append(reading)
        return list(map(least_neutral, readings))

    def _read(self, batch: list[_Window], layers: Sequence[int]) -> list[Reading]:
        inputs = self._tokenizer.pad(
            [window.inputs for window in batch], return_tensors="pt", padding_side="right"
        )
        precision = torch.autocast(self._model.device.type, torch.bfloat16, self._is_half)
        with torch.inference_mode(), precision:
            output = self._model(**inputs.to(self._device), output_hidden_states=bool(layers))
        states = [output.hidden_states[layer].float().cpu().numpy() for layer in layers]
        return [
            Reading(
                *self.labels.odds(logits),
                tuple(of_layer[n, list(window.claim)] for of_layer in states),
                tuple(window.claim.values()),
                tuple(of_layer[n, 0] for of_layer in states),
            )
            for n, (window, logits) in enumerate(zip(batch, output.logits.tolist(), strict=True))
        ]

    def _windows(self, pair: int, text: str, claim: str) -> list[_Window]:
        whole = self._tokenizer(text, claim, return_offsets_mapping=True)
        sides, offsets = whole.sequence_ids(), whole.pop("offset_mapping")
        return [
            _Window(
                pair,
                {key: [ids[n] for n in window] for key, ids in whole.items()},
                {row: tuple(offsets[n]) for row, n in enumerate(window) if sides[n] == 1},
            )
            for window in windows(sides, self._length, claim)
        ]

"""Score pairs with a pretrained NLI cross-encoder, by its name or its folder."""

import json
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import softmax

from rte_common.io.batching import batches
from rte_common.io.once import once
from rte_mln.errors import BadInputError, InputError
from rte_mln.features.encoders.checkpoints import (
    check_extra,
    is_half_precision,
    load_checkpoint,
    scorer_name,
)
from rte_mln.pairs import CONTRADICTION, ENTAILMENT, read_label
from rte_mln.resources import memo

_BATCH_TOKENS = {"cpu": 1024, "gpu": 16384}
_USUAL_LENGTH = 512
_LEAST_TEXT_TOKENS = 32


def _usable_length(tokenizer: Any, model: Any) -> int:
    positions = getattr(model.config, "max_position_embeddings", _USUAL_LENGTH)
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


class Encoder:
    def __init__(self, name: str) -> None:
        check_extra()
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._tokenizer, model = load_checkpoint(name)
        self._device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        self._model = model.to(self._device).eval()
        self._is_half = is_half_precision()
        if self._is_half:
            # The products alone: sums and norms would lose twice as much.
            for module in model.modules():
                if isinstance(module, torch.nn.Linear):
                    module.to(torch.bfloat16)
        self._in_use = threading.Lock()
        self._columns = _label_columns(name, model.config.id2label)
        self.knows_contradiction = len(set(self._columns)) == 3
        self._length = _usable_length(self._tokenizer, model)
        if model.config.model_type == "deberta-v2" and model.config.relative_attention:
            for layer in model.base_model.encoder.layer:
                layer.attention.self.register_forward_pre_hook(_trim_positions, with_kwargs=True)

    def log_odds(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float]]:
        """Entailment and contradiction, each against the third label.

        A text too long for the encoder is read in overlapping windows. The least neutral counts.
        """
        with self._in_use:
            return self._score(pairs)

    def _score(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[float, float]]:
        import torch

        windows = [(n, window) for n, pair in enumerate(pairs) for window in self._windows(*pair)]
        # Inputs of like length share a batch, so little of the work goes to padding.
        windows.sort(key=lambda entry: len(entry[1]["input_ids"]))
        size = _BATCH_TOKENS["cpu" if self._device == "cpu" else "gpu"]
        odds: list[list[tuple[float, float]]] = [[] for _ in pairs]
        entailment, contradiction, neutral = self._columns
        for batch in batches(windows, lambda entry: len(entry[1]["input_ids"]), size):
            inputs = self._tokenizer.pad([window for _, window in batch], return_tensors="pt")
            precision = torch.autocast(self._model.device.type, torch.bfloat16, self._is_half)
            with torch.inference_mode(), precision:
                logits = self._model(**inputs.to(self._device)).logits.tolist()
            for (n, _), row in zip(batch, logits, strict=True):
                odds[n].append((row[entailment] - row[neutral], row[contradiction] - row[neutral]))
        return [max(of_pair, key=max) for of_pair in odds]

    def _windows(self, text: str, hypothesis: str) -> Iterator[dict[str, list[int]]]:
        whole = self._tokenizer(text, hypothesis)
        if (excess := len(whole["input_ids"]) - self._length) <= 0:
            yield dict(whole)
            return
        positions = [n for n, side in enumerate(whole.sequence_ids()) if side == 0]
        if (room := len(positions) - excess) < _LEAST_TEXT_TOKENS:
            raise BadInputError(
                f"the hypothesis {hypothesis[:30]!r}… is too long for the encoder, which reads "
                f"{self._length} tokens. Split it into sentences, or use `model='full'`."
            )
        first, end = positions[0], positions[-1] + 1
        for start in [*range(first, end - room, room // 2), end - room]:
            yield {
                key: ids[:first] + ids[start : start + room] + ids[end:]
                for key, ids in whole.items()
            }


def _label_columns(name: str, labels: dict[int, str]) -> tuple[int, int, int]:
    """Models order their labels differently. With two, contradiction shares neutral's column."""
    try:
        columns = {read_label(label): column for column, label in labels.items()}
        entailment = columns.pop(ENTAILMENT)
        contradiction = columns.pop(CONTRADICTION, None)
        (neutral,) = columns.values()
    except (InputError, KeyError, ValueError) as error:
        raise BadInputError(
            f"the encoder {name} has the labels {', '.join(labels.values())}. Its id2label must "
            "name entailment, neutral and contradiction, or entailment and not_entailment."
        ) from error
    return entailment, neutral if contradiction is None else contradiction, neutral


@once
def load_encoder(name: str) -> Encoder:
    return Encoder(name)


def encoder_odds(
    name: str, pairs: Sequence[tuple[str, str]], *, remember: bool
) -> list[tuple[float, float]]:
    """`Encoder.log_odds`, kept on disk. A folder's are not, as training may change it."""
    remember = remember and not Path(name).exists()
    questions = {json.dumps(pair): pair for pair in pairs}
    odds = memo.recall(scorer_name(name), questions) if remember else {}
    if new := [question for question in questions if question not in odds]:
        scores = load_encoder(name).log_odds([questions[question] for question in new])
        odds |= (answers := dict(zip(new, scores, strict=True)))
        if remember:
            memo.store(scorer_name(name), answers)
    return [tuple(odds[json.dumps(pair)]) for pair in pairs]


def encoder_chances(
    name: str, pairs: Sequence[tuple[str, str]], *, remember: bool = False
) -> list[tuple[float, float]]:
    """The probabilities of entailment and of contradiction."""
    logits = np.array([[*odds, 0] for odds in encoder_odds(name, pairs, remember=remember)])
    if not load_encoder(name).knows_contradiction:
        logits[:, 1] = -np.inf
    return [(entails, contradicts) for entails, contradicts, _ in softmax(logits, axis=1).tolist()]

"""The programs that can run an encoder, and the choice among them."""

import logging
import os
from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

from rte_common.io.once import once
from rte_mln.errors import BadInputError, ResourceError
from rte_mln.features.encoders.checkpoints import (
    is_pinned,
    name_and_revision,
    pinned_checkpoint,
    versioned_name,
)
from rte_mln.features.encoders.protocol import Encoder
from rte_mln.resources.cache import cache_folder, publish, staging

if TYPE_CHECKING:
    from pathlib import Path

    from rte_mln.features.encoders.onnx_encoder import OnnxEncoder

_log = logging.getLogger(__name__)
# Raise this when the network changes, so that cached ones are built anew.
_NETWORK_VERSION = 1


def _network_folder(encoder: str, precision: str) -> "Path":
    name, revision = name_and_revision(encoder)
    entry = f"encoders/{name.partition('/')[2]}-{revision:.8}-{precision}-{_NETWORK_VERSION}"
    folder = cache_folder() / entry
    if not folder.exists():
        from rte_mln.features.encoders.building import build

        with staging("encoder") as scratch:
            # Another process may have built it while this one waited for the lock.
            if not folder.exists():
                checkpoint = pinned_checkpoint(encoder)
                _log.info("Building the encoder, once, in %s", folder)
                build(name, checkpoint, precision, scratch)
                publish(scratch, entry)
    return folder


@once
def on_onnx(encoder: str, precision: str) -> "OnnxEncoder":
    from rte_mln.features.encoders.onnx_encoder import OnnxEncoder

    folder = _network_folder(encoder, precision)
    try:
        return OnnxEncoder(encoder, folder)
    # Neither ONNX Runtime's errors nor the tokeniser's have a narrower class in common.
    except Exception as error:
        problem = f"this encoder does not load ({error}). Delete the folder to build it anew."
        raise ResourceError(problem, folder) from error


def _check_torch(encoder: str, _: str) -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise ResourceError(
            f'the encoder {encoder} needs the extra "neural" here. Run: pip install ".[neural]"'
        )


@once
def _on_torch(encoder: str, precision: str) -> Encoder:
    _check_torch(encoder, precision)
    from rte_mln.features.encoders.torch_encoder import TorchEncoder

    return TorchEncoder(encoder, precision)


class Backend(NamedTuple):
    # The first is the default.
    precisions: tuple[str, ...]
    can_run: Callable[[str], bool]
    # Each takes an encoder's name and a precision. The first fails early if something is missing.
    prepare: Callable[[str, str], object]
    load: Callable[[str, str], Encoder]


# The first that can run an encoder at the chosen precision does.
BACKENDS = {
    "onnx": Backend(("int8", "float32"), is_pinned, _network_folder, on_onnx),
    "torch": Backend(("float32", "bfloat16"), lambda _: True, _check_torch, _on_torch),
}


def choose(encoder: str) -> tuple[str, str]:
    """A back end and a precision."""
    wanted, precision = os.environ.get("RTE_MLN_BACKEND"), os.environ.get("RTE_MLN_PRECISION")
    able = {name: backend for name, backend in BACKENDS.items() if backend.can_run(encoder)}
    for name, backend in able.items():
        if (wanted or name) == name and (not precision or precision in backend.precisions):
            return name, precision or backend.precisions[0]
    options = "; or ".join(f"{name}, {' or '.join(one.precisions)}" for name, one in able.items())
    raise BadInputError(f"for {encoder}, RTE_MLN_BACKEND and RTE_MLN_PRECISION are {options}.")


def prepare_encoder(encoder: str) -> None:
    backend, precision = choose(encoder)
    BACKENDS[backend].prepare(encoder, precision)


def load_encoder(encoder: str) -> Encoder:
    backend, precision = choose(encoder)
    return BACKENDS[backend].load(encoder, precision)


def scorer_name(encoder: str) -> str:
    """All that the encoder's scores depend on. In float32 the back ends agree."""
    _, precision = choose(encoder)
    return versioned_name(encoder) + ("" if precision == "float32" else f"+{precision}")

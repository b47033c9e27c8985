"""Name an NLI model exactly, and fetch the pinned ones."""

import logging
import re
from contextlib import suppress
from pathlib import Path

from rte_mln.errors import ResourceError
from rte_mln.resources.cache import is_offline

_log = logging.getLogger(__name__)
DEFAULT_ENCODER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
LARGE_ENCODER = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
# The shipped weights were learned from these revisions. Any other name takes one as NAME@REVISION.
_PINNED = {
    DEFAULT_ENCODER: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    LARGE_ENCODER: "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
}
_COMMIT = re.compile("[0-9a-f]{40}")
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def name_and_revision(encoder: str) -> tuple[str, str | None]:
    if Path(encoder).exists():
        return encoder, None
    name, _, revision = encoder.partition("@")
    return name, revision or _PINNED.get(name)


def versioned_name(encoder: str) -> str:
    """The name with its commit, if that is pinned or the model is in the hub's cache."""
    name, revision = name_and_revision(encoder)
    if Path(name).exists():
        return name
    if not _COMMIT.fullmatch(revision or ""):
        from huggingface_hub import try_to_load_from_cache

        with suppress(ValueError):
            config = try_to_load_from_cache(name, "config.json", revision=revision)
            revision = Path(config).parent.name if isinstance(config, str) else revision
    return f"{name}@{revision}" if revision else name


def is_pinned(encoder: str) -> bool:
    return name_and_revision(encoder) in _PINNED.items()


def pinned_checkpoint(encoder: str) -> Path:
    """The folder of its published files, once they have been fetched if need be."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    name, revision = name_and_revision(encoder)
    for file in _FILES:
        path = try_to_load_from_cache(name, file, revision=revision)
        if isinstance(path, str):
            continue
        if is_offline():
            raise _missing(name, "RTE_MLN_OFFLINE is set")
        _log.info("Fetching %s of %s", file, name)
        try:
            path = hf_hub_download(name, file, revision=revision)
        # The hub's HTTP library, and so the classes of its errors, differ between its releases.
        except Exception as error:
            cause = f"huggingface.co did not give it ({type(error).__name__})"
            raise _missing(name, cause) from error
    return Path(str(path)).parent


def _missing(name: str, cause: str) -> ResourceError:
    resource = "encoder-large" if name == LARGE_ENCODER else "encoder"
    return ResourceError(
        f"the encoder {name} is not on this machine, and {cause}. Run `rte-mln resources fetch "
        f"{resource}` where there is a network, and copy the cache that it names. Or choose "
        "`model='full'`, which needs no encoder and is much less accurate."
    )

"""Open text for reading, and write outputs whole or not at all."""

import bz2
import gzip
import lzma
import os
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO, Any

from rte_common.errors import BadInputError, Source, WriteError, reading

MAX_LINE_CHARACTERS = 10_000_000
_OPENERS: dict[str, Callable[..., IO[Any]]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}


def format_suffix(path: Source) -> str:
    """The extension that names a file's format, behind any that names its compression."""
    name = Path(str(path).lower())
    return Path(name.stem).suffix if name.suffix in _OPENERS else name.suffix


def read_lines(
    path: Source, encoding: str = "utf-8", errors: str = "strict", newline: str | None = None
) -> Iterator[str]:
    """Stream the lines of a plain or compressed file; `-` is standard input."""
    opener = _OPENERS.get(Path(path).suffix.lower(), open)
    file = os.dup(0) if path == "-" else path
    with (
        reading(path),
        opener(file, "rt", encoding=encoding, errors=errors, newline=newline) as stream,
    ):
        for number in count(1):
            line = stream.readline(MAX_LINE_CHARACTERS + 1)
            if len(line) > MAX_LINE_CHARACTERS:
                problem = f"this line is over the limit of {MAX_LINE_CHARACTERS:,} characters."
                raise BadInputError(problem, path, number)
            if not line:
                return
            # Files that are joined end to end keep their byte-order marks.
            yield line.removeprefix("\N{BYTE ORDER MARK}") or "\n"


def check_output(output: Source | None, inputs: Iterable[Source | None] = ()) -> None:
    """Stop, before any work, if the output cannot be written or would replace an input."""
    if output is None:
        return
    target = Path(output).resolve()
    if any(path and Path(path).resolve() == target for path in inputs):
        raise BadInputError("this output is also an input. Choose another path.", output)
    if not target.parent.is_dir():
        raise BadInputError(f"the folder {Path(output).parent} does not exist. Create it.", output)
    if Path(output).exists() and not Path(output).is_file():
        raise BadInputError("this is not a plain file. Give a file name for the output.", output)


@contextmanager
def _claim(scratch: Path) -> Iterator[None]:
    """Hold a scratch file's lock, which the system lets go if this process is killed."""
    from filelock import FileLock

    lock = scratch.with_suffix(".lock")
    held = FileLock(lock, timeout=0)
    held.acquire()
    try:
        yield
    finally:
        scratch.unlink(missing_ok=True)
        held.release()
        lock.unlink(missing_ok=True)


def remove_leftovers(folder: Path) -> None:
    """Remove the scratch files of killed runs. Those of live ones are locked."""
    for scratch in folder.glob(f".{'[0-9a-f]' * 32}.partial"):
        with suppress(OSError), _claim(scratch):
            pass


@contextmanager
def atomic_path(path: Source) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block succeeds."""
    check_output(path)
    target = Path(path).resolve()
    remove_leftovers(target.parent)
    scratch = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with _claim(scratch):
            scratch.touch()
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            scratch.replace(target)
    except (WriteError, BrokenPipeError):
        raise
    except OSError as error:
        raise WriteError(f"cannot write this file: {error.strerror or error}.", path) from error


@contextmanager
def atomic_text(path: Source) -> Iterator[IO[str]]:
    """Yield a UTF-8 stream whose content replaces `path` only if the block succeeds."""
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        yield stream

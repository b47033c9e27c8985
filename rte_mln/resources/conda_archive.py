"""Take our corpora out of conda-forge's `nltk_data`, without decoding the other 3.3 GB.

The blocks of a bzip2 stream decode alone, and begin at any bit. The archive is pinned, so a layout
made once says which blocks hold our files.
"""

import bz2
import io
import json
import re
import tarfile
from bisect import bisect_right
from collections.abc import Collection, Iterator
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from rte_common.io.progress import progress

LAYOUT = Path(__file__).with_name("nltk_data_layout.json")
# The 48 bits that open a block, and those that close the stream.
_MARKS = (0x314159265359, 0x177245385090)


class Layout(NamedTuple):
    # For each block that we need: its first bit, the bit past its last, and its offset in the tar.
    blocks: list[tuple[int, int, int]]
    # For each file: its place in the cache, and its offset and size in the tar.
    files: list[tuple[str, int, int]]


def pinned_layout() -> Layout:
    return Layout(**json.loads(LAYOUT.read_bytes()))


def _decode(archive: IO[bytes], first_bit: int, end_bit: int) -> bytes:
    archive.seek(first_bit // 8)
    packed = archive.read(end_bit // 8 - first_bit // 8 + 3)
    shifted = (int.from_bytes(packed) << first_bit % 8).to_bytes(len(packed) + 1)[1:-1]
    decoder = bz2.BZ2Decompressor()
    parts = [decoder.decompress(b"BZh9" + shifted)]
    while parts[-1]:
        parts.append(decoder.decompress(b""))
    return b"".join(parts)


def extract(package: Path, layout: Layout, folder: Path) -> None:
    for name, _, _ in layout.files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"")
    with package.open("rb") as archive:
        for first_bit, end_bit, origin in progress(layout.blocks, "Unpacking", unit=" blocks"):
            block = _decode(archive, first_bit, end_bit)
            for name, offset, size in layout.files:
                if offset < origin + len(block) and origin < offset + size:
                    with (folder / name).open("ab") as file:
                        file.write(block[max(offset - origin, 0) : offset + size - origin])


def _block_bounds(packed: bytes) -> list[int]:
    bounds = []
    for mark in _MARKS:
        for shift in range(8):
            spread = (mark << 8 - shift).to_bytes(7)
            for match in re.finditer(re.escape(spread[1:6]), packed):
                around = int.from_bytes(packed[match.start() - 1 : match.end() + 1])
                if around >> 8 - shift & (2**48 - 1) == mark:
                    bounds.append(8 * (match.start() - 1) + shift)
    return sorted(bounds)


class _Blocks(io.RawIOBase):
    """The tar as a stream, which notes where each block's bytes begin."""

    def __init__(self, packed: bytes) -> None:
        self.found: list[tuple[int, int, int]] = []
        self._decoded, self._rest = self._each(packed), io.BytesIO()

    def _each(self, packed: bytes) -> Iterator[bytes]:
        archive, offset = io.BytesIO(packed), 0
        for first_bit, end_bit in pairwise(_block_bounds(packed)):
            self.found.append((first_bit, end_bit, offset))
            block = _decode(archive, first_bit, end_bit)
            offset += len(block)
            yield block

    def readinto(self, buffer: Any) -> int:
        if not (count := self._rest.readinto(buffer)):
            self._rest = io.BytesIO(next(self._decoded, b""))
            count = self._rest.readinto(buffer)
        return count


def survey(package: Path, entries: Collection[str]) -> Layout:
    """Decode a whole package, to find the layout of these folders of the cache."""
    stream, files = _Blocks(package.read_bytes()), []
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            parts = PurePosixPath(member.name).parts[-3:]
            if member.isfile() and "/".join(parts[:-1]) in entries:
                files.append(("/".join(parts), member.offset_data, member.size))
    origins = [origin for _, _, origin in stream.found]
    needed = {
        block
        for _, offset, size in files
        for block in range(bisect_right(origins, offset) - 1, bisect_right(origins, offset + size))
    }
    return Layout([stream.found[block] for block in sorted(needed)], files)

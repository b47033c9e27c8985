"""Round a matrix product to 8 bits, though a few of its inputs are far larger than the rest.

Each input is centred and shrunk by its usual size, and blocks of inputs are then rotated, which
spreads what is left of any outlier. The matrix takes the inverse of all three steps.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import hadamard

from rte_mln.features.encoders.protocol import Floats

# Blocks of 128 leave six tenths of this error, and cost a tenth more time.
_BLOCK = 32


class Spread(NamedTuple):
    """The mean and the standard deviation of each input of a product, on a sample of text."""

    mean: Floats
    deviation: Floats


class Quantised(NamedTuple):
    smoothing: Floats
    rotation: Floats
    integers: NDArray[np.int8]
    # What one unit is worth in each column.
    steps: Floats
    bias: Floats


def quantise(matrix: Floats, bias: Floats, spread: Spread) -> Quantised:
    # An input that the sample seldom stirs may be large in other text.
    size = np.maximum(spread.deviation, np.median(spread.deviation))
    smoothing = np.sqrt(np.sqrt(np.mean(matrix**2, axis=1)) / size)
    rotation = hadamard(_BLOCK, np.float32) / np.float32(math.sqrt(_BLOCK))
    blocks = (matrix / smoothing[:, None]).reshape(-1, _BLOCK, matrix.shape[1])
    rotated = (rotation.T @ blocks).reshape(matrix.shape)
    # Without VNNI, x86 adds two neighbouring products in 16 bits, so their weights share a range.
    first, second = rotated[0::2], rotated[1::2]
    largest = np.maximum(np.abs(first + second).max(axis=0), np.abs(rotated).max(axis=0))
    steps = largest / np.float32(127)
    integers = np.rint(rotated / steps).astype(np.int8)
    return Quantised(smoothing, rotation, integers, steps, bias + spread.mean @ matrix)

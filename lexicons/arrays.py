"""Array types, and the few operations on ragged arrays that NumPy lacks."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float32]
Hashes = NDArray[np.uint64]
Indices = NDArray[np.intp]

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def bounds_of(lengths: Indices) -> Indices:
    """Run `i` of runs with these lengths, laid end to end, is `bounds[i]:bounds[i + 1]`."""
    bounds = np.zeros(len(lengths) + 1, np.intp)
    np.add.accumulate(lengths, out=bounds[1:])
    return bounds


def lengths_of(bounds: Indices) -> Indices:
    """The reverse of `bounds_of`. On one post, `np.diff` takes five times as long."""
    return bounds[1:] - bounds[:-1]


def where(flags: Flags) -> Indices:
    """The indices of the true flags. On one post, `np.flatnonzero` takes five times as long."""
    return flags.nonzero()[0]


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """`range(start, start + length)` for each pair, end to end."""
    bounds = bounds_of(lengths)
    return np.arange(bounds[-1]) + (starts - bounds[:-1]).repeat(lengths)


def parts(lengths: Indices, size: int) -> list[slice]:
    """Runs with these lengths in even parts, of about `size` at most. No run is split."""
    bounds = bounds_of(lengths)
    total = int(bounds[-1])
    if total <= size:
        return [slice(0, len(lengths))]
    cuts = bounds.searchsorted(np.linspace(0, total, -(-total // size), endpoint=False)).tolist()
    return [slice(start, end) for start, end in pairwise([*cuts, len(lengths)]) if start < end]


def mix(hashes: Hashes) -> Hashes:
    """Spread every bit over the whole word, so that any of the result's bits can pick a slot."""
    mixed = hashes * GOLDEN
    mixed ^= mixed >> 32
    mixed *= GOLDEN
    return mixed


def slots(hashes: Hashes, bits: int) -> Indices:
    """A slot for each hash in a table of `2 ** bits`."""
    return ((hashes * GOLDEN) >> (64 - bits)).view(np.intp)

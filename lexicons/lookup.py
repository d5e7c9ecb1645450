"""A dictionary from hashes to numbers that is read a whole array at a time."""

import numpy as np

from lexicons.arrays import Hashes, Indices, slots, where

MISSING = -1


class HashTable:
    """Open addressing in a table that is mostly empty. Of equal keys the first counts, and no key may be zero."""

    def __init__(self, keys: Hashes, values: Indices) -> None:
        self._bits = max(4, (4 * len(keys)).bit_length())
        self._keys = np.zeros(1 << self._bits, np.uint64)
        self._values = np.full(1 << self._bits, MISSING, np.int32)
        # NumPy keeps the last of the values assigned to one slot.
        keys, values = keys[::-1], values[::-1]
        places = slots(keys, self._bits)
        while len(keys):
            free = self._keys[places] == 0
            self._keys[places[free]], self._values[places[free]] = keys[free], values[free]
            left = self._keys[places] != keys
            keys, values, places = keys[left], values[left], self._next(places[left])

    def get(self, keys: Hashes) -> Indices:
        """Each key's value, or `MISSING`."""
        places = slots(keys, self._bits)
        stored = self._keys.take(places)
        probing = where((stored != keys) & (stored != 0))
        while len(probing):
            places[probing] = moved = self._next(places[probing])
            stored = self._keys.take(moved)
            probing = probing[(stored != keys[probing]) & (stored != 0)]
        return self._values.take(places).astype(np.intp)

    def _next(self, places: Indices) -> Indices:
        return (places + 1) & (len(self._keys) - 1)

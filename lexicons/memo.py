"""A cache of fixed size, from hashes to small numbers, that is read a whole array at a time."""

from collections.abc import Callable, Iterable

import numpy as np

from lexicons.arrays import Hashes, Indices, mix, where

_SLOT_BITS, _VALUE_BITS = 17, 22
_VALUES = np.uint64((1 << _VALUE_BITS) - 1)


class Memo:
    """A slot holds the high bits of a key and its value in one number, so threads never see half an entry."""

    def __init__(self) -> None:
        self._slots = np.zeros(1 << _SLOT_BITS, np.uint64)

    def get(self, keys: Hashes, work_out: Callable[[Indices], Iterable[int]]) -> Indices:
        """Each key's value, from -1 up. `work_out` is given the indices of the distinct keys not held."""
        keys = mix(keys)
        places, marks = keys.view(np.intp) & (len(self._slots) - 1), keys & ~_VALUES
        held = self._slots.take(places)
        new = where(held & ~_VALUES != marks)
        # A key whose slot is taken uses the next one, so that two frequent keys do not keep evicting each other.
        places[new] ^= held[new] != 0
        held[new] = self._slots.take(places[new])
        new = new[held[new] & ~_VALUES != marks[new]]
        if len(new):
            _, firsts, copies = np.unique(keys[new], return_index=True, return_inverse=True)
            values = (np.fromiter(work_out(new[firsts]), np.intp) + 1).view(np.uint64)
            self._slots[places[new]] = held[new] = marks[new] | values[copies]
        return (held & _VALUES).view(np.intp) - 1

"""Some of a batch's texts, whose tokens become strings only when they are asked for."""

import codecs
from collections.abc import Sequence

import numpy as np

from lexicons.arrays import Indices, bounds_of, lengths_of, ranges
from lexicons.letters import PRINTED
from lexicons.sounds import FIRST, PRINTED_SOUNDS
from lexicons.tokens import Tokens, Words


class Strings:
    """One written form of some tokens."""

    def __init__(self, words: Words, printed: str, tokens: Indices) -> None:
        self._letters = codecs.charmap_decode(words.symbols.tobytes(), "strict", printed.ljust(FIRST) * 2)[0]
        self._starts = words.starts[tokens]
        self._ends = self._starts + words.lengths[tokens]

    def __getitem__(self, token: int) -> str:
        return self._letters[self._starts.item(token) : self._ends.item(token)]

    def of(self, tokens: Indices | slice) -> list[str]:
        letters, starts, ends = self._letters, self._starts[tokens].tolist(), self._ends[tokens].tolist()
        return [letters[start:end] for start, end in zip(starts, ends, strict=True)]


class Passages:
    """The tokens are numbered anew: passage `i` has `bounds[i]:bounds[i + 1]`."""

    def __init__(self, tokens: Tokens, texts: Sequence[int]) -> None:
        chosen = np.asarray(texts, np.intp)
        lengths = lengths_of(tokens.bounds)[chosen]
        indices = ranges(tokens.bounds[chosen], lengths)
        self.bounds = bounds_of(lengths)
        self.owners: Indices = np.arange(len(chosen)).repeat(lengths)
        self.identities = tokens.identities[indices]
        self.spellings = Strings(tokens.spellings, PRINTED, indices)
        self.sounds = Strings(tokens.sounds, PRINTED_SOUNDS, indices)

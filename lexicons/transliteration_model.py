"""What the transliterator has learned: real words, how often they occur alone and in pairs, and how they are typed."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from zlib import crc32

import numpy as np

from lexicons.arrays import Bytes, Indices, ranges
from lexicons.errors import GhotonaError
from lexicons.transliteration_spelling import (
    STEPS,
    alignments,
    alike_in_length,
    bengali_outlines,
    bengali_units,
    latin_letters,
    latin_outlines,
)

WEIGHTS = Path(__file__).parent / "transliteration.npz"
FORMAT_VERSION = 1
# Two words stand before the real ones: the edge of a run of words, and any word that is not known.
EDGE, UNKNOWN = 0, 1
_MOST_FOR_ONE_OUTLINE = 150
# A pair of words counts as seen this many times more, both in the texts and by chance, so that rare pairs say little.
_PAIR_PRIOR = 1.0


class TransliterationModel:
    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        """The words are sorted by the hash of their outline, the commonest first. Counts are stored as logarithms."""
        self.words = unpacked(arrays["words"])
        self._units = bengali_units(self.words)
        self._outlines = arrays["outlines"]
        self._typing_costs = arrays["typing_costs"].ravel()
        loans = zip(unpacked(arrays["loanwords"]), arrays["english_rarities"].tolist(), strict=True)
        self.loanwords = dict(zip(unpacked(arrays["english"]), loans, strict=True))
        self.standard = dict(zip(unpacked(arrays["misspelt"]), unpacked(arrays["standard"]), strict=True))
        self._counts = np.exp(arrays["counts"] / STEPS)
        self._total = self._counts.sum()
        self.rarities: Indices = np.round(np.log(self._total / self._counts) * STEPS).astype(int)
        self._pairs = np.cumsum(arrays["pair_gaps"], dtype=np.intp)
        self._pair_counts = np.exp(arrays["pair_counts"] / STEPS)

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> "TransliterationModel":
        with np.load(path) as arrays:
            if arrays["format"] != FORMAT_VERSION:
                raise GhotonaError(f"{path} belongs to another version of Ghotona. Install Ghotona again.")
            return cls(arrays)

    def candidates(self, typed: Sequence[str]) -> tuple[Indices, Indices, Indices]:
        """Which typed word, a real word that it may be, and the cost of typing it so."""
        searches = [(index, way) for index, ways in enumerate(latin_outlines(typed)) for way in sorted(ways)]
        owners, outlines = zip(*searches, strict=True)
        keys = hashed(outlines)
        firsts = np.searchsorted(self._outlines, keys)
        sizes = np.minimum(np.searchsorted(self._outlines, keys, "right") - firsts, _MOST_FOR_ONE_OUTLINE)
        owner, words = np.repeat(owners, sizes), ranges(firsts, sizes)
        letters, costs = latin_letters(typed), np.zeros(len(words), np.intp)
        for group in alike_in_length(letters.lengths[owner], self._units.lengths[words]):
            units = self._units.columns(words[group])
            *_, least = alignments(self._typing_costs, units, letters.columns(owner[group]))
            costs[group] = least[-1]
        return owner, words, costs

    def find(self, texts: Sequence[str]) -> list[int]:
        """Each text's number as a word, or `UNKNOWN`."""
        keys = hashed(bengali_outlines(texts))[: len(texts)]
        firsts, ends = self._outlines.searchsorted(keys).tolist(), self._outlines.searchsorted(keys, "right").tolist()
        return [
            self.words.index(text, first, end) if text in self.words[first:end] else UNKNOWN
            for text, first, end in zip(texts, firsts, ends, strict=True)
        ]

    def pair_costs(self, firsts: Indices, seconds: Indices) -> Indices:
        """Below zero for words that follow each other more often than by chance."""
        pairs = firsts * len(self.words) + seconds
        places = np.searchsorted(self._pairs, pairs).clip(max=len(self._pairs) - 1)
        seen = self._pair_counts[places] * (self._pairs[places] == pairs)
        by_chance = self._counts[firsts] * self._counts[seconds] / self._total
        costs = np.log((by_chance + _PAIR_PRIOR) / (seen + _PAIR_PRIOR))
        return np.round(costs * STEPS).astype(np.intp)


def hashed(outlines: Iterable[str]) -> np.ndarray:
    """Zero is kept for `EDGE` and `UNKNOWN`, which no search may find."""
    return np.array([crc32(outline.encode()) or 1 for outline in outlines], np.uint32)


def packed(words: Iterable[str]) -> Bytes:
    return np.frombuffer("\n".join(words).encode("utf-16-le"), np.uint8)


def unpacked(words: Bytes) -> list[str]:
    return words.tobytes().decode("utf-16-le").split("\n")

"""Learns what each Bengali letter is typed as, by aligning spellings with their words and counting, over and over."""

from collections.abc import Mapping

import numpy as np

from lexicons.arrays import Bytes, Indices
from lexicons.transliteration_spelling import (
    BLOCK,
    BLOCK_START,
    CHUNKS,
    OUTLINE_GROUPS,
    POSITIONS,
    STEPS,
    UNITS,
    alignments,
    alike_in_length,
    bengali_units,
    latin_letters,
)

# The weight of each typed word with its Bengali.
Spellings = Mapping[tuple[str, str], float]
_ROUNDS = 4
# A letter in one position starts with this many sightings of the letter anywhere.
_PRIOR = 5.0
_NEVER_SEEN = 1e-7


def typing_costs(spellings: Spellings) -> Bytes:
    """The cost of each chunk for each unit."""
    chances = _first_guess()
    for _ in range(_ROUNDS):
        counts = _aligned_counts(spellings, _costs(chances))
        anywhere = _shares(counts.reshape(POSITIONS, BLOCK, CHUNKS).sum(axis=0) + _NEVER_SEEN)
        chances = _shares(counts + _PRIOR * np.tile(anywhere, (POSITIONS, 1)))
    return _costs(chances)


def _first_guess() -> np.ndarray:
    """A letter is typed as one of its own group, with or without an h."""
    counts = np.full((BLOCK, CHUNKS), 1e-4)
    counts[:, :27], counts[:, 0] = 1e-2, 0.1
    counts[0, [0, ord("o") - ord("`")]] = 1  # the unwritten vowel
    for group in OUTLINE_GROUPS:
        bengali = [ord(letter) - BLOCK_START for letter in group if not letter.isascii()]
        latin = np.array([ord(letter) - ord("`") for letter in group if letter.isascii()])
        counts[np.ix_(bengali, [*latin, *latin * 27 + ord("h") - ord("`")])] = np.repeat([1, 0.1], len(latin))
    return np.tile(_shares(counts), (POSITIONS, 1))


def _aligned_counts(spellings: Spellings, costs: Bytes) -> np.ndarray:
    typed, words = zip(*spellings, strict=True)
    letters, units, weights = latin_letters(typed), bengali_units(words), np.array(list(spellings.values()))
    counts = np.zeros(UNITS * CHUNKS)
    for group in alike_in_length(letters.lengths, units.lengths):
        if letters.lengths[group[0]] <= 2 * units.lengths[group[0]]:
            cells = _cheapest_cells(costs.ravel(), units.columns(group), letters.columns(group))
            np.add.at(counts, cells.ravel(), np.tile(weights[group], len(cells)))
    return counts.reshape(UNITS, CHUNKS)


def _cheapest_cells(costs: Bytes, units: Indices, letters: Indices) -> Indices:
    """Each unit's cell of `costs` on the cheapest alignment, found by walking back from the end."""
    *layers, _ = alignments(costs, units, letters)
    pairs, typed = np.arange(units.shape[1]), np.full(units.shape[1], len(letters))
    widths, cells = np.arange(3)[:, None], []
    for row, earlier in zip(units[::-1] * CHUNKS, layers[::-1], strict=True):
        last, second_last = letters[typed - 1, pairs], letters[np.maximum(typed - 2, 0), pairs]
        options = row + np.array([0 * last, last, second_last * 27 + last])
        totals = earlier[np.maximum(typed - widths, 0), pairs] + costs[options]
        width = np.where(typed >= widths, totals, np.inf).argmin(axis=0)
        cells.append(options[width, pairs])
        typed -= width
    return np.array(cells)


def _shares(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum(axis=-1, keepdims=True)


def _costs(chances: np.ndarray) -> Bytes:
    return np.round(-np.log(np.maximum(chances, _NEVER_SEEN)) * STEPS).astype(np.uint8)

"""Finds near-duplicates by MinHash, in time that grows in step with the texts."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from lexicons.arrays import Hashes, Indices, bounds_of, mix, ranges
from lexicons.letters import Kind
from lexicons.tokens import Tokens

# Two texts are near-duplicates if they share about this much of their pieces (Jaccard's index).
SHARED = 0.6
_PIECE = 4
_BANDS, _ROWS = 40, 3
_TEXTS_AT_ONCE = 2000


def duplicate_groups(texts: Sequence[str]) -> Indices:
    """A number for each text, the same for near-duplicates and for chains of them."""
    if not texts:
        return np.zeros(0, np.intp)
    starts = range(0, len(texts), _TEXTS_AT_ONCE)
    signatures = np.vstack([_signatures(list(_keys(texts[start : start + _TEXTS_AT_ONCE]))) for start in starts])
    links = []
    for band in np.hsplit(signatures, _BANDS):
        order = np.lexsort(band.T)
        pairs = np.array([order[:-1], order[1:]])
        pairs = pairs[:, (band[pairs[0]] == band[pairs[1]]).all(axis=1)]
        links.append(pairs[:, (signatures[pairs[0]] == signatures[pairs[1]]).mean(axis=1) >= SHARED])
    firsts, seconds = np.hstack(links)
    graph = sparse.coo_array((np.ones(len(firsts)), (firsts, seconds)), (len(texts), len(texts)))
    return connected_components(graph, directed=False)[1].astype(np.intp)


def _keys(texts: Sequence[str]) -> Iterator[str]:
    """The words' sounds, so that a post and its Banglish are alike. Other scripts, such as Marathi's, go by letters."""
    tokens = Tokens(texts)
    sounds = np.where(tokens.is_word, np.array(tokens.sounds.strings, object), "").tolist()
    by_sound = tokens.per_text(tokens.is_word) > 2 * tokens.per_text(tokens.kinds == Kind.FOREIGN)
    for text, (start, end), sounded in zip(texts, pairwise(tokens.bounds.tolist()), by_sound, strict=True):
        if sounded:
            yield "".join(sounds[start:end])
        else:
            yield "".join(filter(str.isalpha, unicodedata.normalize("NFC", text).casefold())) or text


def _signatures(keys: list[str]) -> np.ndarray:
    keys = [key.ljust(_PIECE) for key in keys]
    points = np.frombuffer("".join(keys).encode("utf-32-le", "replace"), np.uint32).astype(np.uint64)
    lengths = np.array(list(map(len, keys)))
    counts = lengths - _PIECE + 1
    starts = ranges(bounds_of(lengths)[:-1], counts)
    pieces: Hashes = np.zeros(len(starts), np.uint64)
    for offset in range(_PIECE):
        pieces = mix(pieces + points[starts + offset])
    firsts, seeds = bounds_of(counts)[:-1], np.arange(_BANDS * _ROWS, dtype=np.uint64)
    return np.column_stack([np.minimum.reduceat(mix(pieces + seed), firsts).astype(np.uint32) for seed in seeds])

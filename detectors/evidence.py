"""The words and phrases that decided a label."""

from itertools import pairwise

import numpy as np

from lexicons.arrays import Flags, Indices, bounds_of, lengths_of, ranges, where
from lexicons.lookup import MISSING, HashTable
from lexicons.tokens import Tokens

MOST_PIECES = 5
LONGEST_PIECE = 80
# A word is evidence if it weighs at least this share of the post's weightiest, or is a listed word of its label.
_SHARE_OF_TOP = 0.3
# Stop words help the model to read a sentence, but tell an analyst little.
_STOP_WORD_SHARE = 0.2
_LISTED_LEAD = 1000  # more than any weight


def pick_evidence(
    tokens: Tokens, posts: Indices, weights: np.ndarray, listed: Flags, stop_words: HashTable
) -> tuple[list[tuple[str, ...]], Indices]:
    """For each post its evidence as written, and its most telling token. Listed words lead, then the weightiest.

    `weights` has one number for each token of these posts, end to end. Neighbouring words join into a phrase.
    """
    lengths = lengths_of(tokens.bounds)[posts]
    indices, owners = ranges(tokens.bounds[posts], lengths), np.repeat(np.arange(len(posts)), lengths)
    shares = np.where(stop_words.get(tokens.identities[indices]) == MISSING, tokens.is_word[indices], _STOP_WORD_SHARE)
    weights, listed = (weights * shares).round(3), listed[indices]
    tops = np.zeros(len(posts), weights.dtype)
    np.maximum.at(tops, owners, weights)
    chosen = where(((weights > 0) & (weights >= _SHARE_OF_TOP * tops[owners])) | listed)
    indices, owners, weights = indices[chosen], owners[chosen], (weights.clip(0) + _LISTED_LEAD * listed)[chosen]
    np.maximum.at(tops, owners, weights)

    anchors = tokens.bounds[posts]
    is_top = weights == tops[owners]
    anchors[owners[is_top][::-1]] = indices[is_top][::-1]

    firsts = where((np.diff(indices, prepend=-2) != 1) | (np.diff(owners, prepend=-1) != 0))
    lasts = np.append(firsts, len(indices))[1:] - 1
    order = np.lexsort((-np.add.reduceat(weights, firsts), owners[firsts]))
    pieces = [piece[:LONGEST_PIECE] for piece in tokens.as_written(indices[firsts[order]], indices[lasts[order]])]
    edges = bounds_of(np.bincount(owners[firsts], minlength=len(posts))).tolist()
    return [tuple(dict.fromkeys(pieces[start:end]))[:MOST_PIECES] for start, end in pairwise(edges)], anchors

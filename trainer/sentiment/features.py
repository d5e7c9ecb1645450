"""What our method sees of a text: its tokens' character n-grams, what the rules find and an encoder's numbers."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

from lexicons.sentiment import VaderRules
from lexicons.tokens import Tokens
from lexicons.valences import Role
from trainer.sentiment.encoder import Encoder
from trainer.sentiment.words import in_own_script, token_strings

SLOTS = 1 << 20
# Hashed, so that a saved model lists none of its training texts' words.
_GRAMS = HashingVectorizer(analyzer="char_wb", ngram_range=(2, 5), n_features=SLOTS, alternate_sign=False, norm=None)
_MODIFIERS = (Role.NEGATION_AFTER, Role.NEGATION_BEFORE, Role.BOOSTER, Role.DAMPENER, Role.CONTRAST)
RULE_COLUMNS = 2 + len(_MODIFIERS)


class Features(NamedTuple):
    """A row for each text, of n-gram counts and of dense numbers, the first `RULE_COLUMNS` of which are the rules'.

    `texts` are as the encoder reads them.
    """

    texts: Sequence[str]
    counts: sparse.csr_matrix
    dense: np.ndarray


@cache
def _rules() -> VaderRules:
    return VaderRules({})


def features_of(tokens: Tokens, encoder: Encoder | None) -> Features:
    read = in_own_script(tokens)
    grams, kinds = token_grams(read)
    uses = sparse.csr_matrix((np.ones(len(kinds)), (read.owners, kinds)), (len(read.texts), grams.shape[0]))
    embedded = [encoder.embed(read.texts)] if encoder else []
    return Features(read.texts, uses @ grams, np.hstack([_found_by_rules(tokens), *embedded], dtype=np.float32))


def _found_by_rules(tokens: Tokens) -> np.ndarray:
    """Each text's praise, its blame, and whether it has each kind of modifier.

    Not the compound score: that holds the leanings, which were learned from sets that the studies are scored on.
    """
    rules = _rules()
    (scored, valences), roles = rules.valences(tokens), rules.lexicon.roles[rules.lexicon.find(tokens)]
    sums = (np.bincount(tokens.owners[scored], (sign * valences).clip(0), len(tokens.texts)) for sign in (1, -1))
    modifiers = (tokens.per_text(roles == role) > 0 for role in _MODIFIERS)
    return np.column_stack([*(np.tanh(total / 2) for total in sums), *modifiers])


def token_grams(tokens: Tokens) -> tuple[sparse.csr_matrix, list[int]]:
    """The n-grams of each distinct token, cut only once, and each token's row among them."""
    rows = {"": 0}  # scikit-learn refuses an empty batch
    kinds = [rows.setdefault(token, len(rows)) for token in token_strings(tokens)]
    return _GRAMS.transform(rows), kinds


def weighted(counts: sparse.csr_matrix, scales: np.ndarray) -> sparse.csr_matrix:
    """Rows of unit length, in which a repeat counts for less."""
    return normalize(counts.log1p() @ sparse.diags(scales))

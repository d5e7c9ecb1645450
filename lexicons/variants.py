"""Misspellings of long words, found with rapidfuzz once for each distinct token."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from lexicons.arrays import Indices
from lexicons.lookup import MISSING, HashTable
from lexicons.matching import Forms
from lexicons.tokens import Tokens

# Among shorter words one letter makes another word: ঝামেলা and মেলা, মামলা and হামলা.
SHORTEST_SOUND = 7
SHARED_START = 3
CACHED_TOKENS = 50_000
_NO_VOWELS = str.maketrans("R", "r", "aeiuw")


class VariantMatcher:
    """Accepts one letter too many or too few inside a word, or another vowel, but never another consonant."""

    def __init__(self, words: Sequence[str]) -> None:
        forms = Forms(words)
        sounds = forms.tokens.sounds
        long = sounds.lengths[forms.tokens.bounds[forms.words]] >= SHORTEST_SOUND
        self._starts = HashTable(sounds.prefixes(SHARED_START)[forms.order[long]], forms.words[long])
        self._by_start: dict[str, dict[str, int]] = defaultdict(dict)
        for form, word in zip(forms.order[long].tolist(), forms.words[long].tolist(), strict=True):
            self._by_start[sounds.strings[form][:SHARED_START]].setdefault(sounds.strings[form], word)
        self._nearest = lru_cache(CACHED_TOKENS)(self._search)

    def fill_in(self, found: Indices, tokens: Tokens) -> None:
        """Put the word that a token is a misspelling of where `found` has none."""
        sounds = tokens.sounds
        unmatched = np.flatnonzero((found == MISSING) & (sounds.lengths >= SHORTEST_SOUND) & (sounds.lengths < 32))
        unmatched = unmatched[self._starts.get(sounds.prefixes(SHARED_START)[unmatched]) != MISSING]
        found[unmatched] = [self._nearest(sounds.strings[token]) for token in unmatched.tolist()]

    def _search(self, sound: str) -> int:
        from rapidfuzz import process  # most runs on one post never get here
        from rapidfuzz.distance import Indel

        forms = self._by_start[sound[:SHARED_START]]
        for form, distance, _ in process.extract(sound, forms.keys(), scorer=Indel.distance, score_cutoff=2):
            same_consonants = form.translate(_NO_VOWELS) == sound.translate(_NO_VOWELS)
            if same_consonants or (distance == 1 and form[-2:] == sound[-2:]):
                return forms[form]
        return MISSING

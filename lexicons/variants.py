"""Misspellings of long words, found with rapidfuzz once for each distinct token."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from lexicons.arrays import Indices
from lexicons.lookup import MISSING, HashTable
from lexicons.matching import Forms
from lexicons.memo import Memo
from lexicons.tokens import Tokens

# Among shorter words one letter makes another word: ঝামেলা and মেলা, মামলা and হামলা.
SHORTEST_SOUND = 7
SHARED_START = 3
_NO_VOWELS = str.maketrans("R", "r", "aeiuw")
_EASILY_LOST = str.maketrans("", "", "nrh")


class VariantMatcher:
    """Accepts other vowels inside a word, or a lost n, r or h. Another consonant or ending makes another word."""

    def __init__(self, words: Sequence[str], ignored: Sequence[str] = ()) -> None:
        self._ignored = set(Tokens(ignored).sounds.strings)
        forms = Forms(words)
        sounds = forms.tokens.sounds
        long = sounds.lengths[forms.tokens.bounds[forms.words]] >= SHORTEST_SOUND
        self._starts = HashTable(sounds.prefixes(SHARED_START)[forms.order[long]], forms.words[long])
        self._by_start: dict[str, dict[str, int]] = defaultdict(dict)
        for form, word in zip(forms.order[long].tolist(), forms.words[long].tolist(), strict=True):
            self._by_start[sounds.strings[form][:SHARED_START]].setdefault(sounds.strings[form], word)
        self._nearest = Memo()

    def fill_in(self, found: Indices, tokens: Tokens) -> None:
        """Put the word that a token is a misspelling of where `found` has none."""
        sounds = tokens.sounds
        unmatched = np.flatnonzero((found == MISSING) & (sounds.lengths >= SHORTEST_SOUND) & (sounds.lengths < 32))
        unmatched = unmatched[self._starts.get(sounds.prefixes(SHARED_START)[unmatched]) != MISSING]
        found[unmatched] = self._nearest.get(
            sounds.hashes[unmatched], lambda index: self._search(sounds.strings[unmatched[index]])
        )

    def _search(self, sound: str) -> int:
        from rapidfuzz import process  # most runs on one post never get here
        from rapidfuzz.distance import Indel

        if sound in self._ignored:
            return MISSING
        forms = self._by_start[sound[:SHARED_START]]
        for form, distance, _ in process.extract(sound, forms.keys(), scorer=Indel.distance, score_cutoff=2):
            same_consonants = form.translate(_NO_VOWELS) == sound.translate(_NO_VOWELS)
            lost_one = len(form) > len(sound) and form.translate(_EASILY_LOST) == sound.translate(_EASILY_LOST)
            if form[-1] == sound[-1] and (same_consonants or (lost_one and distance == 1)):
                return forms[form]
        return MISSING

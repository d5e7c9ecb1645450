"""Misspellings of long words, found with rapidfuzz once for each distinct token."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from lexicons.arrays import Indices, where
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
        for form, word in zip(sounds.only(forms.order[long]).strings, forms.words[long].tolist(), strict=True):
            self._by_start[form[:SHARED_START]].setdefault(form, word)
        self._nearest = Memo()

    def fill_in(self, found: Indices, tokens: Tokens) -> None:
        """Put the word that a token is a misspelling of where `found` has none."""
        sounds = tokens.sounds
        unmatched = where((found == MISSING) & (sounds.lengths >= SHORTEST_SOUND) & (sounds.lengths < 32))
        unmatched = unmatched[self._starts.get(sounds.prefixes(SHARED_START)[unmatched]) != MISSING]
        found[unmatched] = self._nearest.get(
            sounds.hashes[unmatched], lambda new: map(self._search, sounds.only(unmatched[new]).strings)
        )

    def _search(self, sound: str) -> int:
        if sound in self._ignored:
            return MISSING
        forms = self._by_start[sound[:SHARED_START]]
        for form, distance, _ in _near()(sound, forms.keys()):
            if form[-1] == sound[-1] and _is_slip(sound, form, distance):
                return forms[form]
        return MISSING


@cache
def _near() -> Callable[[str, Iterable[str]], list[tuple[str, float, int]]]:
    from rapidfuzz import process  # most runs on one post never get here
    from rapidfuzz.distance import Indel

    return partial(process.extract, scorer=Indel.distance, score_cutoff=2)


def _is_slip(sound: str, form: str, distance: float) -> bool:
    if distance == 1 and len(form) > len(sound) and form.translate(_EASILY_LOST) == sound.translate(_EASILY_LOST):
        return True
    return form.translate(_NO_VOWELS) == sound.translate(_NO_VOWELS)

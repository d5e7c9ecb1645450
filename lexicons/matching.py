"""Finds listed words and phrases among a batch's tokens, in either script and with any ending."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from lexicons.arrays import Hashes, Indices, lengths_of, mix, ranges, where
from lexicons.files import OwnLexicons, read_rows, spellings
from lexicons.letters import Kind
from lexicons.lookup import MISSING, HashTable
from lexicons.memo import Memo
from lexicons.tokens import Tokens
from lexicons.typed import can_stand_for

# Shorter sounds are shared by too many words.
SHORTEST_SOUND = 3
SHORTEST_SURE_SOUND = 6
LONGEST_PHRASE = 6
_DOUBTFUL = MISSING - 1
_VOWELS = set("অআইঈউঊএঐওঔািীুূেৈোৌ")


@cache
def _endings(rare: bool) -> dict[str, list[str]]:
    rows = (row.fields for row in read_rows("endings.tsv", "after usual rare", 2, {}))
    return {after: spellings("", f"{usual},{others}" if rare else usual) for after, usual, others in rows}


class Forms:
    """Every inflected form of some words: the bare words first, in their order, and then the rest."""

    def __init__(self, words: Sequence[str], inflected: int | None = None, rare_endings: bool = True) -> None:
        """Only the first `inflected` words take endings, if that is given."""
        endings = _endings(rare_endings)
        texts = [_inflections(word, endings) for word in words[:inflected]]
        self.tokens = tokens = Tokens([*texts, *words[len(texts) :]])
        bare = np.zeros(len(tokens), bool)
        bare[tokens.bounds[:-1][lengths_of(tokens.bounds) > 0]] = True
        self.order = np.argsort(~bare, kind="stable")
        self.words: Indices = tokens.owners[self.order]


def _inflections(word: str, endings: dict[str, list[str]]) -> str:
    after = "latin" if word.isascii() else "vowel" if word[-1] in _VOWELS else "consonant"
    return word + f" {word}".join(endings[after])


class WordMatcher:
    """A Bengali token must be spelt like a word; a Latin one may also just sound like it.

    Of several words the first wins. The `ignored` words are never taken for an inflection or a sound of another.
    The `exact` words, numbered on from `words`, take no endings, and those in Latin letters match only as spelt.
    A long list loads much faster without the `rare_endings`.
    """

    def __init__(
        self, words: Sequence[str], ignored: Sequence[str] = (), exact: Sequence[str] = (), rare_endings: bool = True
    ) -> None:
        self._forms = forms = Forms([*words, *exact, *ignored], len(words), rare_endings)
        self._inflected = len(words)
        self._first_ignored = len(words) + len(exact) if ignored else None
        self._by_spelling = HashTable(forms.tokens.identities[forms.order], forms.words)

    @cached_property
    def _by_sound(self) -> "_SoundMatcher":
        return _SoundMatcher(self._forms, self._inflected)

    def find(self, tokens: Tokens) -> Indices:
        """For each token, the index of the word that it is, or `MISSING`."""
        found = self._by_spelling.get(tokens.identities)
        latin = where((tokens.kinds == Kind.LATIN) & (found == MISSING))
        if len(latin):
            found[latin] = self._by_sound.find(tokens, latin)
        if self._first_ignored is not None:
            found[found >= self._first_ignored] = MISSING
        return found


class _SoundMatcher:
    """A long word is known by its sound alone. For a short one, the letters that were typed must also fit."""

    def __init__(self, forms: Forms, inflected: int) -> None:
        # The words without endings are the everyday ones, so theirs is the first claim to a sound.
        tokens, first = forms.tokens, np.argsort(forms.words < inflected, kind="stable")
        order, words = forms.order[first], forms.words[first]
        stem_sounds = tokens.sounds.lengths[tokens.bounds[words]]
        heard = (stem_sounds >= SHORTEST_SOUND) & ((tokens.kinds[order] == Kind.BENGALI) | (words < inflected))
        hashes, short = tokens.sounds.hashes[order], stem_sounds < SHORTEST_SURE_SOUND
        self._words = HashTable(hashes[heard], np.where(short, _DOUBTFUL, words)[heard])
        by_sound = where(heard & short)[hashes[heard & short].argsort(kind="stable")]
        self._spellings, self._hashes = tokens.spellings, hashes[by_sound]
        self._short_forms = np.array([order, words, stem_sounds])[:, by_sound]
        self._fitting = Memo()

    def find(self, tokens: Tokens, latin: Indices) -> Indices:
        found = self._words.get(tokens.sounds.hashes[latin])
        if len(doubtful := where(found == _DOUBTFUL)):
            asked = latin[doubtful]
            found[doubtful] = self._fitting.get(tokens.identities[asked], lambda new: self._fit(tokens, asked[new]))
        return found

    def _fit(self, tokens: Tokens, asked: Indices) -> list[int]:
        """For each of these tokens, the first word of its sound that it can stand for."""
        firsts, ends = (self._hashes.searchsorted(tokens.sounds.hashes[asked], side) for side in ("left", "right"))
        forms, words, stem_sounds = self._short_forms[:, ranges(firsts, ends - firsts)]
        typed, found = tokens.spellings.only(asked).strings, [MISSING] * len(asked)
        askers = np.arange(len(asked)).repeat(ends - firsts).tolist()
        candidates = zip(askers, self._spellings.only(forms).strings, words.tolist(), stem_sounds.tolist(), strict=True)
        for asker, form, word, sounds in candidates:
            if found[asker] == MISSING and can_stand_for(typed[asker], form, sounds):
                found[asker] = word
        return found


class PhraseMatches(NamedTuple):
    firsts: Indices
    lasts: Indices
    phrases: Indices


class PhraseMatcher:
    """Phrases match by the sounds of their words' stems: several words together are rarely a look-alike."""

    def __init__(self, phrases: Sequence[str]) -> None:
        tokens = Tokens(phrases)
        words = sorted(dict.fromkeys(tokens.as_written(np.arange(len(tokens)))), key=len)
        forms = Forms(words)
        # In order of length, so that মিছিলের is a form of মিছিল even where a phrase has it as it stands.
        bases = HashTable(forms.tokens.sounds.hashes, forms.tokens.owners)
        stem_of_word = bases.get(forms.tokens.sounds.hashes[forms.tokens.bounds[:-1]])
        self._stems = HashTable(forms.tokens.sounds.hashes, stem_of_word[forms.tokens.owners])
        stems, lengths = self._stems.get(tokens.sounds.hashes), lengths_of(tokens.bounds)
        keys = np.zeros(len(phrases), np.uint64)
        for offset in range(LONGEST_PHRASE):
            longer = where(lengths > offset)
            keys[longer] = _extended(keys[longer], stems[tokens.bounds[longer] + offset])
        self._phrases = HashTable(keys, np.arange(len(phrases)))

    def find(self, tokens: Tokens) -> PhraseMatches:
        stems = np.append(self._stems.get(tokens.sounds.hashes), MISSING)
        owners = np.append(tokens.owners, MISSING)
        firsts = where(stems != MISSING)
        keys = _extended(np.zeros(len(firsts), np.uint64), stems[firsts])
        matches = []
        for offset in range(1, LONGEST_PHRASE):
            going = (stems[firsts + offset] != MISSING) & (owners[firsts + offset] == owners[firsts])
            firsts = firsts[going]
            keys = _extended(keys[going], stems[firsts + offset])
            phrases = self._phrases.get(keys)
            hit = phrases != MISSING
            matches.append((firsts[hit], firsts[hit] + offset, phrases[hit]))
            if not len(firsts):
                break
        return PhraseMatches(*map(np.concatenate, zip(*matches, strict=True)))


def _extended(keys: Hashes, stems: Indices) -> Hashes:
    return mix(keys + (stems + 1).view(np.uint64))


def listed_words(name: str, own: OwnLexicons) -> list[str]:
    return [word for row in read_rows(name, "word spellings", 1, own) for word in spellings(*row.fields)]


def stop_words(own: OwnLexicons) -> list[str]:
    return listed_words("stopwords.txt", own)


def look_alikes(own: OwnLexicons) -> list[str]:
    """Everyday words that are not the listed word which they resemble."""
    return listed_words("lookalikes.txt", own)

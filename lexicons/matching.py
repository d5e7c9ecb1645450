"""Finds listed words and phrases among a batch's tokens, in either script and with any ending."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from lexicons.arrays import Hashes, Indices, mix
from lexicons.files import OwnLexicons, read_rows, spellings
from lexicons.letters import Kind
from lexicons.lookup import MISSING, HashTable
from lexicons.tokens import Tokens

# Shorter sounds are shared by too many words.
SHORTEST_SOUND = 3
LONGEST_PHRASE = 6
_VOWELS = set("অআইঈউঊএঐওঔািীুূেৈোৌ")


@cache
def _endings() -> dict[str, list[str]]:
    rows = read_rows("endings.tsv", "after endings", 2, {})
    return {after: ["", *endings.split(",")] for after, endings in (row.fields for row in rows)}


class Forms:
    """Every inflected form of some words: the bare words first, in their order, and then the rest."""

    def __init__(self, words: Sequence[str]) -> None:
        self.tokens = tokens = Tokens([_inflections(word) for word in words])
        bare = np.zeros(len(tokens), bool)
        bare[tokens.bounds[:-1][np.diff(tokens.bounds) > 0]] = True
        self.order = np.argsort(~bare, kind="stable")
        self.words: Indices = tokens.owners[self.order]


def _inflections(word: str) -> str:
    after = "latin" if word.isascii() else "vowel" if word[-1] in _VOWELS else "consonant"
    return word + f" {word}".join(_endings()[after])


class WordMatcher:
    """A Bengali token must be spelt like a word; a Latin one may also just sound like it.

    Of several words the first wins. The `ignored` words are never taken for an inflection or a sound of another.
    The `exact` words, numbered on from `words`, match only as they are spelt.
    """

    def __init__(self, words: Sequence[str], ignored: Sequence[str] = (), exact: Sequence[str] = ()) -> None:
        self._forms, self._blockers = forms, blockers = Forms(words), Tokens(ignored)
        spelt, bare, rigid = forms.tokens.identities[forms.order], len(words), Tokens(exact)
        by_priority = (
            (spelt[:bare], forms.words[:bare]),
            (blockers.identities, np.full(len(blockers), MISSING)),
            (rigid.identities, rigid.owners + bare),
            (spelt[bare:], forms.words[bare:]),
        )
        self._by_spelling = HashTable(*map(np.concatenate, zip(*by_priority, strict=True)))

    @cached_property
    def _by_sound(self) -> HashTable:
        forms, blockers = self._forms, self._blockers
        return HashTable(
            np.concatenate([blockers.sounds.hashes, forms.tokens.sounds.hashes[forms.order]]),
            np.concatenate([np.full(len(blockers), MISSING), forms.words]),
        )

    def find(self, tokens: Tokens) -> Indices:
        """For each token, the index of the word that it is, or `MISSING`."""
        found = self._by_spelling.get(tokens.identities)
        latin = np.flatnonzero(tokens.kinds == Kind.LATIN)
        if len(latin):
            latin = latin[(found[latin] == MISSING) & (tokens.sounds.lengths[latin] >= SHORTEST_SOUND)]
            found[latin] = self._by_sound.get(tokens.sounds.hashes[latin])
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
        stems, lengths = self._stems.get(tokens.sounds.hashes), np.diff(tokens.bounds)
        keys = np.zeros(len(phrases), np.uint64)
        for offset in range(LONGEST_PHRASE):
            longer = np.flatnonzero(lengths > offset)
            keys[longer] = _extended(keys[longer], stems[tokens.bounds[longer] + offset])
        self._phrases = HashTable(keys, np.arange(len(phrases)))

    def find(self, tokens: Tokens) -> PhraseMatches:
        stems = np.append(self._stems.get(tokens.sounds.hashes), MISSING)
        owners = np.append(tokens.owners, MISSING)
        firsts = np.flatnonzero(stems != MISSING)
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


def stop_words(own: OwnLexicons) -> list[str]:
    return [word for row in read_rows("stopwords.txt", "word spellings", 1, own) for word in spellings(*row.fields)]

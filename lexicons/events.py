"""The event words and phrases: common ones, and those of each kind of gathering."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexicons.arrays import Indices
from lexicons.files import OwnLexicons, read_rows, spellings
from lexicons.lookup import HashTable
from lexicons.matching import LONGEST_PHRASE, PhraseMatcher, PhraseMatches, WordMatcher, look_alikes, stop_words
from lexicons.tokens import Tokens
from lexicons.variants import VariantMatcher

CLASSES = ("none", "celebrating", "protesting", "religious", "common")


class EventMatches(NamedTuple):
    """For each token, the class of the word that it is and of the phrase that it lies in, as indices of `CLASSES`."""

    word_classes: Indices
    phrase_classes: Indices
    phrases: PhraseMatches


class EventLexicon:
    def __init__(self, own: OwnLexicons) -> None:
        rows = list(read_rows("events.tsv", "class entry spellings", 2, own))
        listed = [(row, spelling) for row in rows for spelling in spellings(*row.fields[1:])]
        tokens = Tokens([spelling for _, spelling in listed])
        words: dict[str, int] = {}
        phrases: dict[str, int] = {}
        for (row, spelling), length in zip(listed, np.diff(tokens.bounds).tolist(), strict=True):
            name = row.fields[0].lower()
            if name not in CLASSES[1:]:
                raise row.error(f"the class {name!r} is none of {', '.join(CLASSES[1:])}")
            if not 1 <= length <= LONGEST_PHRASE:
                raise row.error(f"{spelling!r} must have 1 to {LONGEST_PHRASE} words")
            (words if length == 1 else phrases).setdefault(spelling, CLASSES.index(name))
        self._word_list, self._phrase_list = list(words), list(phrases)
        # The last class, none, is the one that `MISSING` picks.
        self._word_classes = np.array([*words.values(), 0])
        self._phrase_classes = np.array(list(phrases.values()))
        stops = Tokens(stop_words(own))
        self.stop_words = HashTable(stops.identities, stops.owners)
        self._ignored = [*stops.texts, *look_alikes(own)]
        self._words = WordMatcher(self._word_list, self._ignored)
        self._phrases = PhraseMatcher(self._phrase_list)

    @cached_property
    def _variants(self) -> VariantMatcher:
        return VariantMatcher(self._word_list, self._ignored)

    def word_classes(self, tokens: Tokens) -> Indices:
        """The quick part of `match`: no phrases and no misspellings."""
        return self._word_classes.take(self._words.find(tokens))

    def match(self, tokens: Tokens) -> EventMatches:
        words = self._words.find(tokens)
        self._variants.fill_in(words, tokens)
        phrases = self._phrases.find(tokens)
        phrase_classes = np.zeros(len(tokens), np.intp)
        for offset in range(LONGEST_PHRASE):
            phrase_classes[np.minimum(phrases.firsts + offset, phrases.lasts)] = self._phrase_classes[phrases.phrases]
        return EventMatches(self._word_classes[words], phrase_classes, phrases)

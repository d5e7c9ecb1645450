"""A post's time words as a string with one letter each, so that their grammar can be regular expressions."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexicons.arrays import where
from lexicons.passages import Passages, Strings
from lexicons.phrasebook import Mentions
from lexicons.times import TimeWord

_SENTENCE_END = re.compile("[।!?]")
_OTHER_WORDS = TimeWord(" ", 0)
# A day, an hour or "now". The other time words tell nothing without one.
_TELLING = re.compile("[MBTWDKHdZPpjhcm]|N[-/.:]N")
# In a very long post only this many letters on each side of the event's word are weighed.
_MOST_LETTERS = 250


class TimeWords(NamedTuple):
    """The letters are those of `lexicons.times`, and marks stand for themselves. A space is a run of other words."""

    codes: str
    words: list[TimeWord]
    tokens: list[int]
    anchor: int  # where the word that tells of the event is, among the letters
    anchor_token: int
    spellings: Strings

    def value(self, at: int) -> int:
        return self.words[at].value

    def value_of(self, match: re.Match[str], group: str) -> int | None:
        at = match.start(group)
        return None if at < 0 else self.words[at].value

    def word(self, at: int) -> str:
        return self.spellings[self.tokens[at]]

    def is_inflected(self, at: int) -> bool:
        """Whether there is a word here, and it is more than the bare টা or a number with it."""
        return at >= 0 and not self.word(at).endswith(("টা", "ta"))

    def remoteness(self, at: int) -> float:
        """How far a word is from the one that tells of the event: one for each sentence, and a little for each word."""
        start, end = (at, self.anchor) if at < self.anchor else (self.anchor, at)
        sentences = len(_SENTENCE_END.split(self.codes[start:end], 2)) - 1
        return sentences + min(abs(self.tokens[at] - self.anchor_token), 25) / 25

    def before(self, at: int) -> str:
        """The letters before this one, as far as the sentence goes but no more than a dozen."""
        return _SENTENCE_END.split(self.codes[max(0, at - 12) : at])[-1]

    def after(self, at: int) -> str:
        return _SENTENCE_END.split(self.codes[at : at + 12], 1)[0]


def time_words(text: Passages, mentions: Mentions[TimeWord], anchors: Sequence[int]) -> Iterator[TimeWords | None]:
    """Each passage's time words, or None if they tell nothing."""
    firsts, ends, senses, bounds = mentions
    spaced = firsts != np.concatenate([[-1], ends[:-1]])
    spaced[bounds[where(bounds < len(firsts))]] = True
    # Each mention takes one letter, or two with the space before it.
    sources = np.arange(len(firsts)).repeat(spaced + 1)
    is_space = np.append(sources[:-1] == sources[1:], False)[: len(sources)]
    meanings = [*[sense.meaning for sense in senses], _OTHER_WORDS]
    words = list(map(meanings.__getitem__, np.where(is_space, -1, sources).tolist()))
    codes, tokens = "".join([word.code for word in words]), (firsts[sources] - is_space).tolist()
    for (start, end), anchor in zip(pairwise(sources.searchsorted(bounds).tolist()), anchors, strict=True):
        if not _TELLING.search(codes, start, end):
            yield None
            continue
        at = bisect(tokens, anchor - 1, start, end)
        start, end = max(start, at - _MOST_LETTERS), min(end, at + _MOST_LETTERS)
        yield TimeWords(codes[start:end], words[start:end], tokens[start:end], at - start, anchor, text.spellings)

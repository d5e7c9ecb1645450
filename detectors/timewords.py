"""A post's time words as a string with one letter each, so that their grammar can be regular expressions."""

import re
from collections.abc import Sequence

from lexicons.phrasebook import Mention
from lexicons.times import TimeWord

_SENTENCE_END = re.compile("[।!?]")


class TimeWords:
    """The letters are those of `lexicons.times.KINDS`, and marks stand for themselves.

    N is one or two digits, Y a year and x any other number. A space stands for a run of other words.
    """

    def __init__(self, mentions: Sequence[Mention[TimeWord]], words: Sequence[str], anchor: int) -> None:
        codes: list[str] = []
        self.values: list[int] = []
        self._tokens: list[int] = []
        self._anchor = 0
        last = -1
        for first, end, meanings, _ in mentions:
            code, value = meanings[0] if meanings else _number(words[first])
            if first != last:
                codes.append(" ")
                self.values.append(0)
                self._tokens.append(first - 1)
            if first <= anchor:
                self._anchor = len(codes) + (end <= anchor)
            codes.append(code)
            self.values.append(value)
            self._tokens.append(first)
            last = end
        self.codes = "".join(codes)
        self._anchor_token, self._words = anchor, words

    def value(self, match: re.Match[str], group: str) -> int | None:
        at = match.start(group)
        return None if at < 0 else self.values[at]

    def word(self, at: int) -> str:
        return self._words[self._tokens[at]]

    def is_inflected(self, at: int) -> bool:
        """Whether there is a word here, and it is more than the bare টা or a number with it."""
        return at >= 0 and not self.word(at).endswith(("টা", "ta"))

    def remoteness(self, at: int) -> float:
        """How far a word is from the one that tells of the event: one for each sentence, and a little for each word."""
        between = self.codes[min(at, self._anchor) : max(at, self._anchor)]
        return min(len(_SENTENCE_END.findall(between)), 2) + min(abs(self._tokens[at] - self._anchor_token), 25) / 25

    def sentence(self, at: int) -> tuple[str, str]:
        """The letters before and after this one, as far as the sentence goes but no more than a dozen."""
        before, after = self.codes[max(0, at - 12) : at], self.codes[at : at + 12]
        return _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after)[0]


def _number(digits: str) -> TimeWord:
    if len(digits) <= 2:
        return TimeWord("N", int(digits))
    return TimeWord("Y", int(digits)) if len(digits) == 4 and "1400" <= digits < "2200" else TimeWord("x", 0)

"""Banglish to Bengali, word for word: real words are ranked by spelling, frequency and their neighbours."""

import re
from collections.abc import Sequence

import numpy as np

from lexicons.arrays import Indices
from lexicons.files import OwnLexicons
from lexicons.masking import NOT_WORDS
from lexicons.transliteration_model import EDGE, TransliterationModel
from lexicons.transliteration_spelling import IMPOSSIBLE, LONGEST_WORD
from lexicons.transliteration_words import CHOICES, Choice, WordChooser, plainly_typed

_LATIN = "A-Za-z\u00c0-\u024f\u0300-\u036f"
# Every repeat that can fail is bounded or starts only at a word's edge, so a long line costs time in proportion.
_UNTOUCHED = (
    NOT_WORDS.pattern,
    r"(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+",  # e-mail addresses
    r"(?<![\w-])(?:[a-z0-9-]{1,63}\.){1,4}(?:com|net|org|info|gov|edu|bd|io|me|ly|be|tv|xyz|gl)\b(?:[/?]\S*)?",
    r"[a-z]{2,10}://\S+",
    r"[@#]\w+(?:[.-]\w+)*",  # handles and hashtags
    r"&[a-z]{2,6};",
    r"(?<![a-z])[:;]-?[dpov]\b|\bxd\b",  # faces
    rf"[{_LATIN}]+\d[{_LATIN}\d]*|(?<=\d)(?:[a-z]|st|nd|rd|th)\b",  # mp3, 4G, 21st; but 5ta and 10tk hold a word
)
_PIECES = re.compile(rf"(?:{'|'.join(_UNTOUCHED)})|([{_LATIN}]+(?:['’][a-z]+)?)", re.IGNORECASE)
_REMEMBERED_WORDS = 100_000
_WORDS_AT_ONCE = 20_000
_NEIGHBOURS = 2  # on each side


class Transliterator:
    def __init__(self, own: OwnLexicons | None = None, model: TransliterationModel | None = None) -> None:
        self._model = model or TransliterationModel.load()
        self._chooser = WordChooser(self._model, own or {})
        self._remembered: dict[str, list[Choice]] = {}

    def transliterate(self, texts: Sequence[str]) -> list[str]:
        """Each text with its Latin words in Bengali. All else stays: links, handles, numbers, emoji and Bengali."""
        cuts = list(map(cut_at_words, texts))
        words = iter(self.read([word for pieces in cuts for word in in_runs(pieces)]))
        for pieces in cuts:
            pieces[1::2] = [next(filter(None, words)) for _ in pieces[1::2]]
        return list(map("".join, cuts))

    def read(self, typed: list[str]) -> list[str]:
        """The Bengali of each word. An empty string parts two runs of words."""
        bengali: list[str] = []
        for start in range(0, len(typed), _WORDS_AT_ONCE):
            margin = min(start, _NEIGHBOURS)
            read = self._read(typed[start - margin : start + _WORDS_AT_ONCE + _NEIGHBOURS])
            bengali += read[margin : margin + _WORDS_AT_ONCE]
        return bengali

    def _read(self, typed: list[str]) -> list[str]:
        numbers = {word: number for number, word in enumerate(dict.fromkeys(typed))}
        choices = self._choices(list(numbers))
        table = np.full((len(choices), CHOICES, 2), (IMPOSSIBLE, EDGE))
        for row, options in zip(table, choices, strict=True):
            row[: len(options)] = [option[:2] for option in options]
        order = list(map(numbers.__getitem__, typed))
        best = self._best_in_context(*table[order].transpose(2, 0, 1))
        return [choices[number][choice].text for number, choice in zip(order, best.tolist(), strict=True)]

    def _choices(self, typed: list[str]) -> list[list[Choice]]:
        if len(self._remembered) > _REMEMBERED_WORDS:
            self._remembered.clear()
        self._remembered[""] = [Choice(0, EDGE, "")]
        new = [word for word in typed if word not in self._remembered]
        self._remembered.update(zip(new, self._chooser.choices(list(map(plainly_typed, new))), strict=True))
        return list(map(self._remembered.__getitem__, typed))

    def _best_in_context(self, costs: Indices, words: Indices) -> Indices:
        """Viterbi's algorithm over the few words around each word, for all words at once."""
        possible = costs < IMPOSSIBLE
        links = np.zeros((len(words) - 1, CHOICES, CHOICES), np.intp)
        place, first, second = np.nonzero(possible[:-1, :, None] & possible[1:, None, :])
        links[place, first, second] = self._model.pair_costs(words[place, first], words[place + 1, second])
        from_left, from_right = np.zeros_like(costs), np.zeros_like(costs)
        for _ in range(_NEIGHBOURS):
            from_left[1:] = ((costs + from_left)[:-1, :, None] + links).min(axis=1)
            from_right[:-1] = ((costs + from_right)[1:, None, :] + links).min(axis=2)
        return (costs + from_left + from_right).argmin(axis=1)


def cut_at_words(text: str) -> list[str]:
    """What stays and the words to transliterate, by turns."""
    pieces: list[str] = []
    end = 0
    for match in _PIECES.finditer(text):
        word = match[1]
        if word and len(word) <= LONGEST_WORD and word.replace("’", "").isascii():
            pieces += (text[end : match.start()], word)
            end = match.end()
    return [*pieces, text[end:]]


def in_runs(pieces: list[str]) -> list[str]:
    """The words of a cut text, with an empty string at its edges and wherever more than a space parts two."""
    words = [""]
    for word, gap in zip(pieces[1::2], pieces[2::2], strict=True):
        words += (word,) if gap == " " else (word, "")
    return [*words, ""] if words[-1] else words

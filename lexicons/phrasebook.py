"""Finds a few thousand names of one or more words in the few posts that tell of an event.

`matching` inflects every entry when it loads, which suits a list that reads every post. Here the endings are taken off
each new token instead, so that a long list loads at once and a match knows which ending it had.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from lexicons.arrays import Indices, mix, where
from lexicons.memo import Memo
from lexicons.passages import Passages
from lexicons.tokens import Tokens

Meaning = TypeVar("Meaning")

# A shorter sound is shared by too many words. Bengali spelling varies less, so there a look-alike is likelier.
_SHORTEST_LATIN_SOUND = 6
_SHORTEST_BENGALI_SOUND = 7


class Ending(IntEnum):
    NONE = 0
    IN = 1
    OF = 2


# Each ending, and with None each other tail of one, so that a search from a word's end knows when to stop.
_Endings = dict[str, Ending | None]


def _endings(**spellings: str) -> tuple[_Endings, _Endings]:
    """Each ending as it is spelt and as it sounds. It is read on a stem, as its sound depends on its neighbour."""
    kinds = [Ending[name] for name, listed in spellings.items() for _ in listed.split()]
    tokens = Tokens([("p" if ending.isascii() else "প") + ending for ending in " ".join(spellings.values()).split()])
    spelt, sounded = (
        {word[cut:]: None for word in words.strings for cut in range(2, len(word))}
        | {word[1:]: kind for word, kind in zip(words.strings, kinds, strict=True) if word[1:]}
        for words in (tokens.spellings, tokens.sounds)
    )
    return spelt, sounded


_SPELT_ENDINGS, _SOUNDED_ENDINGS = _endings(
    NONE="ই ও কে বাসী বাসীর বাসীকে মুক্ত basi",
    OF="র ের য়ের এর েরও r er yer",
    IN="ে য় তে য়ে েই েও য়ও তেই তেও জুড়ে স্থ ত ো োত e y te ye ay ei jure",
)
_TAILS = ["", *_SOUNDED_ENDINGS]
_HEAD = 5  # sounds


class Sense(NamedTuple, Generic[Meaning]):
    """What one or more words mean, and the last one's ending."""

    meaning: Meaning
    ending: Ending
    opening: str  # their outlines, if a longer phrase begins with them


class Mentions(NamedTuple, Generic[Meaning]):
    """Passage `i` has the mentions `bounds[i]:bounds[i + 1]`."""

    firsts: Indices
    ends: Indices  # the token after each one's last
    senses: list[Sense[Meaning]]
    bounds: Indices


# A sense's number is its place in the list of senses, shifted left to make room for these flags.
_MEANS, _OPENS, _FLAG_BITS = 1, 2, 2
_Found = tuple[list[Meaning], Ending]


class Phrasebook(Generic[Meaning]):
    """One word must be spelt as listed, or be long and sound like it. Several words match by sound, spaced or not."""

    def __init__(
        self,
        entries: Sequence[tuple[str, Meaning]],
        if_several: Callable[[list[Meaning]], Meaning] = itemgetter(0),
        if_unsure: Callable[[Meaning], Meaning | None] | None = None,
        if_digits: Callable[[str], Meaning] | None = None,
    ) -> None:
        """`if_several` makes one meaning of all the entries that match, which come in the order listed.

        `if_unsure` gives what a Banglish word means whose sound is just too short to be trusted.
        `if_digits` gives what a number means. It must have few answers, since every sense is kept.
        """
        self._if_several, self._if_unsure, self._if_digits = if_several, if_unsure, if_digits
        self._by_spelling: dict[str, list[Meaning]] = {}
        self._by_sound: dict[str, list[Meaning]] = {}
        self._by_outline: dict[str, list[Meaning]] = {}
        self._phrases: dict[str, list[Meaning]] = {}
        self._openings: dict[str, set[str]] = {}  # with the letters that the next word can start with
        self._heads: set[str] = set()  # the first sounds of any form of any entry
        self._senses: list[Sense[Any]] = []  # those that only open a phrase mean None
        self._numbers: dict[Sense[Any], int] = {}
        self._lock, self._seen = threading.Lock(), Memo()
        tokens = Tokens([phrase for phrase, _ in entries])
        spellings, sounds, bounds = tokens.spellings.strings, tokens.sounds.strings, tokens.bounds.tolist()
        for (_, meaning), start, end in zip(entries, bounds, bounds[1:], strict=False):
            sound = "".join(sounds[start:end])
            self._by_spelling.setdefault("".join(spellings[start:end]), []).append(meaning)
            self._by_sound.setdefault(sound, []).append(meaning)
            self._by_outline.setdefault(_outline(sound), []).append(meaning)
            if end - start > 1:
                outlines = list(map(_outline, sounds[start:end]))
                for stop in range(1, len(outlines)):
                    self._openings.setdefault(" ".join(outlines[:stop]), set()).add(outlines[stop][0])
                self._phrases.setdefault(" ".join(outlines), []).append(meaning)
                self._heads.add(sounds[start][:_HEAD])
        for sound in self._by_sound:
            self._heads.update([sound[:_HEAD]] if len(sound) >= _HEAD else [(sound + tail)[:_HEAD] for tail in _TAILS])

    def find(self, text: Passages) -> Mentions[Meaning]:
        """Of mentions that overlap, the one that starts first counts, and then the longest."""
        numbers = self._seen.get(
            text.identities, lambda new: map(self._read_word, text.spellings.of(new), text.sounds.of(new))
        )
        lengths = np.ones(len(numbers), np.intp)
        for length, (firsts, phrases) in enumerate(self._phrases_in(text, numbers), 2):
            numbers[firsts], lengths[firsts] = phrases, length
        free, firsts = 0, where(lengths > 1)
        for first, end in zip(firsts.tolist(), (firsts + lengths[firsts]).tolist(), strict=True):
            if first >= free:
                numbers[first + 1 : end], free = 0, end
        firsts = where(numbers & _MEANS > 0)
        senses = list(map(self._senses.__getitem__, (numbers[firsts] >> _FLAG_BITS).tolist()))
        return Mentions(firsts, firsts + lengths[firsts], senses, firsts.searchsorted(text.bounds))

    def _phrases_in(self, text: Passages, words: Indices) -> Iterator[tuple[Indices, Indices]]:
        """The first tokens and the senses of the phrases of two words, then of three, and so on."""
        firsts = where(words & _OPENS > 0)
        numbers, ends = words[firsts], firsts + 1
        while len(going := where((numbers & _OPENS > 0) & (ends < text.bounds[text.owners[firsts] + 1]))):
            firsts, ends = firsts[going], ends[going] + 1
            numbers = self._extended(text, numbers[going], ends - 1)
            whole = numbers & _MEANS > 0
            yield firsts[whole], numbers[whole]

    def _extended(self, text: Passages, numbers: Indices, tokens: Indices) -> Indices:
        keys = mix(numbers.view(np.uint64)) + text.identities[tokens]
        return self._seen.get(keys, lambda new: map(self._read_on, numbers[new].tolist(), text.sounds.of(tokens[new])))

    def _read_word(self, spelling: str, sound: str) -> int:
        if not (latin := spelling.isascii()) and sound[:_HEAD] not in self._heads:
            return 0  # most new words end here
        if spelling.isdigit():
            return self._number(([self._if_digits(spelling)], Ending.NONE) if self._if_digits else None, sound)
        outline = _outline(sound)
        # Two Latin letters and an ending make too many other words: du-r, ju-te.
        found = _uninflect(spelling, self._by_spelling, _SPELT_ENDINGS, 4 if latin else 2)
        if not found and len(sound) >= (shortest := _SHORTEST_LATIN_SOUND if latin else _SHORTEST_BENGALI_SOUND):
            found = _uninflect(sound, self._by_sound, _SOUNDED_ENDINGS, shortest)
        if latin and not found:
            found = self._read_roughly(sound, outline)
        return self._number(found, outline) if found or outline in self._openings else 0

    def _read_roughly(self, sound: str, outline: str) -> _Found[Meaning] | None:
        short = _SHORTEST_LATIN_SOUND - 1
        found = _uninflect(outline, self._by_outline, _SOUNDED_ENDINGS, _SHORTEST_LATIN_SOUND, False)
        if found or self._if_unsure is None:
            return found
        found = _uninflect(sound, self._by_sound, _SOUNDED_ENDINGS, short, False)
        found = found or _uninflect(outline, self._by_outline, _SOUNDED_ENDINGS, short, False)
        if found and (meanings := [meaning for meaning in map(self._if_unsure, found[0]) if meaning]):
            return meanings, found[1]
        return None

    def _read_on(self, number: int, sound: str) -> int:
        """The sense of a phrase's opening with one more word."""
        opening = self._senses[number >> _FLAG_BITS].opening
        if sound[0] not in self._openings[opening]:
            return 0
        phrase, shortest = f"{opening} {_outline(sound)}", len(opening) + 3
        found = _uninflect(phrase, self._phrases, _SOUNDED_ENDINGS, shortest)
        # An ending can make a word long enough to lose vowels that it keeps when bare.
        found = found or _uninflect(f"{opening} {sound}", self._phrases, _SOUNDED_ENDINGS, shortest)
        return self._number(found, phrase)

    def _number(self, found: _Found[Meaning] | None, outline: str) -> int:
        meaning, ending = (self._if_several(found[0]), found[1]) if found else (None, Ending.NONE)
        sense = Sense(meaning, ending, outline if outline in self._openings else "")
        flags = _MEANS * bool(found) + _OPENS * bool(sense.opening)  # a listed meaning may be None too
        with self._lock:
            if sense not in self._numbers:
                self._numbers[sense] = len(self._senses) << _FLAG_BITS
                self._senses.append(sense)
            return self._numbers[sense] | flags


def _outline(sound: str) -> str:
    """A long word's sound without what English spellings of names add: Nabiganj, nobiganj and nobigonj are one."""
    return sound if len(sound) < 4 else sound[0] + sound[1:].replace("a", "").replace("h", "")


def _uninflect(
    word: str, table: dict[str, list[Meaning]], endings: _Endings, shortest: int, short_if_bare: bool = True
) -> _Found[Meaning] | None:
    """What the word means in the table, bare or as a stem of at least `shortest` letters with an ending."""
    if word in table and (short_if_bare or len(word) >= shortest):
        return table[word], Ending.NONE
    cut = len(word) - 1
    while cut >= shortest and (tail := word[cut:]) in endings:
        if word[:cut] in table and (ending := endings[tail]) is not None:
            return table[word[:cut]], ending
        cut -= 1
    return None

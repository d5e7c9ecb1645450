"""Finds a few thousand names of one or more words in the few posts that tell of an event.

`matching` inflects every entry when it loads, which suits a list that reads every post. Here the endings are taken off
each new token instead, so that a long list loads at once and a match knows which ending it had.
"""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from itertools import chain, compress, count, repeat
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from lexicons.arrays import bounds_of, lengths_of, ranges
from lexicons.tokens import Tokens

Meaning = TypeVar("Meaning")

# A shorter sound is shared by too many words. Bengali spelling varies less, so there a look-alike is likelier.
_SHORTEST_LATIN_SOUND = 6
_SHORTEST_BENGALI_SOUND = 7
_MAX_REMEMBERED = 25_000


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
    NONE="ই ও কে বাসী বাসীর বাসীকে basi",
    OF="র ের য়ের এর েরও r er yer",
    IN="ে য় তে য়ে েই েও য়ও তেই তেও জুড়ে স্থ ত ো োত e y te ye ay ei",
)


class Text(NamedTuple):
    """Some posts' tokens as strings. Post `i` has `bounds[i]:bounds[i + 1]`."""

    spellings: list[str]
    sounds: list[str]
    bounds: list[int]

    @classmethod
    def of(cls, tokens: Tokens, texts: Sequence[int]) -> "Text":
        chosen = np.asarray(texts, np.intp)
        lengths = lengths_of(tokens.bounds)[chosen]
        indices = ranges(tokens.bounds[chosen], lengths)
        spellings, sounds = (words.only(indices).strings for words in (tokens.spellings, tokens.sounds))
        return cls(spellings, sounds, bounds_of(lengths).tolist())


# The first token, the one after the last, the meanings in the order listed, and the last word's ending.
Mention = tuple[int, int, list[Meaning], Ending]
# A token's meanings and ending, and its outline if a phrase can begin with it.
_Word = tuple[list[Meaning] | None, Ending, str]
_NEW = (None, Ending.NONE, "")


class Phrasebook(Generic[Meaning]):
    """One word must be spelt as listed, or be long and sound like it. Several words match by sound, spaced or not."""

    def __init__(
        self, entries: Sequence[tuple[str, Meaning]], if_unsure: Callable[[Meaning], Meaning | None] | None = None
    ) -> None:
        """`if_unsure` gives what a Banglish word means whose sound is just too short to be trusted."""
        self._if_unsure = if_unsure
        self._by_spelling: dict[str, list[Meaning]] = {}
        self._by_sound: dict[str, list[Meaning]] = {}
        self._by_outline: dict[str, list[Meaning]] = {}
        self._phrases: dict[str, list[Meaning]] = {}
        self._openings: dict[str, set[str]] = {}  # with the letters that the next word can start with
        self._seen: dict[str, _Word[Meaning] | None] = {}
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

    def find(self, text: Text) -> Iterator[list[Mention[Meaning]]]:
        """Each post's mentions, longest first where they overlap. Digits are a mention with no meaning."""
        spellings, sounds, bounds = text
        if len(self._seen) > _MAX_REMEMBERED:
            self._seen = {}
        seen = self._seen
        words = list(map(seen.get, spellings, repeat(_NEW)))
        known = chain(compress(count(), words), [len(words)])
        at = next(known)
        for end in bounds[1:]:
            mentions: list[Mention[Meaning]] = []
            free = at
            while at < end:
                word = words[at]
                if word is _NEW and (word := seen.get(spellings[at], _NEW)) is _NEW:
                    word = seen[spellings[at]] = self._read_word(spellings[at], sounds[at])
                if word and at >= free:
                    meanings, ending, opens = word
                    if opens and (phrase := self._read_phrase(opens, sounds, at, end)):
                        mentions.append(phrase)
                        free = phrase[1]
                    elif meanings is not None:
                        mentions.append((at, at + 1, meanings, ending))
                at = next(known)
            yield mentions

    def _read_word(self, spelling: str, sound: str) -> _Word[Meaning] | None:
        opens = outline if (outline := _outline(sound)) in self._openings else ""
        if spelling.isdigit():
            return [], Ending.NONE, opens
        latin = spelling.isascii()
        # Two Latin letters and an ending make too many other words: du-r, ju-te.
        found = _uninflect(spelling, self._by_spelling, _SPELT_ENDINGS, 4 if latin else 2) or _uninflect(
            sound, self._by_sound, _SOUNDED_ENDINGS, _SHORTEST_LATIN_SOUND if latin else _SHORTEST_BENGALI_SOUND, False
        )
        if latin and not found:
            found = self._read_roughly(sound)
        if found:
            return *found, opens
        return (None, Ending.NONE, opens) if opens else None

    def _read_roughly(self, sound: str) -> tuple[list[Meaning], Ending] | None:
        outline, short = _outline(sound), _SHORTEST_LATIN_SOUND - 1
        found = _uninflect(outline, self._by_outline, _SOUNDED_ENDINGS, _SHORTEST_LATIN_SOUND, False)
        if found or self._if_unsure is None:
            return found
        found = _uninflect(sound, self._by_sound, _SOUNDED_ENDINGS, short, False)
        found = found or _uninflect(outline, self._by_outline, _SOUNDED_ENDINGS, short, False)
        if found and (meanings := [meaning for meaning in map(self._if_unsure, found[0]) if meaning]):
            return meanings, found[1]
        return None

    def _read_phrase(self, phrase: str, sounds: list[str], first: int, end: int) -> Mention[Meaning] | None:
        longest = None
        for at in range(first + 1, end):
            if sounds[at][0] not in self._openings.get(phrase, ()):
                break
            opening, phrase = phrase, f"{phrase} {_outline(sounds[at])}"
            shortest = len(opening) + 3
            # An ending can make a word long enough to lose vowels that it keeps when bare.
            if found := _uninflect(phrase, self._phrases, _SOUNDED_ENDINGS, shortest) or _uninflect(
                f"{opening} {sounds[at]}", self._phrases, _SOUNDED_ENDINGS, shortest
            ):
                longest = (first, at + 1, *found)
        return longest


def _outline(sound: str) -> str:
    """A long word's sound without what English spellings of names add: Nabiganj, nobiganj and nobigonj are one."""
    return sound if len(sound) < 4 else sound[0] + sound[1:].replace("a", "").replace("h", "")


def _uninflect(
    word: str, table: dict[str, list[Meaning]], endings: _Endings, shortest: int, short_if_bare: bool = True
) -> tuple[list[Meaning], Ending] | None:
    """What the word means in the table, bare or as a stem of at least `shortest` letters with an ending."""
    if word in table and (short_if_bare or len(word) >= shortest):
        return table[word], Ending.NONE
    cut = len(word) - 1
    while cut >= shortest and (tail := word[cut:]) in endings:
        if word[:cut] in table and (ending := endings[tail]) is not None:
            return table[word[:cut]], ending
        cut -= 1
    return None

"""How likely a Bengali word is to be typed as a Latin one. Each Bengali letter gives up to two Latin letters.

A cost is a negative log-probability in whole steps, `STEPS` to the nat, so that no batch rounds differently.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexicons.arrays import Bytes, Indices
from lexicons.letters import NUKTA, RHA, RRA, YYA

STEPS = 8
LONGEST_WORD = 30
# A unit is a letter of the Bengali block in one of these positions. Letter 0 is the unwritten vowel.
MEDIAL, INITIAL, AFTER_VOWEL, FINAL, OPENS_CONJUNCT, BEFORE_SILENT, IN_CONJUNCT, DOUBLED = range(POSITIONS := 8)
BLOCK_START, BLOCK = 0x980, 128
UNITS = POSITIONS * BLOCK
# What a unit gives: nothing, a letter from 1 to 26, or 27 times one letter and the next.
CHUNKS = 27 * 27
IMPOSSIBLE = 10_000
_HASANTA, _END = ord("্") - BLOCK_START, BLOCK - 1
_SILENT_IN_CONJUNCTS = [ord(letter) - BLOCK_START for letter in "যব"]  # they double the letter before: অন্য, onno
_CONSONANTS = np.array([bool(re.match(f"[ক-হ{RRA}-{YYA}]", chr(BLOCK_START + letter))) for letter in range(BLOCK)])

# A word's outline is its consonants, with those that typists confuse made one. Real words are looked up by it.
OUTLINE_GROUPS = (
    *("কখqk", "গঘg", "ঙঞণনংn", "চছশষসcs", "জঝযzj", "টঠতথৎt", "ডঢদধd", "পফfp", "বভvb", "মm", f"র{RRA}{RHA}ৃঋr", "লl"),
    *("হh", f"অআইঈউঊএঐওঔািীুূেৈোৌ{YYA}eiouwya"),
)
_OUTLINE = str.maketrans({letter: group[-1] for group in OUTLINE_GROUPS for letter in group} | {"x": "ks"})
_SAID = ((r"ক্ষ", "ক"), (r"জ্ঞ", "গ"), (r"(?<![রম])্ব|্য|[্ঁঃ]", ""))
_NOT_IN_OUTLINE = re.compile(r"(?<=\w)[ah]")
_HEARD_AS_ONE = re.compile(r"(?<=n)[ng]+|(?<=(\w))\1+")


class Ragged(NamedTuple):
    """Words as numbers, laid end to end."""

    values: Indices
    starts: Indices
    lengths: Indices

    def columns(self, words: Indices) -> Indices:
        """A column for each of these words, which are of one length."""
        return self.values[self.starts[words] + np.arange(self.lengths[words[0]])[:, None]]


def one_point_each(text: str) -> str:
    """NFC writes these three letters with a nukta, which has no sound of its own."""
    return _respelt(text, (("ড" + NUKTA, RRA), ("ঢ" + NUKTA, RHA), ("য" + NUKTA, YYA), ("[\u200c\u200d]", "")))


def latin_letters(words: Sequence[str]) -> Ragged:
    letters = np.frombuffer("`".join([*words, ""]).encode(), np.uint8).astype(np.intp) - ord("`")
    return _cut(letters, letters == 0)


def bengali_units(words: Sequence[str]) -> Ragged:
    text = one_point_each(chr(BLOCK_START + _END).join([*words, ""]))
    letters = np.frombuffer(text.encode("utf-16-le"), np.uint16).astype(np.intp) - BLOCK_START
    after = np.roll(letters, -1)
    has_sign = (after >= ord("া") - BLOCK_START) & (after <= _HASANTA)
    letters = np.insert(letters, np.flatnonzero(_CONSONANTS[letters] & ~has_sign) + 1, 0)
    before, second_before, after = np.roll(letters, 1), np.roll(letters, 2), np.roll(letters, -1)
    rules = {
        BEFORE_SILENT: (after == _HASANTA) & np.isin(np.roll(letters, -2), _SILENT_IN_CONJUNCTS),
        INITIAL: before == _END,
        DOUBLED: (before == _HASANTA) & (second_before == letters),
        IN_CONJUNCT: (before == _HASANTA) | ((letters == 0) & (second_before == _HASANTA)),
        OPENS_CONJUNCT: after == _HASANTA,
        FINAL: after == _END,
        AFTER_VOWEL: ~_CONSONANTS[before] & (before != 0),
    }
    units = letters + BLOCK * np.select(list(rules.values()), list(rules), MEDIAL)
    kept = letters != _HASANTA
    return _cut(units[kept], letters[kept] == _END)


def bengali_outlines(words: Sequence[str]) -> list[str]:
    return _outlines(_respelt(one_point_each("\n".join(words)), _SAID))


def latin_outlines(words: Sequence[str]) -> list[set[str]]:
    """A c may be চ or ক, so a word may have two."""
    plain = "\n".join(words)
    return list(map(set, zip(_outlines(plain), _outlines(re.sub("c(?![eiyh])", "k", plain)), strict=True)))


def alike_in_length(first: Indices, second: Indices) -> list[Indices]:
    """The pairs in groups with the same two lengths, which can be aligned in one array."""
    shapes = first << 16 | second
    order = np.argsort(shapes, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(shapes[order])) + 1) if len(order) else []


def alignments(costs: Bytes, units: Indices, letters: Indices) -> Iterator[np.ndarray]:
    """Before the first unit and after each, the least cost of having typed each number of letters, for each pair."""
    two_letters = letters[:-1] * 27 + letters[1:]
    least = np.full((len(letters) + 1, letters.shape[1]), IMPOSSIBLE, np.int16)
    least[0] = 0
    yield least
    for row in units * CHUNKS:
        earlier, least = least, least + costs.take(row)
        np.minimum(least[1:], earlier[:-1] + costs.take(row + letters), out=least[1:])
        np.minimum(least[2:], earlier[:-2] + costs.take(row + two_letters), out=least[2:])
        yield least


def _cut(values: Indices, is_end: np.ndarray) -> Ragged:
    ends = np.flatnonzero(is_end)
    lengths = np.diff(ends, prepend=-1) - 1
    return Ragged(values, ends - lengths, lengths)


def _respelt(text: str, rules: Sequence[tuple[str, str]]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def _outlines(lines: str) -> list[str]:
    return _HEARD_AS_ONE.sub("", _NOT_IN_OUTLINE.sub("", lines.translate(_OUTLINE))).split("\n")

"""Texts as one array of small symbols, in which spellings that readers take as the same are the same."""

import unicodedata
from collections.abc import Mapping, Sequence

import numpy as np

from lexicons.arrays import Bytes, Flags, Indices, bounds_of, lengths_of, where


class Kind:
    """Neighbours of one kind make one token, but each mark and each emoji is a token of its own.

    These are plain numbers: comparing an array with an enum would first widen the whole array.
    """

    SPACE = 0
    BENGALI = 1
    LATIN = 2
    FOREIGN = 3
    NUMBER = 4
    MARK = 5
    EMOJI = 6


# Escaped, since editors split these three into a letter and a nukta.
RRA, RHA, YYA = "\u09dc", "\u09dd", "\u09df"
NUKTA, AU_MARK = "\u09bc", "\u09d7"
# The hasanta after র or ম. It is kept apart because a ব or য after it is still sounded: পূর্ব, but বিশ্ব.
SOUNDED_HASANTA = "\ue000"
FOREIGN, EMOJI, SMILE, FROWN, SILENT = "ʘ", "☐", "☺", "☹", "\ue001"

_ALPHABET = {
    Kind.SPACE: " @<()" + SILENT,
    Kind.BENGALI: "অআইউঋএঐওঔকখগঘঙচছজঝঞটঠডঢতথদধনপফবভমযরলসহািুৃেৈোৌ্ংৰৱ" + RRA + YYA + NUKTA + AU_MARK + SOUNDED_HASANTA,
    Kind.LATIN: "abcdefghijklmnopqrstuvwxyz",
    Kind.FOREIGN: FOREIGN,
    Kind.NUMBER: "0123456789",
    Kind.MARK: "।.,!?:/-",
    Kind.EMOJI: EMOJI + SMILE + FROWN,
}
LETTERS = "".join(_ALPHABET.values())
SYMBOL = {letter: symbol for symbol, letter in enumerate(LETTERS)}
KINDS = bytes(kind for kind, letters in _ALPHABET.items() for _ in letters).ljust(256, b"\0")
PRINTED = LETTERS.replace(SOUNDED_HASANTA, "্")

APOSTROPHES = "'‘’"
# Each group is read as its last letter.
_FOLDS = (
    *("ীি", "ূু", "ঈই", "ঊউ", "ণন", "শষস", "ৎত", "ৄৃ", "ৠঋ", RHA + RRA, "৷॥|\n।", "…؟.", ";،,", "–—−‐‑-"),
    # Nobody types these alike twice: chandrabindu, visarga, joiners, soft hyphen, emoji variants, skin tones.
    "ঁঃ\u200b\u200c\u200d\u2060\ufeff\u00ad\ufe0e\ufe0f\u20e3🏻🏼🏽🏾🏿" + SILENT,
    APOSTROPHES + SILENT,  # they part an ending from its word: মেলা’য়
)
_FOREIGN_BLOCKS = ((0xDF, 0xF6), (0xF8, 0x2AF), (0x370, 0x963), (0x966, 0x97F), (0xA00, 0x1FFF), (0x3040, 0xD7FF))
_EMOJI_BLOCKS = ((0x2300, 0x23FF), (0x2600, 0x27BF), (0x2B00, 0x2BFF), (0x1F1E6, 0x1FAFF))
# Accented, full-width and the "bold" or "script" letters of decorated posts.
_STYLED_BLOCKS = ((0x41, 0x5A), (0xC0, 0x17F), (0xFF01, 0xFF5A), (0x1D400, 0x1D6A3), (0x1D7CE, 0x1D7FF))
# Two code points that are one letter, and what they become.
_PAIRS = {
    "য" + NUKTA: YYA + SILENT,
    "ড" + NUKTA: RRA + SILENT,
    "ঢ" + NUKTA: RRA + SILENT,
    "ব" + NUKTA: "র" + SILENT,
    "ে" + "া": "ো" + SILENT,
    "ে" + AU_MARK: "ৌ" + SILENT,
    "অ" + "া": "আ" + SILENT,
    "র্": "র" + SOUNDED_HASANTA,
    "ম্": "ম" + SOUNDED_HASANTA,
    ":)": SMILE + SILENT,
    ":(": FROWN + SILENT,
}


def _symbol_table() -> Bytes:
    table = np.zeros(0x110000, np.uint8)
    for blocks, letter in ((_FOREIGN_BLOCKS, FOREIGN), (_EMOJI_BLOCKS, EMOJI)):
        for first, last in blocks:
            table[first : last + 1] = SYMBOL[letter]
    for first, last in _STYLED_BLOCKS:
        for point in range(first, last + 1):
            plain = unicodedata.normalize("NFKD", chr(point))[0].lower()
            table[point] = SYMBOL.get(plain, table[point])
    table[0x300:0x370] = SYMBOL[SILENT]  # combining accents
    table[ord("০") : ord("৯") + 1] = [SYMBOL[digit] for digit in "0123456789"]
    for letter in set(LETTERS) - {SOUNDED_HASANTA, SILENT}:
        table[ord(letter)] = SYMBOL[letter]
    for group in _FOLDS:
        table[[ord(letter) for letter in group[:-1]]] = SYMBOL[group[-1]]
    return table


_SYMBOL_OF_POINT = _symbol_table()


def translate(symbols: Bytes, table: bytes) -> Bytes:
    """`table[symbols]`, by the method of byte arrays, which is twice as fast as NumPy's look-up."""
    return np.frombuffer(bytearray(symbols.data).translate(table), np.uint8)


def without(symbols: Bytes, rare: int) -> Bytes:
    """The symbols but for one that is seldom among them."""
    return np.frombuffer(symbols.tobytes().replace(bytes([rare]), b""), np.uint8)


class Letters:
    """A batch of texts, each followed by a space, with one symbol for each code point."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.bounds = bounds_of(np.fromiter(map(len, texts), np.intp, len(texts)) + 1)
        self.points = np.array([" ".join([*texts, ""])]).view(np.uint32)[: self.bounds[-1]]
        self.symbols: Bytes = _SYMBOL_OF_POINT.take(self.points, mode="wrap")

    def replace(self, changed: Mapping[int, str]) -> None:
        """Put other texts at these indices, which are in order, without reading the rest again."""
        new, indices = Letters(list(changed.values())), np.array(list(changed))
        cuts = np.column_stack([self.bounds[indices], self.bounds[indices + 1]]).ravel()
        points, symbols = np.split(self.points, cuts), np.split(self.symbols, cuts)
        points[1::2], symbols[1::2] = np.split(new.points, new.bounds[1:-1]), np.split(new.symbols, new.bounds[1:-1])
        lengths = lengths_of(self.bounds)
        lengths[indices] = lengths_of(new.bounds)
        self.points, self.symbols, self.bounds = np.concatenate(points), np.concatenate(symbols), bounds_of(lengths)
        self.texts = texts = list(self.texts)
        for index, text in changed.items():
            texts[index] = text

    def join_pairs(self) -> None:
        symbols = self.symbols
        pairs = np.ndarray(len(symbols[1:]), "<u2", symbols, strides=(1,))
        firsts = where(_IS_PAIR.take(pairs, mode="wrap"))
        first, second = _JOINED.take(pairs[firsts], axis=0).T
        # At a word's start it is a silent one after all, however it was typed: র্যালি, ম্যাচ.
        found = where((second != SYMBOL[SOUNDED_HASANTA]) | (translate(symbols[firsts - 1], KINDS) == Kind.BENGALI))
        symbols[firsts[found]], symbols[firsts[found] + 1] = first[found], second[found]

    def texts_at(self, positions: Indices) -> Indices:
        """The text that each position lies in."""
        return self.bounds.searchsorted(positions, "right") - 1

    def among(self, first: str, last: str) -> Flags:
        """Where the symbol lies between these two in the alphabet."""
        return self.symbols - np.uint8(SYMBOL[first]) <= SYMBOL[last] - SYMBOL[first]


def _pair_table() -> Bytes:
    """What each two symbols, read as one number, become. Most become nothing."""
    joined = np.zeros((1 << 16, 2), np.uint8)
    for pair, result in _PAIRS.items():
        joined[SYMBOL[pair[0]] | SYMBOL[pair[1]] << 8] = [SYMBOL[letter] for letter in result]
    return joined


_JOINED = _pair_table()
_IS_PAIR = _JOINED[:, 0] != 0

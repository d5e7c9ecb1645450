"""The one tokeniser, for training and serving. It cuts a whole batch at once, into arrays with a row for each token."""

import codecs
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lexicons import masking
from lexicons.arrays import Bytes, Flags, Hashes, Indices, mix
from lexicons.letters import APOSTROPHES, EMOJI, KINDS, PRINTED, SILENT, SYMBOL, Kind, Letters, translate
from lexicons.sounds import FIRST, PRINTED_SOUNDS, sound_out

_SAME = bytes(range(256))
_SPACES = bytes(symbol for symbol in range(FIRST) if KINDS[symbol] == Kind.SPACE)
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


class Words:
    """One written form of every token, as symbols laid end to end with `FIRST` set on each token's first."""

    def __init__(self, symbols: Bytes, printed: str) -> None:
        self.symbols = symbols
        self._printed = printed
        self.starts: Indices = np.flatnonzero(symbols >= FIRST)
        self.lengths: Indices = np.diff(self.starts, append=len(symbols))
        padded = np.concatenate([symbols, np.zeros(16, np.uint8)])
        self._eight_from: Hashes = np.ndarray(len(symbols) + 9, "<u8", padded, strides=(1,))

    def pieces(self, starts: Indices, lengths: Indices | int) -> Hashes:
        """Up to eight symbols from each start, packed into one number."""
        return self._eight_from[starts] & _LOW_BYTES.take(lengths, mode="clip")

    @cached_property
    def heads(self) -> Hashes:
        """Each token's first eight symbols, packed."""
        return self.pieces(self.starts, self.lengths)

    def prefixes(self, length: int) -> Hashes:
        """Each token's first `length` symbols, eight at most, packed."""
        return self.heads & _LOW_BYTES[length]

    @cached_property
    def hashes(self) -> Hashes:
        """A number for each token, equal for equal tokens. Only the first sixteen and last eight symbols count."""
        hashes = self.heads.copy()
        long = np.flatnonzero(self.lengths > 8)
        starts, lengths = self.starts[long], self.lengths[long]
        middles = self.pieces(starts + 8, lengths - 8) + lengths.view(np.uint64)
        hashes[long] ^= mix(mix(middles) ^ self._eight_from[starts + lengths - 8])
        return hashes

    @cached_property
    def strings(self) -> list[str]:
        """Each token as a string."""
        spaced = np.insert(self.symbols & (FIRST - 1), self.starts, SYMBOL[" "])
        return codecs.charmap_decode(spaced.tobytes(), "strict", self._printed)[0].split()  # type: ignore[arg-type]


class Tokens:
    """The words, numbers, marks and emoji of a batch of texts. Text `i` has tokens `bounds[i]:bounds[i + 1]`.

    The texts are masked first, and links and placeholders give no tokens.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self._letters = letters = _readable_letters(texts)
        self.texts = letters.texts
        silent = np.flatnonzero(letters.symbols == SYMBOL[SILENT])
        self._silent_before = silent - np.arange(len(silent))
        symbols = translate(letters.symbols, _SAME, bytes([SYMBOL[SILENT]]))
        kinds = translate(symbols, KINDS)
        first = kinds != Kind.SPACE
        first[1:] &= (kinds[1:] != kinds[:-1]) | (kinds[1:] >= Kind.MARK)
        self._starts = np.flatnonzero(first)
        self.kinds: Bytes = kinds[self._starts]
        self.bounds: Indices = np.searchsorted(self._starts, letters.bounds - np.searchsorted(silent, letters.bounds))
        self.spellings = Words(translate(symbols | first * np.uint8(FIRST), _SAME, _SPACES), PRINTED)

    def __len__(self) -> int:
        return len(self.kinds)

    @cached_property
    def sounds(self) -> Words:
        return Words(sound_out(self.spellings.symbols), PRINTED_SOUNDS)

    @cached_property
    def owners(self) -> Indices:
        """The text that each token is in."""
        return np.repeat(np.arange(len(self.texts)), np.diff(self.bounds))

    @cached_property
    def is_word(self) -> Flags:
        return self.kinds <= Kind.FOREIGN

    @cached_property
    def identities(self) -> Hashes:
        """The hashes of the spellings, but each emoji has its own: its code point, shifted."""
        identities = self.spellings.hashes.copy()
        emoji = np.flatnonzero(identities == SYMBOL[EMOJI] | FIRST)
        identities[emoji] = self._letters.points[self._unsilenced(self._starts[emoji])].astype(np.uint64) << 8
        return identities

    def are_capitals(self, tokens: Indices) -> Flags:
        """Whether each of these tokens starts with two Latin capitals."""
        starts = self._unsilenced(self._starts[tokens])
        points = self._letters.points[[starts, starts + 1]]
        return ((points >= ord("A")) & (points <= ord("Z"))).all(axis=0)

    def spans(self, tokens: Indices) -> tuple[Indices, Indices]:
        """Where these tokens start and end in their own texts."""
        starts, offsets = self._starts[tokens], self._letters.bounds[self.owners[tokens]]
        return self._unsilenced(starts) - offsets, self._unsilenced(starts + self.spellings.lengths[tokens]) - offsets

    def as_written(self, firsts: Indices, lasts: Indices | None = None) -> list[str]:
        """These tokens, or the stretches from each first to its last, as they stand in the texts."""
        starts, ends = self.spans(firsts)
        if lasts is not None:
            ends = self.spans(lasts)[1]
        places = zip(self.owners[firsts].tolist(), starts.tolist(), ends.tolist(), strict=True)
        return [self.texts[owner][start:end].rstrip(APOSTROPHES) for owner, start, end in places]

    def per_text(self, values: Flags | np.ndarray) -> np.ndarray:
        """The sum of a value for each token over each text."""
        totals, filled = np.zeros(len(self.texts)), np.flatnonzero(np.diff(self.bounds))
        totals[filled] = np.add.reduceat(values, self.bounds[filled])
        return totals

    def _unsilenced(self, positions: Indices) -> Indices:
        return positions + np.searchsorted(self._silent_before, positions, "right")


def _readable_letters(texts: Sequence[str]) -> Letters:
    letters = Letters(texts)
    suspects = masking.suspects(letters)
    changed = {index: masked for index in suspects if (masked := masking.mask(texts[index])) != texts[index]}
    if changed:
        letters = Letters([changed.get(index, text) for index, text in enumerate(texts)])
    for index in suspects:
        offset = letters.bounds[index]
        for match in masking.NOT_WORDS.finditer(letters.texts[index]):
            letters.symbols[offset + match.start() : offset + match.end()] = SYMBOL[" "]
    return letters

"""The one tokeniser, for training and serving. It cuts a whole batch at once, into arrays with a row for each token."""

import codecs
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexicons import masking
from lexicons.arrays import Bytes, Flags, Hashes, Indices, bounds_of, lengths_of, mix, ranges, slots, where
from lexicons.letters import APOSTROPHES, EMOJI, KINDS, PRINTED, SILENT, SYMBOL, Kind, Letters, translate, without
from lexicons.sounds import FIRST, PRINTED_SOUNDS, sound_out

_HASHED = 24  # symbols
_FEW_REPEATS = 5000  # tokens
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


class Words:
    """One written form of every token, as symbols laid end to end with `FIRST` set on each token's first."""

    def __init__(self, symbols: Bytes, printed: str) -> None:
        self.symbols = symbols
        self._printed = printed
        self.starts: Indices = where(symbols >= FIRST)
        self.lengths: Indices = lengths_of(np.concatenate([self.starts, [len(symbols)]]))
        padded = np.concatenate([symbols, np.zeros(16, np.uint8)])
        self._eight_from: Hashes = np.ndarray(len(symbols) + 9, "<u8", padded, strides=(1,))

    def pieces(self, starts: Indices, lengths: Indices | int) -> Hashes:
        """Up to eight symbols from each start, packed into one number."""
        return self._eight_from[starts] & _LOW_BYTES.take(lengths, mode="clip")

    def only(self, tokens: Indices) -> "Words":
        return Words(self.symbols.take(ranges(self.starts[tokens], self.lengths[tokens])), self._printed)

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
        if not len(long := where(self.lengths > 8)):
            return self.heads
        hashes = self.heads.copy()
        starts, lengths = self.starts[long], self.lengths[long]
        middles = self.pieces(starts + 8, lengths - 8) + lengths.view(np.uint64)
        hashes[long] ^= mix(mix(middles) ^ self._eight_from[starts + lengths - 8])
        return hashes

    @cached_property
    def strings(self) -> list[str]:
        """Each token as a string."""
        spaced = np.insert(self.symbols & (FIRST - 1), self.starts, SYMBOL[" "])
        return codecs.charmap_decode(spaced.tobytes(), "strict", self._printed)[0].split()


class Tokens:
    """The words, numbers, marks and emoji of a batch of texts. Text `i` has tokens `bounds[i]:bounds[i + 1]`.

    The texts are masked first, and links and placeholders give no tokens.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        letters = _readable_letters(texts)
        self.texts, self._offsets, self._points = letters.texts, letters.bounds, letters.points
        silent = where(letters.symbols == SYMBOL[SILENT])
        self._silent_before = silent - np.arange(len(silent))
        symbols = without(letters.symbols, SYMBOL[SILENT])
        kinds = translate(symbols, KINDS)
        written = kinds != Kind.SPACE
        first = written.copy()
        first[1:] &= (kinds[1:] != kinds[:-1]) | (kinds[1:] >= Kind.MARK)
        self._starts = where(first)
        self.kinds: Bytes = kinds[self._starts]
        self.bounds: Indices = self._starts.searchsorted(letters.bounds - silent.searchsorted(letters.bounds))
        self.spellings = Words((symbols | first * np.uint8(FIRST)).compress(written), PRINTED)

    def __len__(self) -> int:
        return len(self.kinds)

    def of_texts(self, texts: Indices) -> "Tokens":
        """The tokens of just these texts, without cutting them again."""
        lengths = lengths_of(self.bounds)[texts]
        part = self._only(ranges(self.bounds[texts], lengths))
        part.texts = [self.texts[text] for text in texts.tolist()]
        part.bounds, part._offsets = bounds_of(lengths), self._offsets[texts]
        return part

    @property
    def vocabulary(self) -> "Vocabulary":
        """A large batch has a third as many words as tokens, so what needs no context is worked out for those."""
        return self._without_repeats if len(self) > _FEW_REPEATS else Vocabulary(self, np.arange(len(self)))

    @cached_property
    def _without_repeats(self) -> "Vocabulary":
        indices, bits = np.arange(len(self), dtype=np.int32), (4 * len(self) + 1).bit_length()
        places, table = slots(self.identities, bits), np.empty(1 << bits, np.int32)
        table[places] = indices
        # A token stands for itself if another word took its slot, or if its hash does not cover all of it.
        stand_ins = table.take(places)
        alone = where((self.identities.take(stand_ins) != self.identities) | (self.spellings.lengths > _HASHED))
        stand_ins[alone] = alone
        distinct = where(stand_ins == indices)
        numbers = np.empty(len(self), np.intp)
        numbers[distinct] = indices[: len(distinct)]
        return Vocabulary(self._only(distinct), numbers.take(stand_ins))

    def _only(self, tokens: Indices) -> "Tokens":
        """These tokens, as yet in no text."""
        part = Tokens.__new__(Tokens)
        part._points, part._silent_before, part._starts = self._points, self._silent_before, self._starts[tokens]
        part.kinds, part.identities = self.kinds[tokens], self.identities[tokens]
        part.spellings = self.spellings.only(tokens)
        return part

    @cached_property
    def sounds(self) -> Words:
        return Words(sound_out(self.spellings.symbols), PRINTED_SOUNDS)

    @cached_property
    def owners(self) -> Indices:
        """The text that each token is in."""
        return np.arange(len(self.texts)).repeat(lengths_of(self.bounds))

    @cached_property
    def is_word(self) -> Flags:
        return self.kinds <= Kind.FOREIGN

    @cached_property
    def identities(self) -> Hashes:
        """The hashes of the spellings, but each emoji has its own: its code point, shifted."""
        identities = self.spellings.hashes.copy()
        if len(emoji := where(identities == SYMBOL[EMOJI] | FIRST)):
            identities[emoji] = self._points[self._unsilenced(self._starts[emoji])].astype(np.uint64) << 8
        return identities

    def are_capitals(self, tokens: Indices) -> Flags:
        """Whether each of these tokens starts with two Latin capitals."""
        starts = self._unsilenced(self._starts[tokens])
        first, second = self._points[starts], self._points[starts + 1]
        return (np.minimum(first, second) >= ord("A")) & (np.maximum(first, second) <= ord("Z"))

    def spans(self, tokens: Indices) -> tuple[Indices, Indices]:
        """Where these tokens start and end in their own texts."""
        starts, offsets = self._starts[tokens], self._offsets[self.owners[tokens]]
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
        totals, filled = np.zeros(len(self.texts)), where(lengths_of(self.bounds) > 0)
        totals[filled] = np.add.reduceat(values, self.bounds[filled])
        return totals

    def _unsilenced(self, positions: Indices) -> Indices:
        return positions + self._silent_before.searchsorted(positions, "right")


class Vocabulary(NamedTuple):
    """A batch's tokens with most repeats left out, and no context. Token `i` is word `numbers[i]`."""

    words: Tokens
    numbers: Indices


def _readable_letters(texts: Sequence[str]) -> Letters:
    letters = Letters(texts)
    suspects = masking.suspects(letters)
    changed = {index: masked for index in suspects if (masked := masking.mask(texts[index])) != texts[index]}
    if changed:
        letters.replace(changed)
    letters.join_pairs()
    for index in suspects:
        offset = letters.bounds[index]
        for match in masking.NOT_WORDS.finditer(letters.texts[index]):
            letters.symbols[offset + match.start() : offset + match.end()] = SYMBOL[" "]
    return letters

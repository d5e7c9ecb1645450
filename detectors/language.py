"""The language gate. Scripts settle most posts; a linear model over pieces of words reads the rest.

What that model would turn away gets a second look, for whole words that only Banglish has. In a sum over all words,
the English of a notice drowns its closing "sobai ashben".
"""

from pathlib import Path

import numpy as np

from detectors.modelfile import ModelFile
from detectors.records import LANGUAGES
from lexicons.arrays import Flags, Indices, bounds_of, lengths_of, ranges, slots, where
from lexicons.letters import SYMBOL, Kind
from lexicons.lookup import HashTable
from lexicons.sounds import FIRST
from lexicons.tokens import Tokens, Words

BENGALI, BANGLISH, OTHER = range(len(LANGUAGES))
WEIGHTS = Path(__file__).parent / "data" / "language.npz"
# The model scores each of these against Bengali: four lines are easier to draw than one around them all.
RIVALS = ("english", "hindustani", "neighbours", "distant")
SLOT_BITS = 17
TELLTALE_STEP = 1 / 16

# Bengali script keeps a post, whatever the rest is in, if it has one word in five or a whole clause of a notice.
_OTHER_WORDS_FOR_EACH_BENGALI = 4
_BENGALI_CLAUSE = 5
# The log-odds that a rival needs, by the number of words: a short post is kept when in doubt.
_DOUBT = np.array([np.inf, 6, 4, 2.5, 1.5, -0.5])
# Up to this many words a telltale counts in full. Past it, stray ones would add up faster than the odds of a rival.
_NOTICE_WORDS = 25


class LanguageGate:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        file = ModelFile.load(weights)
        self._weights = file.arrays["weights"].view(np.uint32).ravel()  # a slot's four bytes are fetched as one
        self._step, self._biases = file.meta["step"], file.arrays["biases"]
        self._telltales = HashTable(file.arrays["telltales"], np.arange(len(file.arrays["telltales"])))
        self._telltale_odds = np.pad(file.arrays["telltale_odds"], ((0, 1), (0, 0)))  # a missing word gets the last row

    def identify(self, tokens: Tokens) -> Indices:
        """Each text's language, as an index of `LANGUAGES`. It depends on that text alone."""
        bengali, latin = _Script(tokens, tokens.kinds == Kind.BENGALI), _Script(tokens, tokens.kinds == Kind.LATIN)
        languages = np.where(latin.counts > bengali.counts, BANGLISH, BENGALI)
        in_latin = where(languages == BANGLISH)
        languages[in_latin[self._is_rival(tokens, latin, in_latin)]] = OTHER

        foreign = _foreign_words(tokens)
        languages[foreign > latin.counts + bengali.counts] = OTHER
        if len(away := where(languages == OTHER)):
            own, others = bengali.counts[away], latin.counts[away] + foreign[away]
            languages[away[(own * _OTHER_WORDS_FOR_EACH_BENGALI >= others) | (own >= _BENGALI_CLAUSE)]] = BENGALI

        # Some Bengali keyboards give the Assamese letters too, so they only raise the question.
        suspects = _with_assamese_letters(tokens)
        suspects = suspects[languages[suspects] == BENGALI]
        languages[suspects[self._is_rival(tokens, bengali, suspects)]] = OTHER
        return languages

    def _is_rival(self, tokens: Tokens, script: "_Script", texts: Indices) -> Flags:
        """Whether the words of these texts, in this script, are in another language. Each text has at least one."""
        if not len(texts):
            return np.zeros(0, bool)
        counts = script.counts[texts]
        odds = (
            _sums(self._rival_weights(tokens, script.tokens_of(texts)), counts)
            * (self._step / np.sqrt(counts))[:, None]
            + self._biases
        )
        needed = _DOUBT.take(counts, mode="clip")
        is_rival = np.maximum.reduce(list(odds.T)) > needed
        if len(again := where(is_rival)):
            found = self._telltales.get(tokens.spellings.hashes[script.tokens_of(texts[again])])
            steps = TELLTALE_STEP / np.sqrt(np.maximum(counts[again] / _NOTICE_WORDS, 1))
            left = odds[again] - _sums(self._telltale_odds.take(found, axis=0), counts[again]) * steps[:, None]
            is_rival[again] = np.maximum.reduce(list(left.T)) > needed[again]
        return is_rival

    def _rival_weights(self, tokens: Tokens, chosen: Indices) -> np.ndarray:
        """What each of these tokens adds for each rival, worked out once for each distinct word."""
        words, numbers = tokens.vocabulary
        numbers, by_word = numbers.take(chosen), np.zeros((len(words), len(RIVALS)), np.int16)
        used = where(np.bincount(numbers) > 0)
        weights = self._weights.take(piece_slots(words.spellings, used)).view(np.int8)
        by_word[used] = weights.sum(axis=0, dtype=np.int16).reshape(-1, len(RIVALS))
        return by_word.take(numbers, axis=0)


def _sums(by_word: np.ndarray, counts: Indices) -> np.ndarray:
    """Over each text's words. They are whole numbers, so no batch rounds differently."""
    return np.add.reduceat(by_word, bounds_of(counts)[:-1], dtype=np.int32)


class _Script:
    """Some of a batch's tokens. `counts` has their number in each text."""

    def __init__(self, tokens: Tokens, chosen: Flags) -> None:
        self._tokens = where(chosen)
        self._bounds = self._tokens.searchsorted(tokens.bounds)
        self.counts = lengths_of(self._bounds)

    def tokens_of(self, texts: Indices) -> Indices:
        return self._tokens[ranges(self._bounds[texts], self.counts[texts])]


def piece_slots(words: Words, chosen: Indices) -> Indices:
    """A row of slots for each kind of piece of the chosen words."""
    starts, lengths, whole = words.starts[chosen], words.lengths[chosen], words.hashes[chosen]
    heads = words.heads[chosen]
    tails = words.pieces(starts + np.maximum(lengths - 3, 0), np.minimum(lengths, 3))
    three = 0xFFFFFF
    inner = [heads >> shift & three for shift in (8, 16, 24)]  # one kind, wherever in the word they lie
    edges = [heads & 0xFFFF, heads & three, heads & 0xFFFFFFFF, tails, tails >> 8]
    pieces = np.array([*edges, *inner, ~whole])
    pieces[: len(edges)] |= np.arange(1, len(edges) + 1, dtype=np.uint64)[:, None] << 40
    return slots(pieces, SLOT_BITS)


def _foreign_words(tokens: Tokens) -> Indices:
    """Four letters count as a word, since some scripts have no spaces. A lone letter is an ornament, as ツ is."""
    found = where(tokens.kinds == Kind.FOREIGN)
    words = (tokens.spellings.lengths[found] + 2) // 4
    return np.bincount(_texts_of(tokens, found), words, len(tokens.texts)).astype(np.intp)


def _with_assamese_letters(tokens: Tokens) -> Indices:
    symbols = tokens.spellings.symbols & (FIRST - 1)
    symbols -= SYMBOL["ৰ"]  # the next is ৱ, and those before wrap round
    places = where(symbols <= 1)
    texts = _texts_of(tokens, tokens.spellings.starts.searchsorted(places, "right") - 1)
    return where(np.bincount(texts) > 0)


def _texts_of(tokens: Tokens, few: Indices) -> Indices:
    return tokens.bounds.searchsorted(few, "right") - 1


def name_language(text: str) -> str:
    """The code of a turned-away post's language, such as `en`, or `unknown`. langdetect takes milliseconds a text."""
    from langdetect import DetectorFactory, LangDetectException, detect

    DetectorFactory.seed = 0
    try:
        code = detect(text)
    except LangDetectException:
        return "unknown"
    return "as" if code == "bn" and {"ৰ", "ৱ"} & set(text) else code  # langdetect does not know Assamese

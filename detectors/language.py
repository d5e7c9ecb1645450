"""The language gate. Scripts settle most posts; a linear model over pieces of words reads the rest."""

from pathlib import Path

import numpy as np

from detectors.modelfile import ModelFile
from detectors.records import LANGUAGES
from lexicons.arrays import Flags, Indices, bounds_of, lengths_of, mix, ranges, slots, where
from lexicons.letters import SYMBOL, Kind
from lexicons.sounds import FIRST
from lexicons.tokens import Tokens, Words

BENGALI, BANGLISH, OTHER = range(len(LANGUAGES))
WEIGHTS = Path(__file__).parent / "data" / "language.npz"
# The model scores each of these against Bengali: four lines are easier to draw than one around them all.
RIVALS = ("english", "hindustani", "neighbours", "distant")
SLOT_BITS = 17

# Bengali script keeps a post, whatever the rest is in, if it has one word in five or a whole clause of a notice.
_OTHER_WORDS_FOR_EACH_BENGALI = 4
_BENGALI_CLAUSE = 5
# The log-odds that a rival needs, by the number of words: a short post is kept when in doubt.
_DOUBT = np.array([np.inf, 6, 4, 2.5, 1.5, 0.4])


class LanguageGate:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        file = ModelFile.load(weights)
        self._weights = file.arrays["weights"].view(np.uint32).ravel()  # a slot's four bytes are fetched as one
        self._step, self._biases = file.meta["step"], file.arrays["biases"]

    def identify(self, tokens: Tokens) -> Indices:
        """Each text's language, as an index of `LANGUAGES`. It depends on that text alone."""
        bengali, latin = _Script(tokens, tokens.kinds == Kind.BENGALI), _Script(tokens, tokens.kinds == Kind.LATIN)
        languages = np.where(latin.counts > bengali.counts, BANGLISH, BENGALI)
        in_latin = where(languages == BANGLISH)
        languages[in_latin[self._is_rival(tokens.spellings, latin, in_latin)]] = OTHER

        foreign = _foreign_words(tokens)
        languages[foreign > latin.counts + bengali.counts] = OTHER
        if len(away := where(languages == OTHER)):
            own, others = bengali.counts[away], latin.counts[away] + foreign[away]
            languages[away[(own * _OTHER_WORDS_FOR_EACH_BENGALI >= others) | (own >= _BENGALI_CLAUSE)]] = BENGALI

        # Some Bengali keyboards give the Assamese letters too, so they only raise the question.
        suspects = _with_assamese_letters(tokens)
        suspects = suspects[languages[suspects] == BENGALI]
        languages[suspects[self._is_rival(tokens.spellings, bengali, suspects)]] = OTHER
        return languages

    def _is_rival(self, words: Words, script: "_Script", texts: Indices) -> Flags:
        """Whether the words of these texts, in this script, are in another language. Each text has at least one."""
        if not len(texts):
            return np.zeros(0, bool)
        counts = script.counts[texts]
        firsts = bounds_of(counts)[:-1]
        pieces = piece_slots(words, script.tokens[ranges(script.bounds[texts], counts)], firsts)
        by_word = self._weights.take(pieces).view(np.int8).sum(axis=0, dtype=np.int16).reshape(-1, len(RIVALS))
        sums = np.add.reduceat(by_word, firsts, dtype=np.int32)  # whole numbers, so no batch rounds differently
        odds = sums * (self._step / np.sqrt(counts))[:, None] + self._biases
        return np.maximum.reduce(list(odds.T)) > _DOUBT.take(counts, mode="clip")


class _Script:
    """Some of a batch's tokens. Text `i` has `tokens[bounds[i]:bounds[i + 1]]`."""

    def __init__(self, tokens: Tokens, chosen: Flags) -> None:
        self.tokens = where(chosen)
        self.bounds = self.tokens.searchsorted(tokens.bounds)
        self.counts = lengths_of(self.bounds)


def piece_slots(words: Words, chosen: Indices, firsts: Indices) -> Indices:
    """A row of slots for each kind of piece of the chosen words. `firsts` are those that open a text."""
    starts, lengths, whole = words.starts[chosen], words.lengths[chosen], words.hashes[chosen]
    heads = words.heads[chosen]
    tails = words.pieces(starts + np.maximum(lengths - 3, 0), np.minimum(lengths, 3))
    before = np.concatenate([whole[:1], whole[:-1]])
    before[firsts] = 0
    three = 0xFFFFFF
    inner = [heads >> shift & three for shift in (8, 16, 24)]  # one kind, wherever in the word they lie
    edges = np.array([heads & 0xFFFF, heads & three, heads & 0xFFFFFFFF, tails, tails >> 8])
    edges |= np.arange(1, len(edges) + 1, dtype=np.uint64)[:, None] << 40
    return slots(np.vstack([~whole, whole ^ mix(before + 1), edges, *inner]), SLOT_BITS)


def _foreign_words(tokens: Tokens) -> Indices:
    """Four letters count as a word, since some scripts have no spaces. A lone letter is an ornament, as ツ is."""
    found = where(tokens.kinds == Kind.FOREIGN)
    words = (tokens.spellings.lengths[found] + 2) // 4
    return np.bincount(_texts_of(tokens, found), words, len(tokens.texts)).astype(np.intp)


def _with_assamese_letters(tokens: Tokens) -> Indices:
    symbols = tokens.spellings.symbols & (FIRST - 1)
    places = where((symbols == SYMBOL["ৰ"]) | (symbols == SYMBOL["ৱ"]))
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

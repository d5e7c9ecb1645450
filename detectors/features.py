"""What the models see of a batch of posts. Training and serving both take it from here."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lexicons.arrays import Hashes, Indices, where
from lexicons.events import CLASSES, EventLexicon, EventMatches
from lexicons.files import OwnLexicons
from lexicons.sentiment import Scores, SentimentScorer, VaderRules, polarities
from lexicons.tokens import Tokens

PAPER_FEATURES = (
    *(f"{name} word" for name in CLASSES[1:]),
    *(f"{name} phrase" for name in CLASSES[1:-1]),
    *(f"{name} sentiment" for name in ("negative", "neutral", "positive")),
)
_PREFIXES, _SUFFIXES = (3, 4, 6), (2, 3, 5)
# The columns of `Features.token_hashes`, by the group that each belongs to.
TOKEN_FEATURES = ("words", "sounds", *["characters"] * (len(_PREFIXES) + len(_SUFFIXES)), "lexicon", "sentiment")
LEXICON_FEATURE = TOKEN_FEATURES.index("lexicon")


class Lexicons:
    """The lists that features are made from."""

    def __init__(self, own: OwnLexicons, sentiment: SentimentScorer | None = None) -> None:
        self.events = EventLexicon(own)
        self.sentiment = sentiment or VaderRules(own)

    def features(self, texts: Sequence[str]) -> "Features":
        tokens = Tokens(texts)
        return Features(tokens, self.events, self.sentiment.compound(tokens))


class Features:
    def __init__(self, tokens: Tokens, events: EventLexicon, sentiments: Scores) -> None:
        self.tokens = tokens
        self.sentiments = sentiments
        self._events = events

    def only(self, posts: Indices) -> "Features":
        """The features of just these posts, which are in order."""
        if len(posts) == len(self.sentiments):
            return self
        return Features(self.tokens.of_texts(posts), self._events, self.sentiments[posts])

    @cached_property
    def matches(self) -> EventMatches:
        return self._events.match(self.tokens)

    @cached_property
    def paper_token_bits(self) -> Indices:
        """For each token, the paper's features that it switches on, as bits in the order of `PAPER_FEATURES`."""
        word_bits, phrase_bits = np.array([0, 1, 2, 4, 8]), np.array([0, 16, 32, 64, 8])
        return word_bits[self.matches.word_classes] | phrase_bits[self.matches.phrase_classes]

    @cached_property
    def paper_bits(self) -> Indices:
        """The paper's ten binary features of each post, as one number."""
        bits = 128 << polarities(self.sentiments)
        np.bitwise_or.at(bits, self.tokens.owners, self.paper_token_bits)
        return bits

    @cached_property
    def token_hashes(self) -> Hashes:
        """A row for each of `TOKEN_FEATURES`, and a column for each token."""
        tokens, sounds = self.tokens, self.tokens.sounds
        ends = sounds.starts + sounds.lengths
        suffixes = [np.minimum(sounds.lengths, length) for length in _SUFFIXES]
        hashes = np.array(
            [
                tokens.identities,
                sounds.hashes,
                *map(sounds.prefixes, _PREFIXES),
                *(sounds.pieces(ends - lengths, lengths) for lengths in suffixes),
                self.paper_token_bits.view(np.uint64),
                (polarities(self.sentiments)[tokens.owners] * 8 + tokens.kinds).view(np.uint64),
            ]
        )
        return hashes * np.uint64(31) + np.arange(len(hashes), dtype=np.uint64)[:, None]

    def screen_hashes(self) -> tuple[Hashes, ...]:
        """`word_hashes` for each token."""
        return tuple(hashes.take(self.tokens.vocabulary.numbers) for hashes in self.word_hashes())

    def word_hashes(self) -> tuple[Hashes, ...]:
        """The few features that are cheap enough for every post: the sound, its start, and the word or its class."""
        words = self.tokens.vocabulary.words
        classes, spelt = self._events.word_classes(words), words.identities * np.uint64(3)
        listed = where(classes != 0)
        spelt[listed] = classes[listed]
        return words.sounds.hashes, ~words.sounds.prefixes(4), spelt

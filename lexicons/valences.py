"""What each token means to the sentiment rules: our Bengali lists, and VADER's own for English and emoji."""

from collections.abc import Mapping
from enum import IntEnum

import numpy as np
from vaderSentiment import vaderSentiment as vader

from lexicons.arrays import Bytes, Indices
from lexicons.files import OwnLexicons, Row, read_rows, spellings
from lexicons.lookup import MISSING
from lexicons.matching import WordMatcher, listed_words, look_alikes, stop_words
from lexicons.tokens import Tokens


class Role(IntEnum):
    NONE = 0
    NEGATION_AFTER = 1
    NEGATION_BEFORE = 2
    BOOSTER = 3
    DAMPENER = 4
    CONTRAST = 5


_ROLES = {role.name.lower().replace("_", "-"): role for role in Role if role}


class ValenceLexicon:
    """`find` gives each token's entry, which indexes `valences` and `roles`."""

    def __init__(self, own: OwnLexicons) -> None:
        rows = list(read_rows("valences.tsv", "word valence spellings", 2, own))
        listed = [(row, word) for row in rows for word in spellings(row.fields[0], row.fields[2])]
        for index in np.flatnonzero(np.diff(Tokens([word for _, word in listed]).bounds) != 1):
            row, word = listed[index]
            raise row.error(f"{word!r} must be one word or one emoji")
        modifiers = {word: role for word, role in _english_modifiers().items() if word.replace("'", "").isalpha()}
        for row in reversed(list(read_rows("modifiers.tsv", "kind word spellings", 2, own))):
            if row.fields[0].lower() not in _ROLES:
                raise row.error(f"the kind {row.fields[0]!r} is none of {', '.join(_ROLES)}")
            modifiers |= dict.fromkeys(spellings(*row.fields[1:]), _ROLES[row.fields[0].lower()])
        english, stops, alikes = _vader_valences(), stop_words(own), look_alikes(own)
        markers, english_modifiers = listed_words("english.txt", own), _english_modifiers()
        exact = list(dict.fromkeys([*modifiers, *stops, *alikes, *markers, *english]))
        self.words = [*(word for _, word in listed), *exact]
        self._matcher = WordMatcher(self.words[: len(listed)], exact=exact)

        def column(of_listed: object, of_exact: Mapping[str, object], dtype: type) -> np.ndarray:
            """A value for each entry, and a last one for `MISSING` to pick."""
            return np.r_[np.broadcast_to(of_listed, len(listed)), [of_exact.get(word, 0) for word in exact], 0].astype(
                dtype
            )

        unmodifying = {word: valence for word, valence in english.items() if word not in modifiers}
        self.valences = column([_valence(row) for row, _ in listed], unmodifying, float)
        self.roles: Bytes = column(0, modifiers, np.uint8)
        self._homographs = column(False, dict.fromkeys(unmodifying.keys() & {*stops, *alikes}, True), bool)
        bengali = [*(modifiers.keys() - english_modifiers.keys()), *stops]
        self._bengaliness = column(1, dict.fromkeys(bengali, 1) | dict.fromkeys(markers, -1), np.int8)

    def find(self, tokens: Tokens) -> Indices:
        entries = self._matcher.find(tokens)
        # hate is হাতে, and die is দিয়ে, where Bengali words outnumber English function words.
        homographs = np.flatnonzero(self._homographs.take(entries))
        if len(homographs):
            bengali = tokens.per_text(self._bengaliness.take(entries)) > 0
            entries[homographs[bengali[tokens.owners[homographs]]]] = MISSING
        return entries


def _valence(row: Row) -> float:
    try:
        valence = float(row.fields[1])
    except ValueError:
        valence = np.nan
    if not -4 <= valence <= 4:
        raise row.error(f"the valence {row.fields[1]!r} is not a number from -4 to 4")
    return valence


def _english_modifiers() -> dict[str, Role]:
    boosters = {word: Role.BOOSTER if boost > 0 else Role.DAMPENER for word, boost in vader.BOOSTER_DICT.items()}
    return {**boosters, **dict.fromkeys([*vader.NEGATE, "no"], Role.NEGATION_BEFORE), "but": Role.CONTRAST}


def _vader_valences() -> dict[str, float]:
    """As in VADER, an emoji scores as the words of its name."""
    analyzer = vader.SentimentIntensityAnalyzer()
    words = analyzer.lexicon
    emoji = {
        sign: sum(words.get(word, 0) for word in name.split())
        for sign, name in analyzer.emojis.items()
        if len(sign) == 1
    }
    return {word: valence for word, valence in words.items() if word.isalpha() or word in (":)", ":(")} | emoji

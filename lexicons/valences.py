"""What each token means to the sentiment rules: our Bengali lists, and VADER's own for English and emoji."""

from enum import IntEnum

import numpy as np
from vaderSentiment import vaderSentiment as vader

from lexicons.arrays import Bytes, Indices
from lexicons.files import OwnLexicons, Row, read_rows, spellings
from lexicons.matching import WordMatcher, stop_words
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
        english = _vader_valences()
        self._matcher = WordMatcher(
            [word for _, word in listed],
            ignored=[word for word in stop_words(own) if word not in modifiers],
            exact=[*modifiers, *english],
        )
        # The last entry is the one that `MISSING` picks.
        self.valences = np.array([*(_valence(row) for row, _ in listed), *[0] * len(modifiers), *english.values(), 0])
        self.roles: Bytes = np.zeros(len(self.valences), np.uint8)
        self.roles[len(listed) : len(listed) + len(modifiers)] = list(modifiers.values())

    def find(self, tokens: Tokens) -> Indices:
        return self._matcher.find(tokens)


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

"""What each token means to the sentiment rules: our Bengali lists, and VADER's own for English and emoji."""

from collections.abc import Collection
from itertools import accumulate

import numpy as np
from vaderSentiment import vaderSentiment as vader

from lexicons.arrays import Indices, where
from lexicons.files import OwnLexicons, Row, read_rows, spellings
from lexicons.letters import Kind
from lexicons.lookup import MISSING
from lexicons.matching import WordMatcher, listed_words, look_alikes, stop_words
from lexicons.tokens import Tokens


class Role:
    """Plain numbers, for the reason that `Kind` gives."""

    NONE = 0
    NEGATION_AFTER = 1
    NEGATION_BEFORE = 2
    BOOSTER = 3
    DAMPENER = 4
    CONTRAST = 5


_ROLES = {name.lower().replace("_", "-"): role for name, role in vars(Role).items() if name.isupper() and role}
# Negators that are often typed without a space (ভালোনা, labhnai), by whether the word is in Latin letters.
_FUSED = {False: ("না", "নাই"), True: ("na", "nai")}
# Only plain praise is looked for in that form: with other words it too often spells something else.
_WEAKEST_FUSED = 0.7


class ValenceLexicon:
    """`find` gives each token's entry, which indexes `valences`, `has_valence`, `roles` and `leanings`."""

    def __init__(self, own: OwnLexicons) -> None:
        listed, modifiers, english = _valences("valences.tsv", own), _modifiers(own), _vader_valences()
        stops, alikes, leanings = stop_words(own), look_alikes(own), _leanings(own)
        negated = {
            word + negator: valence * vader.N_SCALAR
            for word, valence in listed.items()
            if valence >= _WEAKEST_FUSED and len(word) > 2
            for negator in _FUSED[word.isascii()]
        }
        markers = listed_words("english.txt", own)
        # A word in several of these lists belongs to the first.
        lists: tuple[Collection[str], ...] = (listed, modifiers, stops, alikes, markers, english, leanings, negated)
        self._matcher = WordMatcher(
            list(listed), exact=[word for words in lists[1:] for word in words], rare_endings=False
        )
        bounds = [0, *accumulate(map(len, lists))]
        at_listed, at_modifiers, at_stops, at_alikes, at_markers, at_english, _, at_negated = map(
            slice, bounds, bounds[1:]
        )
        size = bounds[-1] + 1  # the last entry is the one that `MISSING` picks

        self.valences, self.leanings, self.roles = np.zeros(size), np.zeros(size), np.zeros(size, np.uint8)
        for at, valences in ((at_listed, listed), (at_english, english), (at_negated, negated)):
            self.valences[at] = list(valences.values())
        self.roles[at_modifiers] = list(modifiers.values())
        self.leanings[self._matcher.find(Tokens(list(leanings)))] = list(leanings.values())

        self._homographs, self._bengaliness = np.zeros(size, bool), np.zeros(size, np.int32)
        for at, words in ((at_stops, stops), (at_alikes, alikes)):
            self.valences[at] = [english.get(word, 0) for word in words]
            self._homographs[at] = self.valences[at] != 0
        self._bengaliness[: at_stops.stop] = self._bengaliness[at_english.stop : -1] = 1
        self._bengaliness[at_modifiers] = [word not in _ENGLISH_MODIFIERS for word in modifiers]
        self._bengaliness[at_markers] = -1
        self.has_valence = self.valences != 0

    def find(self, tokens: Tokens) -> Indices:
        words, numbers = tokens.vocabulary
        entries = self._matcher.find(words).take(numbers)
        # hate is হাতে, and die is দিয়ে, where Bengali words outnumber English function words.
        latin = where(tokens.kinds == Kind.LATIN)
        homographs = latin[self._homographs.take(entries[latin])]
        if len(homographs):
            bengali = tokens.per_text(self._bengaliness.take(entries)) > 0
            entries[homographs[bengali[tokens.owners[homographs]]]] = MISSING
        return entries


def _valences(name: str, own: OwnLexicons) -> dict[str, float]:
    valences: dict[str, float] = {}
    rows = list(read_rows(name, "word valence spellings", 2, own))
    for row in rows:
        valence = _valence(row)
        for word in spellings(row.fields[0], row.fields[2]):
            valences.setdefault(word, valence)
    if name in own:
        _check_single([(row, word) for row in rows for word in spellings(row.fields[0], row.fields[2])])
    return valences


def _valence(row: Row) -> float:
    try:
        valence = float(row.fields[1])
    except ValueError:
        valence = np.nan
    if not -4 <= valence <= 4:
        raise row.error(f"the valence {row.fields[1]!r} is not a number from -4 to 4")
    return valence


def _check_single(listed: list[tuple[Row, str]]) -> None:
    for index in where(np.diff(Tokens([word for _, word in listed]).bounds) != 1):
        row, word = listed[index]
        raise row.error(f"{word!r} must be one word or one emoji")


def _leanings(own: OwnLexicons) -> dict[str, float]:
    """Without the forms of words that have a valence, which a user may have given them."""
    leanings = _valences("leanings.tsv", own)
    if "valences.tsv" not in own:
        return leanings
    found = WordMatcher(list(_valences("valences.tsv", own)), look_alikes(own)).find(Tokens(list(leanings)))
    return {word: leaning for (word, leaning), entry in zip(leanings.items(), found, strict=True) if entry == MISSING}


def _modifiers(own: OwnLexicons) -> dict[str, int]:
    rows = list(read_rows("modifiers.tsv", "kind word spellings", 2, own))
    modifiers: dict[str, int] = {}
    for row in rows:
        if row.fields[0].lower() not in _ROLES:
            raise row.error(f"the kind {row.fields[0]!r} is none of {', '.join(_ROLES)}")
        for word in spellings(*row.fields[1:]):
            modifiers.setdefault(word, _ROLES[row.fields[0].lower()])
    if "modifiers.tsv" in own:
        _check_single([(row, word) for row in rows for word in spellings(*row.fields[1:])])
    return modifiers | {word: role for word, role in _ENGLISH_MODIFIERS.items() if word not in modifiers}


def _english_modifiers() -> dict[str, int]:
    roles = {word: Role.BOOSTER if boost > 0 else Role.DAMPENER for word, boost in vader.BOOSTER_DICT.items()}
    roles |= {**dict.fromkeys([*vader.NEGATE, "no"], Role.NEGATION_BEFORE), "but": Role.CONTRAST}
    return {word: role for word, role in roles.items() if word.replace("'", "").isalpha()}


_ENGLISH_MODIFIERS = _english_modifiers()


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

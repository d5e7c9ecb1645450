"""The likeliest Bengali for a typed word, before its neighbours are looked at."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from bnbphoneticparser import BanglishToBengali

from lexicons.files import OwnLexicons, Row, read_rows, spellings
from lexicons.transliteration_model import UNKNOWN, TransliterationModel
from lexicons.transliteration_spelling import LONGEST_WORD, STEPS

CHOICES = 4
BENGALI_WORD = "[\u0981-\u09e3][\u0981-\u09e3\u200c\u200d]*"
# A real word that costs more than this to type, and so much more for each letter, is not what was meant.
_FAR_FETCHED, _FAR_FETCHED_BY_LETTER = 8 * STEPS, STEPS
_WORDS_AT_ONCE = 4_000
# Endings that any word may take, as written after a consonant and after a vowel.
_ENDINGS = {
    **{"gulo": "গুলো", "gula": "গুলা", "der": "দের", "tar": "টার", "ta": "টা", "ti": "টি", "te": "তে", "ke": "কে"},
    **{"ra": "রা", "er": "ের র", "e": "ে তে", "r": "ের র", "y": "ে য়", "o": "ও", "i": "ই", "s": "স"},
}
_STEM_AND_ENDING = re.compile(f"(.{{3,}}?)({'|'.join(_ENDINGS)})")
_NAMES = "এ বি সি ডি ই এফ জি এইচ আই জে কে এল এম এন ও পি কিউ আর এস টি ইউ ভি ডব্লিউ এক্স ওয়াই জেড"
_LETTER_NAMES = str.maketrans(dict(zip(ascii_lowercase, _NAMES.split(), strict=True)))
_LONGEST_INITIALS, _INITIALS_COST = 4, STEPS
_SYLLABLE = re.compile("[^aeiouO]+[aeiou]?|.")
_FOR_THE_PARSER = (
    *(("ck|q|c(?![ehiy])", "k"), ("c(?!h)", "ch"), ("z", "j"), ("oo", "u"), ("ee|(?<![aeiou])y|y(?![aeiou])", "i")),
    *(("w(?=[ae])", "Oy"), ("w", "u"), (r"(.)\1+", r"\1")),
)
_NOT_PLAIN = re.compile(r"['’]|(.)(?=\1\1)|(?<=ch)h")
_ENDS_IN_CONSONANT = re.compile("[ক-হ\u09bc]$")


class Choice(NamedTuple):
    cost: int
    word: int
    text: str


def plainly_typed(word: str) -> str:
    """Without capitals, apostrophes or drawn-out letters: Naaaa is naa."""
    return _NOT_PLAIN.sub("", word.lower())


class WordChooser:
    def __init__(self, model: TransliterationModel, own: OwnLexicons) -> None:
        self._model = model
        self._parser = BanglishToBengali()
        self._listed = read_listed(own)

    def choices(self, typed: Sequence[str]) -> list[list[Choice]]:
        """Up to `CHOICES` for each word: known words, or else a known word with an ending, or else its sounds."""
        found = self._known(typed)
        split = [parts for word in typed if word not in found and (parts := _STEM_AND_ENDING.fullmatch(word))]
        stems = self._known([parts[1] for parts in split])
        for parts in split:
            if parts[1] in stems:
                stem, forms = stems[parts[1]][0].text, _ENDINGS[parts[2]].split()
                found[parts[0]] = [Choice(0, UNKNOWN, stem + forms[0 if _ENDS_IN_CONSONANT.search(stem) else -1])]
        return [found.get(word) or [Choice(0, UNKNOWN, self._by_sound(word))] for word in typed]

    def _known(self, typed: Sequence[str]) -> dict[str, list[Choice]]:
        """A listed word is read as listed. Any other may be a Bengali word, an English one or initials."""
        model, typed = self._model, list(dict.fromkeys(typed))
        free = [word for word in typed if word not in self._listed]
        found = self._real_words(free)
        listed = [(word, text) for word in typed for text in self._listed.get(word, ())]
        for (word, text), number in zip(listed, model.find([text for _, text in listed]), strict=True):
            found.setdefault(word, []).append(Choice(model.rarities[number], number, text))
        english = {word: model.loanwords[word] for word in free if word in model.loanwords}
        numbers = model.find([text for text, _ in english.values()])
        for (word, (text, rarity)), number in zip(english.items(), numbers, strict=True):
            found.setdefault(word, []).append(Choice(rarity, number, text))
        initials = {word: word.translate(_LETTER_NAMES) for word in free if len(word) <= _LONGEST_INITIALS}
        for (word, text), number in zip(initials.items(), model.find(list(initials.values())), strict=True):
            if number != UNKNOWN or not re.search("[aeiou]", word):
                found.setdefault(word, []).append(Choice(model.rarities[number] + _INITIALS_COST, number, text))
        return {word: sorted(choices)[:CHOICES] for word, choices in found.items()}

    def _real_words(self, typed: Sequence[str]) -> dict[str, list[Choice]]:
        found: dict[str, list[Choice]] = {}
        for start in range(0, len(typed), _WORDS_AT_ONCE):
            part = typed[start : start + _WORDS_AT_ONCE]
            owners, words, costs = self._model.candidates(part)
            limits = _FAR_FETCHED + _FAR_FETCHED_BY_LETTER * np.array(list(map(len, part)))
            near = np.flatnonzero(costs <= limits[owners])
            costs += self._model.rarities[words]
            best = near[np.lexsort((costs[near], owners[near]))]
            best = best[np.arange(len(best)) - owners[best].searchsorted(owners[best]) < CHOICES]
            for owner, word, cost in zip(*(column[best].tolist() for column in (owners, words, costs)), strict=True):
                text = self._model.words[word]
                found.setdefault(part[owner], []).append(Choice(cost, word, self._model.standard.get(text, text)))
        return found

    def _by_sound(self, typed: str) -> str:
        """A syllable at a time, since the parser spoils a vowel that comes twice; and in the letters that it knows."""
        for pattern, plain in _FOR_THE_PARSER:
            typed = re.sub(pattern, plain, typed)
        parsed = self._parser.parse(" ".join(_SYLLABLE.findall(typed)))
        return unicodedata.normalize("NFC", parsed.replace(" ", ""))


def read_listed(own: OwnLexicons) -> dict[str, list[str]]:
    """The Bengali that each listed spelling may be. A spelling in the user's file is read only as they list it."""
    bundled, both = (list(read_rows("transliterations.tsv", "Bengali spellings", 2, files)) for files in ({}, own))
    return _listed(bundled) | _listed(both[: -len(bundled)])


def _listed(rows: Iterable[Row]) -> dict[str, list[str]]:
    listed: dict[str, list[str]] = {}
    for row in rows:
        bengali, *typed = spellings(*row.fields)
        if not re.fullmatch(f"{BENGALI_WORD}(?: {BENGALI_WORD})*", bengali):
            raise row.error(f"{bengali!r} is not in Bengali letters. Put the Bengali first, and then its spellings")
        for word in typed:
            if not re.fullmatch(f"[A-Za-z'’]{{1,{LONGEST_WORD}}}", word):
                raise row.error(f"{word!r} is not one word in Latin letters. Put commas between spellings")
            listed.setdefault(plainly_typed(word), []).append(unicodedata.normalize("NFC", bengali))
    return listed

"""The papers' cleaning, on the product's tokens: words alone, without stop words, and their lemmas."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from detectors.language import BANGLISH, LanguageGate
from lexicons.files import read_rows, spellings
from lexicons.letters import Kind
from lexicons.matching import stop_words
from lexicons.tokens import Tokens
from lexicons.transliteration import Transliterator

_DATA = Path(__file__).parent / "data"
_TEXTS_AT_ONCE = 2000
_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d"))
_SHORTEST_STEM, _MOST_ENDINGS = 3, 3

_gate, _transliterator = cache(LanguageGate), cache(Transliterator)


def token_strings(tokens: Tokens) -> list[str]:
    """Spellings that readers take as the same are the same. The tokeniser has no letters for Marathi or emoji."""
    strings = list(tokens.spellings.strings)
    unspelt = np.flatnonzero((tokens.kinds == Kind.FOREIGN) | (tokens.kinds == Kind.EMOJI))
    for index, written in zip(unspelt.tolist(), tokens.as_written(unspelt), strict=True):
        strings[index] = unicodedata.normalize("NFC", written).casefold().translate(_JOINERS)
    return strings


def in_own_script(tokens: Tokens) -> Tokens:
    """Banglish is read as Bengali, which lexicons and encoders know."""
    banglish = np.flatnonzero(_gate().identify(tokens) == BANGLISH).tolist()
    if not banglish:
        return tokens
    read = dict(zip(banglish, _transliterator().transliterate([tokens.texts[at] for at in banglish]), strict=True))
    return Tokens([read.get(index, text) for index, text in enumerate(tokens.texts)])


def in_batches(texts: Sequence[str]) -> Iterator[Tokens]:
    return (Tokens(texts[start : start + _TEXTS_AT_ONCE]) for start in range(0, len(texts), _TEXTS_AT_ONCE))


def words_of(batches: Iterable[Tokens]) -> Iterator[list[str]]:
    """Each text without its links, handles, punctuation, digits and emoji."""
    for tokens in batches:
        words = np.where(tokens.is_word, np.array(token_strings(tokens), object), "").tolist()
        for start, end in pairwise(tokens.bounds.tolist()):
            yield [word for word in words[start:end] if word and not word.isdecimal()]  # Marathi digits are foreign


def clean(texts: Sequence[str], own_stop_words: Sequence[str] | None = None) -> list[list[str]]:
    """The user's stop words stand in for ours, which hold no negator."""
    listed = [*stop_words({}), *_marathi("stopwords")] if own_stop_words is None else own_stop_words
    stops = set(_folded(listed))
    return [[word for word in words if word not in stops] for words in words_of(map(in_own_script, in_batches(texts)))]


def lemma(word: str) -> str:
    """By rule, so it may be no word: चांगला and चांगल्या are both चांग. What counts is that a word's forms meet."""
    return _endings().sub("", word)


@cache
def _endings() -> re.Pattern[str]:
    rows = (row.fields for row in read_rows("endings.tsv", "after usual rare", 2, {}))
    bengali = [ending for after, usual, rare in rows if after != "latin" for ending in spellings("", f"{usual},{rare}")]
    endings = "|".join(dict.fromkeys(_folded([*bengali, *_marathi("endings")])))
    return re.compile(f"(?<=.{{{_SHORTEST_STEM}}})(?:{endings}){{1,{_MOST_ENDINGS}}}$")


def _folded(entries: Sequence[str]) -> list[str]:
    return [word for words in words_of(in_batches(entries)) for word in words]


def _marathi(name: str) -> list[str]:
    lines = (_DATA / f"marathi_{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]

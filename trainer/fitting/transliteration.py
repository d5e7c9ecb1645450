"""Fits the transliterator: counts Bengali words and pairs, and learns how they are typed."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import numpy as np
import wordfreq

from lexicons.transliteration import Transliterator, cut_at_words, in_runs
from lexicons.transliteration_model import FORMAT_VERSION, UNKNOWN, WEIGHTS, TransliterationModel, hashed, packed
from lexicons.transliteration_spelling import LONGEST_WORD, STEPS, bengali_outlines
from lexicons.transliteration_words import BENGALI_WORD, plainly_typed, read_listed
from trainer.fitting import corpora
from trainer.fitting.loanwords import loanwords
from trainer.fitting.standard_spelling import standard_spellings
from trainer.fitting.typing_costs import typing_costs

_WORDS, _PAIRS = 150_000, 750_000
# How often a Banglish writer uses an English word, beside an English writer.
_ENGLISH_SHARE = 0.3
# Banglish is chat, so a word in the news counts for less than one in a comment.
_NEWS_WEIGHT = 0.15
# Comments seldom speak of gatherings, which our own posts do.
_GATHERINGS_WEIGHT = 4
# wordfreq's Bengali list, which knows words that neither has, counts as a text of this many words.
_WORDFREQ_WORDS = 500_000
_ROUNDS = 2
_BENGALI_WORDS = re.compile(f"({BENGALI_WORD})")


class _Counts:
    def __init__(self) -> None:
        self.words: dict[str, float] = defaultdict(float)
        self.pairs: dict[tuple[str, str], float] = defaultdict(float)

    def add(self, runs: list[str], weight: float) -> None:
        for word, count in Counter(runs).items():
            self.words[word] += count * weight
        for pair, count in Counter(pairwise(runs)).items():
            self.pairs[pair] += count * weight


def build(data: Path) -> None:
    """Dakshina's spellings are careful ones. So the model then reads real Banglish, and learns from its own reading."""
    news = _bengali_runs(corpora.news(data))
    chat = _bengali_runs(corpora.comments(data, "bengali", "train"))
    counts, attested = _count_bengali(data, news, chat), _attested(data)
    vocabulary = _vocabulary(counts)
    arrays = _counted(vocabulary, counts) | _english(counts) | {"format": np.array(FORMAT_VERSION)}
    arrays |= {"typing_costs": typing_costs(attested), "misspelt": packed([]), "standard": packed([])}

    typed = [word for text in corpora.comments(data, "banglish", "train") for word in in_runs(cut_at_words(text))]
    plain, known = list(map(plainly_typed, typed)), set(vocabulary[UNKNOWN + 1 :])
    for _ in range(_ROUNDS):
        model = TransliterationModel(arrays)
        read = Transliterator(model=model).read(typed)
        readings = Counter(pair for pair in zip(plain, read, strict=True) if pair[1] in known)
        learned = Counter({pair: round(count**0.5) for pair, count in readings.items()})
        native = {pair: count for pair, count in (attested + learned).items() if not _is_loan(model, *pair)}
        arrays["typing_costs"] = typing_costs(native)
    counts.add(read, 1)
    standard = standard_spellings(Counter(news), Counter(chat), readings)
    arrays |= {"misspelt": packed(standard), "standard": packed(standard.values())}
    arrays |= _counted(_vocabulary(counts, vocabulary), counts)
    np.savez_compressed(WEIGHTS, allow_pickle=False, **arrays)


def _is_loan(model: TransliterationModel, typed: str, word: str) -> bool:
    return typed in model.loanwords and model.loanwords[typed][0] == word


def _english(counts: _Counts) -> dict[str, np.ndarray]:
    frequencies, loans = wordfreq.get_frequency_dict("en"), loanwords(counts.words)
    # Of two words that are typed alike, such as well and we'll, the commoner comes last and stays.
    words = dict(sorted({plainly_typed(word): word for word in sorted(loans, key=frequencies.__getitem__)}.items()))
    shares = np.array([frequencies[word] for word in words.values()]) * _ENGLISH_SHARE
    return {
        "english": packed(words),
        "loanwords": packed(loans[word] for word in words.values()),
        "english_rarities": np.round(-np.log(shares) * STEPS).astype(np.uint8),
    }


def _attested(data: Path) -> Counter[tuple[str, str]]:
    pairs = [(way, word) for word, ways in corpora.attested_spellings(data).items() for way in ways]
    pairs += [(way, word) for way, words in read_listed({}).items() for word in words]
    usable = ((way, word) for way, word in pairs if re.fullmatch("[a-z]+", way) and _BENGALI_WORDS.fullmatch(word))
    return Counter((plainly_typed(way), unicodedata.normalize("NFC", word)) for way, word in usable)


def _count_bengali(data: Path, news: list[str], chat: list[str]) -> _Counts:
    counts = _Counts()
    counts.add(chat, 1)
    counts.add(news, _NEWS_WEIGHT)
    counts.add(_bengali_runs(corpora.written_posts()), _GATHERINGS_WEIGHT)
    counts.add(_bengali_runs(corpora.column(data / "transliteration/dakshina/bn_sentences.tsv", "native")), 0.5)
    counts.add(_bengali_runs(word for words in read_listed({}).values() for word in words), 5)
    for word, share in wordfreq.get_frequency_dict("bn").items():
        if _BENGALI_WORDS.fullmatch(word):
            counts.words[unicodedata.normalize("NFC", word)] += share * _WORDFREQ_WORDS
    return counts


def _bengali_runs(texts: Iterable[str]) -> list[str]:
    return in_runs(_BENGALI_WORDS.split(unicodedata.normalize("NFC", "\n".join(dict.fromkeys(texts)))))


def _vocabulary(counts: _Counts, among: Iterable[str] | None = None) -> list[str]:
    words = [word for word in among or counts.words if 0 < len(word) <= LONGEST_WORD and word[0].isalpha()]
    commonest = sorted(words, key=lambda word: (-counts.words[word], word))[:_WORDS]
    return ["", "", *(commonest[index] for index in np.argsort(hashed(bengali_outlines(commonest)), kind="stable"))]


def _counted(vocabulary: list[str], counts: _Counts) -> dict[str, np.ndarray]:
    outlines = hashed(bengali_outlines(vocabulary))
    outlines[: UNKNOWN + 1] = 0
    word_counts = np.array([counts.words[word] for word in vocabulary])
    word_counts[UNKNOWN] = word_counts.min()
    numbers = {word: number for number, word in enumerate(vocabulary) if number != UNKNOWN}
    known = [(pair, count) for pair, count in counts.pairs.items() if pair[0] in numbers and pair[1] in numbers]
    firsts, seconds = np.array([[numbers[word] for word in pair] for pair, _ in known]).T
    seen = np.array([count for _, count in known])
    kept = np.argsort(-seen, kind="stable")[:_PAIRS]
    pairs = firsts[kept] * len(vocabulary) + seconds[kept]
    order = np.argsort(pairs)
    return {
        "words": packed(vocabulary),
        "outlines": outlines,
        "counts": _logarithms(word_counts),
        "pair_gaps": np.diff(pairs[order], prepend=0).astype(np.uint32),
        "pair_counts": _logarithms(seen[kept][order]),
    }


def _logarithms(counts: np.ndarray) -> np.ndarray:
    return np.round(np.log(counts) * STEPS).clip(-127, 127).astype(np.int8)

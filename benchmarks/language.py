"""How well the language gate and the transliterator do, on texts that they were neither trained nor tuned on."""

import random
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from operator import eq
from pathlib import Path
from typing import Literal

from bnbphoneticparser import BanglishToBengali
from rapidfuzz.distance import LCSseq

from detectors.language import OTHER, LanguageGate, name_language
from lexicons.masking import NOT_WORDS
from lexicons.tokens import Tokens
from lexicons.transliteration import Transliterator
from trainer.fitting import corpora
from trainer.fitting.corpora import column, part_of

Figure = tuple[str, int, int]
Part = Literal["tune", "report"]
FEWEST_WORDS = 5
_TEXTS_FOR_LANGDETECT = 100  # it reads about a hundred a second
_BENGALI = ("bn", "as")  # langdetect itself calls both bn
_WORD = re.compile("[a-z\u0980-\u09e3]+")


def figures(data: Path, part: Part = "report") -> list[Figure]:
    """What was measured, the hits and the total."""
    return [*gate_figures(data, part), *transliteration_figures(data, part)]


def gate_figures(data: Path, part: Part) -> Iterator[Figure]:
    gate = LanguageGate()
    for name, texts in gate_sets(data, part).items():
        yield f"gate: {name}", int((gate.identify(Tokens(texts)) != OTHER).sum()), len(texts)
        few = random.Random(0).sample(texts, min(len(texts), _TEXTS_FOR_LANGDETECT))
        yield f"the paper's langdetect test: {name}", sum(map(_paper_keeps, few)), len(few)


def gate_sets(data: Path, part: Part) -> dict[str, list[str]]:
    """Posts of five words or more. A hit is a post let through, so the sets named "lets in" should have few."""
    others, dakshina = data / "other_languages", data / "transliteration/dakshina"
    bengali = corpora.comments(data, "bengali", part)
    written = column(corpora.OWN / "heldout" / ("test.tsv" if part == "report" else "gate.tsv"))

    def held(*paths: Path, name: str = "text") -> list[str]:
        return part_of((text for path in paths for text in column(path, name)), part)

    def lines(*languages: str) -> list[str]:
        return part_of((line for language in languages for line in corpora.written_lines(language)), part)

    sets = {
        "keeps Bengali comments": bengali,
        "keeps Bengali comments mixed with English": [text for text in bengali if re.search("[A-Za-z]{2}", text)],
        "keeps Banglish comments (BanglaTLit)": [roman for roman, _ in corpora.banglatlit(data, part)],
        "keeps Banglish comments (archive, some of them English)": corpora.comments(data, "banglish", part),
        "keeps model-written posts, both scripts": [*written, *lines("banglish")],
        "lets in English tweets": held(others / "english/vader_tweets.tsv"),
        "lets in English about Bangladesh (model-written)": lines("english"),
        "lets in Hinglish": held(others / "hinglish_top/test.tsv"),
        "lets in Roman Urdu": held(others / "roman_urdu/data.tsv"),
        "lets in Assamese": held(others / "assamese/wikipedia.tsv"),
        "lets in romanised Hindi and Marathi": held(*sorted(dakshina.glob("[hm]?_sentences.tsv")), name="roman"),
        "lets in chat in other languages (model-written)": lines("hindustani", "neighbours", "distant", "assamese"),
    }
    return {name: _long_enough(texts) for name, texts in sets.items()}


def transliteration_figures(data: Path, part: Part) -> Iterator[Figure]:
    """People often join or part words, so there are two counts: of their words that we have, in order, and of words
    that match in place, in the comments where they kept the number of words.
    """
    pairs, parser = corpora.banglatlit(data, part), BanglishToBengali()
    typed, right = [roman for roman, _ in pairs], [words_of(bengali) for _, bengali in pairs]
    word_for_word = [row for row, text in enumerate(typed) if len(words_of(text)) == len(right[row])]
    ways: dict[str, Callable[[Sequence[str]], list[str]]] = {
        "transliteration": Transliterator().transliterate,
        "bnbphoneticparser": lambda texts: [parser.parse(text.lower()) for text in texts],
    }
    for name, transliterate in ways.items():
        found = list(map(words_of, transliterate(typed)))
        in_order = sum(map(LCSseq.similarity, found, right))
        yield f"{name}: BanglaTLit's words, in order", in_order, sum(map(len, right))
        in_place = sum(sum(map(eq, found[row], right[row])) for row in word_for_word)
        yield f"{name}: BanglaTLit's words, in place", in_place, sum(len(right[row]) for row in word_for_word)


def words_of(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", re.sub("[\u200c\u200d]", "", NOT_WORDS.sub(" ", text))).lower())


def _long_enough(texts: list[str]) -> list[str]:
    tokens = Tokens(texts)
    return [text for text, words in zip(texts, tokens.per_text(tokens.is_word), strict=True) if words >= FEWEST_WORDS]


def _paper_keeps(text: str) -> bool:
    """The paper's Algorithm 2: Bengali as it stands, or once transliterated."""
    return name_language(text) in _BENGALI or name_language(BanglishToBengali().parse(text)) in _BENGALI


if __name__ == "__main__":
    for what, hits, total in figures(Path(sys.argv[1])):
        print(f"{hits / total:7.2%} {hits:6} of {total:<6} {what}")

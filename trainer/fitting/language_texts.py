"""What the language gate learns from: real and model-written lines, and mixtures of them.

The mixtures teach it that English words do not make Banglish English, nor Bengali names English Banglish.
"""

import random
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path

import wordfreq

from trainer.fitting import corpora
from trainer.fitting.corpora import column, part_of, written_lines
from trainer.fitting.romanise import Romaniser

# The languages in Latin letters that wordfreq counts. Indonesian and Tagalog, which look most like Banglish, twice.
_DISTANT = "id id ms fil fil es pt fr it de nl tr vi ro pl cs sh hu fi sv da nb ca lt lv sl sk is"
# English's commonest words are its grammar, which Banglish seldom borrows.
_GRAMMAR_WORDS = 120
_WORDS_IN_LINE = (3, 16)


class LanguageTexts:
    def __init__(self, data: Path) -> None:
        self._data = data
        self._random = random.Random(0)
        self._names = " ".join(written_lines("names")).split()
        self._spellings = corpora.attested_spellings(data)
        self._rare_bengali = [spellings[0] for spellings in self._spellings.values()]
        self._english_word = self._by_frequency("en", _GRAMMAR_WORDS)
        self._english_lines = self._written("english")

    def bengali(self) -> list[str]:
        """Texts that are surely ours: Banglish, and Bengali from keyboards that give Assamese letters for র."""
        news = self._random.sample(corpora.news(self._data), 12_000)
        comments = self._random.sample(corpora.comments(self._data, "bengali", "train"), 16_000)
        written = [*corpora.written_posts(), *self._written("banglish") * 5]
        retype = Romaniser(self._spellings).retype
        banglish = [*self._dakshina("bn"), *map(retype, [*news[:8_000], *comments[:10_000], *written * 2])]
        mistyped = [
            text.replace("র", self._random.choice("ৰৱ"), self._random.choice((1, -1, -1)))
            for text in (*news[8_000:], *comments[10_000:])
        ]
        return [*self.with_english(banglish), *mistyped]

    def with_english(self, banglish: list[str]) -> list[str]:
        """These texts, and a share of them again with English words or an English phrase put in."""
        some = self._random.sample(banglish, len(banglish) // 2)
        worded = [self._mixed(text, self._english_word, 0.5) for text in some[::2]]
        phrased = [" ".join(self._random.sample([text, self._phrase(len(text.split()))], 2)) for text in some[1::2]]
        return [*banglish, *worded, *phrased]

    def rival(self, name: str) -> list[str]:
        """The texts of one of the gate's rivals, as they are and again with Bangladeshi names and words put in."""
        folder = self._data / "other_languages"
        written, commands = self._written(name), folder / "hinglish_top/train.tsv"
        if name == "english":
            tweets = part_of(column(folder / "english/vader_tweets.tsv"), "train")
            texts = [*written * 20, *tweets * 3, *part_of(column(commands, "english"), "train")]
            texts += self._drawn("en", 20_000)
            return texts + [self._mixed(text, self._bangladeshi_word, 0.3) for text in texts]
        if name == "hindustani":
            texts = [*written * 20, *part_of(column(commands), "train"), *self._dakshina("hi"), *self._dakshina("ur")]
            return texts + [self._hurried(self._mixed(self._cut(text), self._english_word, 0.2)) for text in texts]
        if name == "neighbours":
            assamese = [*part_of(column(folder / "assamese/wikipedia.tsv"), "train"), *self._written("assamese") * 10]
            return [*written * 10, *self._dakshina("mr"), *assamese, *map(self._cut, assamese)]
        return [*written * 10, *(text for language in _DISTANT.split() for text in self._drawn(language, 1_000))]

    def _written(self, language: str) -> list[str]:
        return part_of(written_lines(language), "train")

    def _dakshina(self, language: str) -> list[str]:
        return part_of(column(self._data / f"transliteration/dakshina/{language}_sentences.tsv", "roman"), "train")

    def _by_frequency(self, language: str, skipped: int = 0) -> Callable[[], str]:
        words = wordfreq.top_n_list(language, 30_000)[skipped:]
        totals = list(accumulate(map(wordfreq.get_frequency_dict(language).__getitem__, words)))
        return lambda: self._random.choices(words, cum_weights=totals)[0]

    def _drawn(self, language: str, lines: int) -> list[str]:
        """Lines of words drawn by their frequency: the gate hardly looks at order."""
        word = self._by_frequency(language)
        return [" ".join(word() for _ in range(self._random.randint(*_WORDS_IN_LINE))) for _ in range(lines)]

    def _bangladeshi_word(self) -> str:
        return self._random.choice(self._random.choice((self._names, self._names, self._rare_bengali)))

    def _mixed(self, text: str, word: Callable[[], str], share: float) -> str:
        return " ".join(f"{word()} {own}" if self._random.random() < share else own for own in text.split())

    def _phrase(self, most_words: int) -> str:
        return " ".join(
            self._run(self._random.choice(self._english_lines).split(), self._random.randint(0, most_words))
        )

    def _cut(self, text: str) -> str:
        return " ".join(self._run(text.split(), self._random.randint(*_WORDS_IN_LINE)))

    def _run(self, words: Sequence[str], length: int) -> Sequence[str]:
        start = self._random.randint(0, max(0, len(words) - length))
        return words[start : start + length]

    def _hurried(self, text: str) -> str:
        """Chat drops vowels that an encyclopaedia keeps: nahi, nhi."""
        words = text.replace("aa", "a").split()
        return " ".join(w[0] + w[1:].replace("a", "", 1) if self._random.random() < 0.2 else w for w in words)

"""What the language gate learns from: real and model-written lines, and mixtures of them.

The mixtures teach it that English words do not make Banglish English, nor Bengali names English Banglish.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, chain
from pathlib import Path

import wordfreq

from trainer.fitting import corpora
from trainer.fitting.corpora import column, part_of, written_lines
from trainer.fitting.romanise import Romaniser

# The languages in Latin letters that wordfreq counts. Indonesian and Tagalog, which look most like Banglish, twice.
_DISTANT = "id id ms fil fil es pt fr it de nl tr vi ro pl cs sh hu fi sv da nb ca lt lv sl sk is"
# English's commonest words are its grammar, which Banglish seldom borrows.
_GRAMMAR_WORDS = 120
_COMMON_BANGLISH_WORDS, _COMMONER_THAN_IN_ENGLISH = 1_000, 50
_FEWEST_WORDS, _MOST_WORDS = 3, 16
# Hindi and Urdu chat, beside an encyclopaedia: nahi is nhi, and mujhe is mujhy or mujhay.
_HURRIED = (("aa", "a"), ("ee", "i"), ("oo", "u"), (r"(?<=\b\w)a(?=\w)", ""), (r"(?:ai|ay|e)\b", "y"), (r"e\b", "ay"))
_ASSAMESE_SOUNDS = str.maketrans("ৰৱচছশষস", "রwssxxx")


class LanguageTexts:
    def __init__(self, data: Path) -> None:
        self._data = data
        self._random = random.Random(0)
        self._listed_names = " ".join(written_lines("names")).split()
        self.names = [*self._listed_names, *_capitalised(corpora.written_posts())]
        self._spellings = corpora.attested_spellings(data)
        self._rare_bengali = [spellings[0] for spellings in self._spellings.values()]
        self._english_word = self._by_frequency("en", _GRAMMAR_WORDS, power=0.7)  # rare words get their turn
        self._english_lines = self.written("english")

    def bengali(self) -> list[str]:
        """Texts that are surely ours: Banglish, and Bengali from keyboards that give Assamese letters for র."""
        news = self._random.sample(corpora.news(self._data), 12_000)
        comments = self._random.sample(corpora.comments(self._data, "bengali", "train"), 16_000)
        written = [*corpora.written_posts(), *self.written("banglish") * 5]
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

    def mostly_english(self, banglish: list[str]) -> list[str]:
        """English held together by a few of the words that only Banglish has, as invitations often are."""
        counts = Counter(re.findall("[a-z]+", " ".join(banglish).lower()))
        english, names, total = wordfreq.get_frequency_dict("en"), set(map(str.lower, self.names)), counts.total()
        own = {
            word: count**0.5
            for word, count in counts.most_common(_COMMON_BANGLISH_WORDS)
            if count / total > _COMMONER_THAN_IN_ENGLISH * english.get(word, 0) and word not in names
        }
        texts = []
        for line in (*self._english_lines * 10, *self._drawn(self._english_word, 4_000, most_words=8)):
            words = self._mixed(line, self._bangladeshi_word, 0.1).split()
            for word in self._random.choices(list(own), list(own.values()), k=max(2, len(words) // 4)):
                words.insert(self._random.randint(0, len(words)), word)
            texts.append(" ".join(words))
        return texts

    def rival(self, name: str) -> list[str]:
        """The texts of one of the gate's rivals, as they are and again with Bangladeshi names and words put in."""
        folder = self._data / "other_languages"
        written, commands = self.written(name), folder / "hinglish_top/train.tsv"
        if name == "english":
            tweets = part_of(column(folder / "english/vader_tweets.tsv"), "train")
            texts = [*written * 20, *tweets * 3, *part_of(column(commands, "english"), "train")]
            texts += self._drawn(self._by_frequency("en"), 16_000)
            texts += self._drawn(self._english_word, 14_000, most_words=8)  # as headlines are, with no grammar
            return texts + [self._mixed(text, self._bangladeshi_word, 0.4) for text in texts]
        if name == "hindustani":
            texts = [*written * 20, *part_of(column(commands), "train"), *self._dakshina("hi"), *self._dakshina("ur")]
            texts += [*self._drawn(self._romanised("hi"), 5_000), *self._drawn(self._romanised("ur"), 8_000)]
            return texts + [self._hurried(self._mixed(self._cut(text), self._english_word, 0.2)) for text in texts]
        if name == "neighbours":
            assamese = [*part_of(column(folder / "assamese/wikipedia.tsv"), "train"), *self.written("assamese") * 10]
            written += self._drawn(partial(self._random.choice, " ".join(written).split()), 2_000, most_words=8)
            retype = Romaniser({}).retype
            retyped = [retype(self._cut(text).translate(_ASSAMESE_SOUNDS)) for text in assamese[::2]]
            return [*written, *self._dakshina("mr"), *assamese, *map(self._cut, assamese), *retyped]
        drawn = (self._drawn(self._by_frequency(language), 1_000) for language in _DISTANT.split())
        return [*written * 10, *chain.from_iterable(drawn)]

    def written(self, language: str) -> list[str]:
        return part_of(written_lines(language), "train")

    def _dakshina(self, language: str) -> list[str]:
        return part_of(column(self._data / f"transliteration/dakshina/{language}_sentences.tsv", "roman"), "train")

    def _by_frequency(self, language: str, skipped: int = 0, power: float = 1) -> Callable[[], str]:
        words = wordfreq.top_n_list(language, 30_000)[skipped:]
        frequencies = wordfreq.get_frequency_dict(language)
        totals = list(accumulate(frequencies[word] ** power for word in words))
        return lambda: self._random.choices(words, cum_weights=totals)[0]

    def _romanised(self, language: str) -> Callable[[], str]:
        """Words as often as everyday text has them, spelt as people typed them in Dakshina's sentences."""
        trained_on, spellings = set(self._dakshina(language)), defaultdict(list)
        for row in corpora.rows(self._data / f"transliteration/dakshina/{language}_sentences.tsv"):
            native, roman = row["native"].split(), row["roman"].split()
            if row["roman"] in trained_on and len(native) == len(roman):
                for word, typed in zip(native, roman, strict=True):
                    spellings[word].append(typed)
        common = self._by_frequency(language)
        return lambda: self._random.choice(spellings.get(common(), [""]))

    def _drawn(self, word: Callable[[], str], lines: int, most_words: int = _MOST_WORDS) -> list[str]:
        """Lines of words drawn one by one: the gate hardly looks at order."""
        lengths = (self._random.randint(_FEWEST_WORDS, most_words) for _ in range(lines))
        return [" ".join(word() for _ in range(length)) for length in lengths]

    def _bangladeshi_word(self) -> str:
        return self._random.choice(self._random.choice((self._listed_names, self.names, self._rare_bengali)))

    def _mixed(self, text: str, word: Callable[[], str], share: float) -> str:
        return " ".join(f"{word()} {own}" if self._random.random() < share else own for own in text.split())

    def _phrase(self, most_words: int) -> str:
        return " ".join(
            self._run(self._random.choice(self._english_lines).split(), self._random.randint(0, most_words))
        )

    def _cut(self, text: str) -> str:
        return " ".join(self._run(text.split(), self._random.randint(_FEWEST_WORDS, _MOST_WORDS)))

    def _run(self, words: Sequence[str], length: int) -> Sequence[str]:
        start = self._random.randint(0, max(0, len(words) - length))
        return words[start : start + length]

    def _hurried(self, text: str) -> str:
        for careful, hurried in _HURRIED:
            if self._random.random() < 0.4:
                text = re.sub(careful, hurried, text, count=self._random.randint(1, 4))
        return text


def _capitalised(texts: list[str]) -> list[str]:
    """The words that mostly have a capital inside a sentence: people, places and festivals."""
    counts = Counter(re.findall("(?<=[a-z,] )[A-Za-z][a-z]+", "\n".join(texts)))
    return [word for word, count in counts.items() if count > counts[word.lower()]]

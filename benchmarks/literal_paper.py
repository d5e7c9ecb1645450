"""The paper's pipeline written literally, one post at a time, as a peer for speed."""

from contextlib import suppress

import langdetect
from bnbphoneticparser import BanglishToBengali
from rapidfuzz import fuzz
from sklearn.naive_bayes import BernoulliNB
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from lexicons.files import read_rows, spellings
from lexicons.matching import stop_words


class LiteralPaper:
    """On our lexicons. It leaves out vader-multi's call to a translation service, which would only slow it further."""

    def __init__(self, texts: list[str], labels: list[str]) -> None:
        langdetect.DetectorFactory.seed = 0
        self._to_bengali = BanglishToBengali()
        self._stop_words = set(stop_words({}))
        self._vader = SentimentIntensityAnalyzer()
        self._lists: dict[tuple[str, bool], list[str]] = {}
        for row in read_rows("events.tsv", "class entry spellings", 2, {}):
            for entry in spellings(*row.fields[1:]):
                self._lists.setdefault((row.fields[0], " " in entry), []).append(entry)
        self._model = BernoulliNB().fit([self._features(text) for text in texts], labels)

    def detect(self, text: str) -> str | None:
        with suppress(langdetect.LangDetectException):
            if langdetect.detect(text) == "bn" or langdetect.detect(text := self._to_bengali.parse(text)) == "bn":
                return self._model.predict([self._features(text)])[0]
        return None

    def _features(self, text: str) -> list[bool]:
        words = [word for word in text.split() if word not in self._stop_words]
        found = [
            any(entry in text for entry in entries)
            if are_phrases
            else any(fuzz.ratio(word, entry) >= 85 for word in words for entry in entries)
            for (_, are_phrases), entries in self._lists.items()
        ]
        compound = self._vader.polarity_scores(text)["compound"]
        return [*found, compound >= 0.05, compound <= -0.05]

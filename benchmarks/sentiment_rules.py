"""The sentiment rules against people's labels, on texts that they were not tuned on, beside plain vaderSentiment."""

import sys
from pathlib import Path

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from lexicons.sentiment import VaderRules, polarities
from lexicons.tokens import Tokens
from trainer.fitting.corpora import column
from trainer.fitting.leanings import REPORTED, SIGNS

Figure = tuple[str, int, int]


def figures(data: Path) -> list[Figure]:
    """What was measured, the hits and the total. A score of zero has the wrong sign."""
    rules, vader = VaderRules({}), SentimentIntensityAnalyzer()

    def compounds(texts: list[str]) -> dict[str, np.ndarray]:
        plain = np.array([vader.polarity_scores(text)["compound"] for text in texts])
        return {"ours": rules.compound(Tokens(texts)), "vaderSentiment": plain}

    signs = np.array([SIGNS[label] for label in column(data / REPORTED, "label")])
    polar, hits = signs != 0, {}
    for name, scores in compounds(column(data / REPORTED)).items():
        banded = polarities(scores) - 1 == signs
        hits[f"{name}: sign, without neutral rows"] = (np.sign(scores) == signs)[polar]
        hits[f"{name}: sign and outside the neutral band, without neutral rows"] = banded[polar]
        hits[f"{name}: neutral rows inside the neutral band"] = banded[~polar]
    english = compounds(column(data / "other_languages/english/vader_tweets.tsv"))
    hits["ours: the same polarity as vaderSentiment on English"] = np.equal(*map(polarities, english.values()))
    return [(what, int(right.sum()), len(right)) for what, right in hits.items()]


if __name__ == "__main__":
    for what, right, total in figures(Path(sys.argv[1])):
        print(f"{right / total:6.1%}  {right:>5}/{total:<5} {what}")

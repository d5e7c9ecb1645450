"""The words that give Banglish away, such as `hobe` and `sobai`, however much English stands around them."""

from collections import Counter
from itertools import compress

import numpy as np
import wordfreq

from detectors.language import RIVALS, TELLTALE_STEP
from lexicons.letters import Kind
from lexicons.tokens import Tokens

# A word counts only once it is this many times commoner in Banglish than in English, and than in the rival.
_OVER_ENGLISH, _OVER_RIVAL = 30, 10
# Any language may quote a rare word. The common ones are verbs and pronouns, which are not borrowed.
_RARE = 1e-5
_MOST_ODDS = 5
# Kindred languages share more of our words than their few texts show.
_TRUST = {"english": 1, "hindustani": 0.5, "neighbours": 0.5, "distant": 1}


def telltales(banglish: list[list[str]], rivals: dict[str, list[str]], names: list[str]) -> dict[str, np.ndarray]:
    """The model's arrays: words' hashes, and each word's log-odds against each rival. Each source weighs the same."""
    sources = list(map(_frequencies, banglish))
    words = sorted(set().union(*sources) - set(_frequencies(names)))
    ours = np.mean([[source.get(word, 0) for word in words] for source in sources], axis=0)
    known = wordfreq.get_frequency_dict("en")
    english = np.array([known.get(word, 0) for word in words]) * _OVER_ENGLISH + _RARE
    columns = []
    for name in RIVALS:
        theirs = _frequencies(rivals[name])
        against = english + np.array([theirs.get(word, 0) for word in words]) * _OVER_RIVAL
        columns.append(np.log(ours / against).clip(0, _MOST_ODDS) * _TRUST[name])
    odds = np.round(np.column_stack(columns) / TELLTALE_STEP).astype(np.int8)
    kept = odds.any(axis=1)
    return {"telltales": Tokens(list(compress(words, kept))).spellings.hashes, "telltale_odds": odds[kept]}


def _frequencies(texts: list[str]) -> dict[str, float]:
    tokens = Tokens(texts)
    counts = Counter(compress(tokens.spellings.strings, tokens.kinds == Kind.LATIN))
    total = counts.total()
    return {word: count / total for word, count in counts.items()}

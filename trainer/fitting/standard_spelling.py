"""Finds the spellings that only chat uses, such as কারন and করবো, and the ones that edited text has for them."""

from collections import Counter, defaultdict
from collections.abc import Mapping

_SOUNDING_ALIKE = str.maketrans("ীূণষশ", "িুনসস", "ঁ্")
# A misspelling is this much rarer than its word in the news, and this much less so in comments.
_RARER_IN_NEWS, _COMMONER_IN_CHAT = 20, 3
_FEWEST_SIGHTINGS = 5


def standard_spellings(
    news: Mapping[str, float], chat: Mapping[str, float], readings: Counter[tuple[str, str]]
) -> dict[str, str]:
    """`readings` counts each typed word with the Bengali that it was read as."""
    groups = defaultdict(list)
    for word in chat:
        groups[word.translate(_SOUNDING_ALIKE)].append(word)
    standard = {}
    for words in groups.values():
        usual = max(words, key=lambda word: news.get(word, 0))
        for word in words:
            in_news = (news.get(word, 0) + 1) / (news.get(usual, 0) + 1)
            if in_news * _RARER_IN_NEWS < 1 and in_news * _COMMONER_IN_CHAT < chat[word] / chat[usual]:
                standard[word] = usual
    return standard | {word: usual for word, usual in _with_needless_o(news, readings).items() if word in chat}


def _with_needless_o(news: Mapping[str, float], readings: Counter[tuple[str, str]]) -> dict[str, str]:
    """করব is করবো, since nobody types korb. কাল is not কালো, since many type kal."""
    with_o: Counter[str] = Counter()
    without_o: Counter[str] = Counter()
    for (typed, word), count in readings.items():
        (with_o if typed.endswith("o") else without_o)[word.removesuffix("ো")] += count
    return {
        f"{word}ো": word
        for word, count in with_o.items()
        if count >= _FEWEST_SIGHTINGS * without_o[word] and news.get(word, 0) > news.get(f"{word}ো", 0)
    }

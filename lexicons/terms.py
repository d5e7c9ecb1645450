"""What a post on a gathering is about, as terms that are the same in either script and with any ending."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
from xxhash import xxh32_intdigest

from lexicons.arrays import ranges
from lexicons.districts import districts
from lexicons.files import BUNDLED, spellings
from lexicons.matching import stop_words
from lexicons.passages import Passages
from lexicons.phrasebook import Phrasebook
from lexicons.places import GIVES_WAY, read_places
from lexicons.times import read_time_words
from lexicons.tokens import Tokens

# On sounds: plural and case endings, after a stem of at least three.
_STEM = re.compile(r"(.{3,5}?)(?:der|gul|ra|ti)?(?:er|te|ke|e|r|i)?$|(.{5})")
_SHORTEST_TERM = 3
_ONE_DAY_WITHIN = 3  # tokens, as in "আজ, রোজ শুক্রবার"


class Concept(NamedTuple):
    """Words of one meaning. With a label, it is a kind of gathering, and the lowest rank makes the best title."""

    rank: int
    title: str
    label: str
    family: str


_A_DAY = Concept(-1, "", "", "")


class Topic(NamedTuple):
    terms: list[int]  # hashes, in the order of the post, each once
    concepts: list[Concept]
    wording: int  # the same for copies that differ only in marks, emoji, links or script
    two_days: bool  # whether it names a day, and some words later another


class TopicReader:
    """Days and places give no terms, since an alert has them as facts."""

    def __init__(self) -> None:
        lines = (BUNDLED.parent / "gatherings.tsv").read_text(encoding="utf-8").splitlines()
        rows = [line.split("\t") for line in lines if not line.startswith("#")]
        entries: list[tuple[str, Concept | None]] = [
            (spelling, Concept(rank, *row[:3]))
            for rank, row in enumerate(rows)
            for spelling in spellings("", row[3])[1:]
        ]
        # A name that gives way, such as সাত কলেজ, tells more than its district.
        places = [(spelling, place) for spelling, place in read_places({}) if place.mark != GIVES_WAY]
        entries += [(spelling, None) for spelling, place in places if place.name in districts()]
        times = dict.fromkeys("DKWMBT/", _A_DAY) | dict.fromkeys("PGcpjbZh")
        entries += [(spelling, times[word.code]) for spelling, word in read_time_words({}) if word.code in times]
        self._book = Phrasebook(entries)
        self._stop_words = frozenset(Tokens(stop_words({})).sounds.strings)

    def read(self, texts: Sequence[str]) -> Iterator[Topic]:
        tokens = Tokens(texts)
        firsts, ends, senses, edges = self._book.find(Passages(tokens, range(len(texts))))
        sounds, told = tokens.sounds.strings, np.ones(len(tokens), bool)
        told[ranges(firsts, ends - firsts)] = False
        telling = (told & (tokens.sounds.lengths >= _SHORTEST_TERM)).tolist()
        for (start, end), (first, stop) in zip(pairwise(tokens.bounds.tolist()), pairwise(edges.tolist()), strict=True):
            concepts = [sense.meaning for sense in senses[first:stop] if sense.meaning and sense.meaning != _A_DAY]
            days = [firsts[at] for at in range(first, stop) if senses[at].meaning == _A_DAY]
            two_days = any(later - day > _ONE_DAY_WITHIN for day, later in pairwise(days))
            stems = [
                _stem_term(s) for s in compress(sounds[start:end], telling[start:end]) if s not in self._stop_words
            ]
            wording = term_of(" ".join(filter(str.isalnum, sounds[start:end])))
            terms = list(dict.fromkeys([term_of(c.title) for c in concepts] + stems))
            yield Topic(terms, concepts, wording, two_days)


def term_of(name: str) -> int:
    return xxh32_intdigest(name.encode())


@lru_cache(maxsize=1 << 14)
def _stem_term(sound: str) -> int:
    match = _STEM.match(sound)
    return term_of((match[1] or match[2]) if match else sound)

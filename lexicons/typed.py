"""Whether Latin letters can stand for a short word. Its sound alone cannot tell: dhaka sounds like ধাক্কা."""

import re
from functools import lru_cache

from lexicons.letters import RRA, YYA

# From this many sounds on, a writer may leave out the h of kh, bh and their kin: jamela, but not dol for ঢল.
_CARELESS_FROM = 4
_INHERENT_VOWEL = "o"
# Letters and conjuncts, as the tokeniser folds them, and the ways to type each. A dash is nothing.
_TYPED = {
    "অ": "o", "আ া": "a", "ই ি": "i y ee", "উ ু": "u", "ঋ ৃ": "ri", "এ ে": "e", "ঐ ৈ": "oi oy", "ও": "o w", "ো": "o",
    "ঔ ৌ": "ou", "ক": "k q", "খ": "kh", "গ": "g", "ঘ": "gh", "ঙ ং ঙ্গ": "ng ngg", "চ": "ch c", "ছ": "ch chh c s",
    "জ য": "j z", "ঝ": "jh", "ঞ ন": "n", "ট ত": "t", "ঠ থ": "th", "ড দ": "d", "ঢ ধ": "dh", "প": "p", "ফ": "f ph",
    "ব": "b", "ভ": "v bh", "ম": "m", f"র {RRA}": "r", "ল": "l", "স": "s sh", "হ": "h", YYA: "y i", "্": "-",
    f"ি{YYA}": "iy i", f"ও{YYA}": "w ow oy o", f"ো{YYA}": "oy ow o", "ক্স": "kkh kh ksh ks kk x", "চ্ছ": "cch cc ss chch",
    "ঙ্ক": "nk ngk", "্য": "y -", "্ব": "w b -",
    # A word that is listed in Latin letters.
    "ch chh c": "ch chh c s", "sh s": "sh s", "bh v": "bh v", "j z": "j z", "ph f": "ph f",
}  # fmt: skip
_CAREFUL = {
    letter: [way.strip("-") for way in ways.split()] for group, ways in _TYPED.items() for letter in group.split()
}
_CARELESS = {
    letter: [*ways, *(way[0] for way in ways if way[1:] == "h" and way[0] in "kgjtdb")]
    for letter, ways in _CAREFUL.items()
}
_LETTER = re.compile("|".join(sorted(_CAREFUL, key=len, reverse=True)) + "|.")
_CONSONANT = re.compile(f"[ক-হ{RRA}{YYA}]")
_VOWEL_SIGNS = "ািুৃেৈোৌ্"
_DRAWN_OUT = re.compile(r"([aiou])\1+|(.)\2\2+")


def can_stand_for(typed: str, word: str, stem_sounds: int) -> bool:
    """The vowels, aspiration and doubled letters that were typed do not contradict the word."""
    typed = _DRAWN_OUT.sub(lambda match: match[1] or match[2], typed)
    rests = {typed}
    for ways in _ways(word, stem_sounds >= _CARELESS_FROM):
        rests = {rest[len(way) :] for rest in rests for way in ways if rest.startswith(way)}
        if not rests:
            return False
    return "" in rests


@lru_cache(20_000)
def _ways(word: str, careless: bool) -> list[list[str]]:
    table, letters = _CARELESS if careless else _CAREFUL, _LETTER.findall(word)
    ways: list[list[str]] = []
    for letter, following in zip(letters, [*letters[1:], " "], strict=True):
        typed = table.get(letter, [letter])
        if letter in ("্য", "্ব") and len(ways) > 1:  # they double the consonant before them: সত্য is sotto
            typed = [*ways[-1], *filter(None, typed), *[""] * careless]
        ways.append(typed)
        if _CONSONANT.match(letter[-1]) and following[0] not in _VOWEL_SIGNS:
            ways.append([_INHERENT_VOWEL, *[""] * (careless or len(ways) > 1)])
    return ways

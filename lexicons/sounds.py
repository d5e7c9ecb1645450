"""The sound of a word: one spelling-proof form for both scripts. মিছিল, michil and misil are all `misil`.

It drops what Banglish writers disagree on: the vowel o, aspiration, doubled letters and silent conjuncts.
"""

import numpy as np

from lexicons.arrays import Bytes, Flags
from lexicons.letters import LETTERS, RRA, SOUNDED_HASANTA, SYMBOL, YYA, translate, without

FIRST = 0x80  # the bit that marks a word's first symbol
_DROPPED = SYMBOL[" "]
# One symbol for "ri", since ৃ is one letter with two sounds.
_RI = "ঋ"
PRINTED_SOUNDS = LETTERS.replace(_RI, "R")

_PLAIN = {
    "a": "আা",
    "i": "ইিঐৈy" + YYA,
    "u": "উুঔৌ",
    "e": "এে",
    "k": "কখqx",
    "g": "গঘ",
    "n": "ঙঞনং",
    "s": "চছসc",
    "j": "জঝযz",
    "t": "টঠতথ",
    "d": "ডঢদধ",
    "p": "প",
    "f": "ফ",
    "b": "বভৱv",
    "m": "ম",
    "r": "রৰ" + RRA,
    "l": "ল",
    "h": "হ",
    _RI: "ৃ",
    " ": "oঅওোw্" + SOUNDED_HASANTA,
}
# The neighbours that rules can ask about. Any other letter is class 0, and the word's edge is the last class.
_CLASSES = {
    "a": "aআা",
    "e": "e",
    "i": "iইি",
    "o": "oওো",
    "vowel": "uউুএে",
    "glide": "yw" + YYA,
    "h": "h",
    "c": "c",
    "r": "rরৰ" + RRA,
    "consonant": "bdfgjklmnpqstvxz",
    "hasanta": "্",
    "edge": "",
}
_VOWELS = "a e i o vowel"
# (class before, letters, class after, sound). No class means any neighbour; a later rule wins.
_RULES = (
    ("edge", "oঅওোw্" + SOUNDED_HASANTA, "", "o"),
    ("consonant c r h", "h", "", " "),  # kh, bh, ch, sh
    ("", "p", "h", "f"),
    ("", "c", "consonant r edge", "k"),  # picnic, club; before a vowel Banglish means চ or ছ
    ("hasanta", "যব", "", " "),  # বিদ্যা, বিশ্ব
    (f"{_VOWELS} consonant c r h", "y" + YYA, _VOWELS, " "),  # biye, bie
    ("o", "y" + YYA, "a", "w"),  # doya, dowa, doa
    ("", "oও", "a", "w"),
    (f"{_VOWELS} edge glide", "w", "a", "w"),
    ("edge", "oও", "glide", "w"),  # owaj, waj
    ("", "e", "e", "i"),  # meeting
    ("e", "e", "", "i"),
    ("", "rরৰ" + RRA, "i", _RI),
    ("r", "iইি", "", " "),
)
# The second of these sounds is not heard apart: ং and ng, ক্ষ and kkh.
_MERGED = (("n", "g"), ("k", "s"))


def _class_numbers(names: str) -> list[int]:
    return [list(_CLASSES).index(name) + 1 for name in names.split()] or list(range(16))


def _tables() -> tuple[bytes, Bytes]:
    classes = bytearray(256)
    for name, letters in _CLASSES.items():
        for letter in letters:
            classes[SYMBOL[letter]] = classes[SYMBOL[letter] | FIRST] = _class_numbers(name)[0]
    table = np.tile(np.arange(FIRST, dtype=np.uint8), (16, 16, 1))
    for before, letters, after, sound in (*(("", group, "", to) for to, group in _PLAIN.items()), *_RULES):
        symbols = [SYMBOL[letter] for letter in letters]
        table[np.ix_(_class_numbers(before), _class_numbers(after), symbols)] = SYMBOL[sound]
    # A first symbol has the edge before it, whatever the last word ended in, and is never dropped.
    first = np.broadcast_to(table[_EDGE] | FIRST, table.shape)
    return bytes(classes), np.concatenate([table, first], axis=2).ravel()


_EDGE = _class_numbers("edge")[0]
_CLASS_BEFORE, _SOUND_IN_CONTEXT = _tables()
_CLASS_AFTER = _CLASS_BEFORE[:FIRST] + bytes([_EDGE]) * FIRST


def sound_out(spelt: Bytes) -> Bytes:
    """The sounds of words laid end to end, each with `FIRST` set on its first symbol, in the same form."""
    neighbours = np.full(len(spelt), _EDGE, np.uint8)
    neighbours[:-1] = translate(spelt[1:], _CLASS_AFTER)
    neighbours[1:] |= translate(spelt[:-1], _CLASS_BEFORE) * np.uint8(16)
    contexts = neighbours.astype(np.uint16) * np.uint16(256) | spelt
    sounds = _SOUND_IN_CONTEXT.take(contexts, mode="wrap")
    sounds = sounds.compress(sounds != _DROPPED)
    sounds[1:] *= ~_unheard(sounds[:-1] & np.uint8(FIRST - 1), sounds[1:])
    return without(sounds, _DROPPED)


def _unheard(before: Bytes, sounds: Bytes) -> Flags:
    unheard = (before == sounds) & (sounds < SYMBOL["0"])  # doubled letters, but not doubled digits
    for first, second in _MERGED:
        unheard |= (before == SYMBOL[first]) & (sounds == SYMBOL[second])
    return unheard

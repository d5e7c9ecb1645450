"""Retypes Bengali in Latin letters, with a writer's habits, so that what is learned from Bengali serves Banglish."""

import random
import re
import unicodedata
from collections.abc import Mapping, Sequence

# Letters, and the ways that people type them, the commonest repeated.
_TYPED = {
    "অ": "o o o a", "আা": "a", "ইিঈী": "i", "উুঊূ": "u", "ঋৃ": "ri", "এে": "e", "ঐৈ": "oi", "ওো": "o", "ঔৌ": "ou ou ow",
    "ক": "k", "খ": "kh", "গ": "g", "ঘ": "gh", "ঙং": "ng", "চ": "ch ch c", "ছ": "ch ch s s c chh", "জ": "j j j z",
    "ঝ": "jh", "ঞণন": "n", "টতৎ": "t", "ঠথ": "th", "ডদ": "d", "ঢধ": "dh", "প": "p", "ফ": "f f f ph", "ব": "b",
    "ভ": "v v bh", "ম": "m", "য": "j j j z", "র\u09dc\u09dd": "r", "ল": "l", "শষ": "sh sh s", "স": "s s s sh",
    "হ": "h", "\u09df": "y", "ঁঃ্": "",
}  # fmt: skip
_CONJUNCTS = {"ক্ষ": "kkh kkh kh", "জ্ঞ": "gg", "ঙ্গ": "ng", "ঙ্ক": "nk", "চ্ছ": "cch cch ss cc", "ওয়া": "wa owa oya oa"}
_CONSONANT = "[ক-হ\u09dc-\u09df]"
_NUKTA_LETTERS = {"ড\u09bc": "\u09dc", "ঢ\u09bc": "\u09dd", "য\u09bc": "\u09df"}
_WORD = re.compile("[\u0980-\u09e3\u200c\u200d]+")
_ENDING = re.compile(f"(?<=...)(?:(?<={_CONSONANT})(?:ে|ের)|তে|কে|দের|রা)$")
_DIGITS_AND_DANDA = str.maketrans("০১২৩৪৫৬৭৮৯।", "0123456789.")


def composed(text: str) -> str:
    """NFC, but with য়, ড় and ঢ় as one code point each."""
    text = unicodedata.normalize("NFC", text)
    for pair, letter in _NUKTA_LETTERS.items():
        text = text.replace(pair, letter)
    return text


class Romaniser:
    def __init__(self, attested: Mapping[str, Sequence[str]], seed: int = 0) -> None:
        """`attested` holds spellings that people gave Bengali words: only they show that ট্রেন is typed train."""
        self._attested = {composed(word): spellings for word, spellings in attested.items()}
        self._random = random.Random(seed)

    def retype(self, text: str) -> str:
        pick = self._random.choice
        letters = {
            ord(letter): way for group, ways in _TYPED.items() for way in [pick(ways.split(" "))] for letter in group
        }
        conjuncts = {composed(conjunct): pick(ways.split()) for conjunct, ways in _CONJUNCTS.items()}
        splits, hurry = pick((0, 0, 0.15, 0.4)), pick((0, 0, 0.1, 0.4))

        def word_typed(match: re.Match[str]) -> str:
            word, ending = match.group().replace("\u200c", "").replace("\u200d", ""), ""
            gap = " " if self._random.random() < splits else ""  # michil e, Dhaka te
            if (found := _ENDING.search(word)) and (gap or word not in self._attested):
                word, ending = word[: found.start()], gap + found.group()
            if word in self._attested and self._random.random() < 0.6:
                return pick(self._attested[word]) + ending.translate(letters)
            typed = _by_rule(word + ending, conjuncts).translate(letters)
            return typed[:1] + typed[1:].replace("o", "", 1) if self._random.random() < hurry else typed

        return _WORD.sub(word_typed, composed(text)).translate(_DIGITS_AND_DANDA)


def _by_rule(word: str, conjuncts: Mapping[str, str]) -> str:
    # The unwritten vowel: between two consonants, and after a conjunct that ends the word.
    word = re.sub(f"(?<={_CONSONANT})(?={_CONSONANT}|[ংইও])|(?<=্{_CONSONANT})$", "o", word)
    word = re.sub("(?<=[^রম])্[যব]", "", word)
    for conjunct, typed in conjuncts.items():
        word = word.replace(conjunct, typed)
    return word

"""What search compares: the sounds of words, which are the same in both scripts. Masked parts have none."""

import re
from collections.abc import Sequence
from itertools import compress, pairwise, product

from lexicons.districts import districts, find_district
from lexicons.letters import Kind
from lexicons.tokens import Tokens

# Enough to bound the tokeniser's memory even if every post is as long as a post may be.
_TEXTS_AT_ONCE = 100
_INNER_A = re.compile(r"(?<=.)a(?=.)")


def words_of(texts: Sequence[str]) -> list[str]:
    """For each text its distinct sounds, each after a space."""
    found = []
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        tokens = Tokens(texts[start : start + _TEXTS_AT_ONCE])
        sounds, wanted = tokens.sounds.strings, (tokens.is_word | (tokens.kinds == Kind.NUMBER)).tolist()
        for first, end in pairwise(tokens.bounds.tolist()):
            kept = " ".join(["", *dict.fromkeys(compress(sounds[first:end], wanted[first:end]))])
            found.append(kept.replace("R", "ri"))  # the index does not tell capitals apart
    return found


def search_terms(search: str) -> list[list[str]]:
    """For each word of a search, the sounds that a matching word may begin with.

    English spelling writes `a` for the vowel that Bengali leaves unwritten: Paltan is পল্টন. So each may be silent.
    Any name of a district also finds the two that cards have: Chittagong finds Chattogram and চট্টগ্রাম.
    """
    if len(search.split()) > 1:
        search = find_district(search) or search
    other_names: dict[str, list[str]] = {}
    for typed in search.split():
        if name := find_district(typed):
            sounds, *names = (words.split() for words in words_of([typed, name, districts()[name].bengali]))
            other_names |= {sound: [words[0] for words in names] for sound in sounds[:1]}
    terms = []
    for word in words_of([search])[0].split():
        first, *rest = _INNER_A.split(word, maxsplit=4) if search.isascii() and len(word) > 4 else [word]
        terms.append([first + "".join(parts) for parts in product(*(("a" + part, part) for part in rest))])
        terms[-1] += [name for name in other_names.get(word, ()) if name not in terms[-1]]
    return terms

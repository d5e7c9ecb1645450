"""English words in Bengali letters, from how the CMU dictionary says them and how Bengali texts spell them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from math import log
from pathlib import Path

import pocketsphinx
import wordfreq
from rapidfuzz.distance import Levenshtein

from lexicons.transliteration_spelling import bengali_outlines

_ENGLISH_WORDS = 40_000
_CONSONANTS = {
    **{
        "B": "ব",
        "CH": "চ",
        "D": "ড",
        "DH": "দ",
        "F": "ফ",
        "G": "গ",
        "HH": "হ",
        "JH": "জ",
        "K": "ক",
        "L": "ল",
        "M": "ম",
    },
    **{
        "N": "ন",
        "NG": "ং",
        "P": "প",
        "R": "র",
        "S": "স",
        "SH": "শ",
        "T": "ট",
        "TH": "থ",
        "V": "ভ",
        "Z": "জ",
        "ZH": "শ",
    },
    **{"W": "W", "Y": "Y"},
}
# Each vowel as a Bengali says it: the first way, unless the word's own letter for it is listed after.
_VOWELS = {
    **{"AA": "আ oঅ", "AE": "Æ", "AH": "আ oঅ eএ iই", "AO": "অ", "AW": "আউ", "AY": "আই", "EH": "এ", "ER": "আর oঅর"},
    **{"EY": "এ", "IH": "ই eএ aএ", "IY": "ই", "OW": "ও", "OY": "অয়", "UH": "উ", "UW": "উ"},
}
_CONSONANT = "[ক-হ]"
_SIGNS = str.maketrans({"অ": "", "আ": "া", "ই": "ি", "উ": "ু", "এ": "ে", "ও": "ো", "Æ": "্যা"})
_RULES = (
    *(("Y[উআ]", "ইউ"), ("Yএ", "ইয়ে"), ("Y", "ই"), ("W[আঅÆ]", "ওয়া"), ("Wএ", "ওয়ে"), ("(?<=.)W", "উ"), ("^Wও?", "W")),
    *(
        ("W(?=[ইউ])উ?", "উ"),
        ("W", "ও"),
        ("(?<=[ইউএও])[আঅÆ]", "য়া"),
        ("(?<=[ইউ])এ", "য়ে"),
        ("আইয়া", "আয়া"),
        ("আউয়া", "আওয়া"),
        ("য়ের$", "য়্যার"),
    ),
    *(
        ("(?<=ই)র(?![অআইউএওÆ])", "য়ার"),
        ("(?<=এ)(?<!য়ে)র$", "য়ার"),
        ("ং(?=[অআইউএওÆ])", "ঙ"),
        ("(?<=[ক-হ][ক-হ])অ(?=ল$)", "এ"),
    ),
    # Only these neighbours are written as a conjunct.
    (f"(?<=র)(?={_CONSONANT})|(?<=[কগটডথপফবশ])(?=র)|(?<=[কগপফবস])(?=ল)|(?<=স)(?=[কটপমন])|(?<=ন)(?=[টডসচজ])", "্"),
    ("(?<=ক)(?=[সট])|(?<=ম)(?=[পব])|(?<=ল)(?=[টডপ])", "্"),
    ("ন্(?=[চজ])", "ঞ্"),
)
# A real word replaces the one made by rule if it is this many nats commoner for each letter that differs.
_EDIT_COST = 2.0
_MOST_EDITS = 2
# Being commoner than this shows no more that a word is the loanword: রাজন is not reason.
_WELL_ATTESTED = 30
# A real word may differ from the one made by rule only in short vowels, conjuncts and sibilants.
_UNSETTLED = re.compile("(?:্যা|[্াোে\u200d])(?!$)|্য(?!\u09bc)|^(?:অ্যা|এ্যা|[আএ])")
_OPENS_WITH_A = re.compile("[আএ]|.(?:\u200d?্.)*[াে]")  # the first vowel is the one that is heard best
_ALIKE = str.maketrans("শষজণঙী", "সসসনংি")


def loanwords(counts: Mapping[str, float]) -> dict[str, str]:
    """The Bengali of each common English word. `counts` are those of real Bengali words."""
    common = set(wordfreq.top_n_list("en", _ENGLISH_WORDS))
    lines = Path(pocketsphinx.get_model_path("en-us/cmudict-en-us.dict")).read_text(encoding="utf-8").splitlines()
    said = {
        word: phones for word, *phones in map(str.split, lines) if word in common and re.fullmatch("[a-z']{2,}", word)
    }
    alike = defaultdict(list)
    for word, outline in zip(counts, bengali_outlines(list(counts)), strict=True):
        alike[outline].append(word)
    ruled = [_by_rule(word, phones) for word, phones in said.items()]
    return {
        word: _as_people_spell(made, alike[outline], counts)
        for word, made, outline in zip(said, ruled, bengali_outlines(ruled), strict=True)
    }


def _by_rule(word: str, phones: list[str]) -> str:
    # The word's vowel letters, one for each syllable as near as can be told: the o of -tion, and one for -le.
    letters = re.findall("i(?=[aou])|[aeiouy]+", re.sub("(?<=[tsc])i[oa]|(?<=[^aeiou])(?=les?$)", "o", word))
    if re.match("[bdr]e", word) and phones[1] == "IH":
        phones = [phones[0], "IY", *phones[2:]]  # the prefixes of become and return
    if (
        letters[:1] == ["o"]
        and next(filter(_VOWELS.get, phones), "") == "AH"
        and not re.match("(?:co[lmnr]|po|pro|to|o[^nt])...", word)
    ):
        letters[0] = "u"  # done and money, but not control
    vowels, text = iter(letters), ""
    if phones[-1] == "T" and word.endswith("ed"):
        phones = [*phones[:-1], "D"]
    if phones[-1] == "Z" and word.endswith("s") and len(word) > 3:
        phones = [*phones[:-1], "S"]
    for phone in phones:
        if phone in _CONSONANTS:
            text += _CONSONANTS[phone]
        else:
            usual, *others = _VOWELS[phone].split()
            text += {way[0]: way[1:] for way in others}.get(next(vowels, " ")[0], usual)
    for pattern, replacement in _RULES:
        text = re.sub(pattern, replacement, text)
    text = re.sub(f"(?<={_CONSONANT})(?!ওয়)[অআইউএওÆ]", lambda vowel: vowel[0].translate(_SIGNS), text)
    return unicodedata.normalize("NFC", text.replace("Æ", "অ্যা").replace("র্যা", "র\u200d্যা"))


def _as_people_spell(made: str, alike: list[str], counts: Mapping[str, float]) -> str:
    settled = _settled(made)
    edits = {word: Levenshtein.distance(made, word) for word in (made, *alike) if _settled(word) == settled}
    near = [word for word in edits if edits[word] <= min(_MOST_EDITS, (len(made) - 2) // 2)] or [made]
    return min(near, key=lambda word: edits[word] * _EDIT_COST - log(min(counts.get(word, 0), _WELL_ATTESTED) + 0.1))


def _settled(word: str) -> str:
    return ("a" if _OPENS_WITH_A.match(word) else "o") + _UNSETTLED.sub("", word).translate(_ALIKE)

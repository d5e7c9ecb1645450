"""Hides what could name a person: handles, profile links, phone numbers and e-mail addresses."""

import re
from collections.abc import Sequence

import numpy as np

from lexicons.arrays import where
from lexicons.letters import SYMBOL, Letters

_GAP = r"[ \u00a0.()\-–\u200b-\u200d]{0,2}"
_PROFILE_SITES = (
    r"(?:facebook|fb|messenger|instagram|twitter|x|tiktok|linkedin|threads|whatsapp|snapchat)\.(?:com|net)"
    r"|(?:t|m|fb|wa|telegram)\.me|youtube\.com(?=/(?:@|c/|user/|channel/))"
)
# Every repeat that can fail is bounded, so that a long post costs time in proportion.
_PRIVATE = {
    "url": rf"(?<![a-z0-9.-])(?:https?://)?(?:[a-z-]{{1,12}}\.)?(?:{_PROFILE_SITES})/[^\s<>\"।]+",
    "email": r"(?<![a-z0-9._%+-])[a-z0-9._%+-]{1,64}[@＠][a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){1,6}",
    # "@10" is a time or a price.
    "user": r"[@＠](?!\d{1,6}(?:[ap]m|tk|ta)?(?![a-z_\d]))[\w\u0980-\u09ff]+(?:[.-][\w\u0980-\u09ff]+)*",
    "phone": (
        rf"(?<!\d)(?:(?:\+?[8৮]{{2}}{_GAP})?[0০]{_GAP}[1১]{_GAP}[3-9৩-৯](?:{_GAP}\d){{8}}"  # a Bangladeshi mobile
        rf"|\+\d(?:{_GAP}\d){{7,14}}"  # any number with its country code
        r"|[0০]\d{1,4}[ -]?\d{6,8}"  # a landline
        r"|\(?\d{3}\)?[ .-]\d{3}[.-]\d{4}|[6-9৬-৯]\d{4}[ -]\d{5}|\d{10,15})(?!\d)"  # as North America and India write
    ),
}
_PLACEHOLDER = {"url": "<url>", "email": "<email>", "user": "@user", "phone": "<phone>"}
_ANY_PART = "|".join(f"(?P<{name}>{part})" for name, part in _PRIVATE.items())
# None starts with a space or a Bengali letter, and to say so first makes the search twice as quick.
_PRIVATE_PARTS = re.compile(rf"(?=[^ \u0980-\u09e5])(?:{_ANY_PART})", re.IGNORECASE)
_FEWEST_PHONE_DIGITS = 8
# Every private part holds one of these, and a pattern that starts with a set of characters is searched quickly.
_ANY_SIGN = re.compile(rf"[@＠/\d](?:(?<!\d)(?<![\d ]/)|(?:{_GAP}\d){{7}})")

# What is no language: links, and the placeholders that masking leaves.
NOT_WORDS = re.compile(r"(?=[hw<@])(?:(?:https?://|www\.)[^\s।]+|<(?:url|email|phone)>|@user)", re.IGNORECASE)


def mask(text: str) -> str:
    """The text with a placeholder for each private part. Masking it again changes nothing."""
    if not _ANY_SIGN.search(text):
        return text
    return _PRIVATE_PARTS.sub(lambda match: _PLACEHOLDER[match.lastgroup or ""], text)


def suspects(letters: Letters) -> list[int]:
    """The few texts that may hold a private part or a link: the patterns are too slow for every post."""
    symbols = letters.symbols
    signs = (symbols == SYMBOL["@"]) | (symbols == SYMBOL["<"]) | (symbols == SYMBOL["/"])
    signs[1:] |= (symbols[1:] == SYMBOL["."]) & (symbols[:-1] == SYMBOL["w"])
    digits = where(letters.among("0", "9"))
    gaps = _FEWEST_PHONE_DIGITS - 1
    crowded = digits[:-gaps][digits[gaps:] - digits[:-gaps] <= 3 * gaps]
    return sorted(set(letters.texts_at(np.concatenate([where(signs), crowded])).tolist()))


def mask_all(texts: Sequence[str]) -> list[str]:
    """`mask` for a batch."""
    masked = list(texts)
    for index in suspects(Letters(texts)):
        masked[index] = mask(texts[index])
    return masked

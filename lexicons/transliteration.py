"""Banglish to Bengali."""

import re
from collections.abc import Sequence

from bnbphoneticparser import BanglishToBengali


class Transliterator:
    def transliterate(self, texts: Sequence[str]) -> list[str]:
        parser = BanglishToBengali()
        return [re.sub("[A-Za-z]+", lambda word: parser.parse(word[0].lower()).strip(), text) for text in texts]

"""The language gate."""

import numpy as np

from detectors.records import LANGUAGES
from lexicons.arrays import Indices
from lexicons.letters import Kind
from lexicons.tokens import Tokens

BENGALI, BANGLISH, OTHER = range(len(LANGUAGES))


class LanguageGate:
    def identify(self, tokens: Tokens) -> Indices:
        """Each text's language, as an index of `LANGUAGES`."""
        counts = [tokens.per_text(tokens.kinds == kind) for kind in (Kind.BENGALI, Kind.LATIN, Kind.FOREIGN)]
        return np.argmax(counts, axis=0)


def name_language(text: str) -> str:
    """langdetect's code for the language of a text, such as `en`, or `unknown`. It takes milliseconds a text."""
    from langdetect import DetectorFactory, LangDetectException, detect

    DetectorFactory.seed = 0
    try:
        return detect(text)
    except LangDetectException:
        return "unknown"

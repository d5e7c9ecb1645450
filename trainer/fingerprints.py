"""Which texts a model was trained on, in four bytes a text, from which no text can be read back."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh32_intdigest

from detectors.modelfile import ModelFile
from lexicons.arrays import Flags
from lexicons.masking import mask_all

TRAINED_ON = "trained_on"
Fingerprints = NDArray[np.uint32]
_NO_WORD = re.compile(r"[^\w\u0980-\u09ff]+")


def fingerprints(texts: Iterable[str]) -> Fingerprints:
    """Sorted and distinct: a model keeps them in its arrays under `TRAINED_ON`."""
    return np.unique(_hashes(list(texts)))


def fingerprints_of(model: ModelFile) -> Fingerprints:
    return model.arrays.get(TRAINED_ON, np.zeros(0, np.uint32))


def was_trained_on(model: ModelFile, texts: Sequence[str]) -> Flags:
    """Against a million fingerprints, about one new text in 4,000 matches by chance."""
    return np.isin(_hashes(texts), fingerprints_of(model))


def _hashes(texts: Sequence[str]) -> Fingerprints:
    """Of the masked text, whatever its case, spacing, punctuation and Unicode form."""
    keys = (_NO_WORD.sub("", unicodedata.normalize("NFC", text).casefold()) or text for text in mask_all(texts))
    return np.fromiter((xxh32_intdigest(key.encode(errors="replace")) for key in keys), np.uint32, len(texts))

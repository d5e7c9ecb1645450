"""Fits the language gate: one logistic regression for each rival of Bengali, and the telltale words."""

from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from detectors.language import RIVALS, SLOT_BITS, WEIGHTS, piece_slots
from detectors.modelfile import ModelFile
from lexicons.arrays import bounds_of
from lexicons.letters import Kind
from lexicons.tokens import Tokens
from trainer.fitting.corpora import comments, written_posts
from trainer.fitting.language_texts import LanguageTexts
from trainer.fitting.language_words import telltales

_INVERSE_PENALTY = 2.0
# An archive comment that a model without the archive puts this far on a rival's side is not taken for Banglish.
_NOISE_ODDS = 1.0


def build(data: Path) -> None:
    texts = LanguageTexts(data)
    theirs, ours = {name: texts.rival(name) for name in RIVALS}, texts.bengali()
    rivals, clean, archive = list(map(_features, theirs.values())), _features(ours), comments(data, "banglish", "train")
    weights, biases = _fit(clean, rivals)
    odds = (_features(archive) @ weights + biases).max(axis=1)
    banglish = [text for text, against in zip(archive, odds, strict=True) if against < _NOISE_ODDS]
    mixed = _features([*texts.with_english(banglish), *texts.mostly_english(banglish)])
    weights, biases = _fit(sparse.vstack([clean, mixed]), rivals)
    step = float(np.abs(weights).max() / 127)
    arrays = {"weights": np.round(weights / step).astype(np.int8), "biases": biases}
    theirs["english"] = texts.written("english")  # the rest had Bengali words put in
    arrays |= telltales([banglish, [*written_posts(), *texts.written("banglish") * 3], ours], theirs, texts.names)
    ModelFile("language", {"step": step}, arrays).save(WEIGHTS)


def _features(texts: list[str]) -> sparse.csr_matrix:
    """As the gate reads a text: its words in its main script, scaled by the root of their number."""
    tokens = Tokens(texts)
    in_latin = tokens.per_text(tokens.kinds == Kind.LATIN) > tokens.per_text(tokens.kinds == Kind.BENGALI)
    chosen = np.flatnonzero(tokens.kinds == np.where(in_latin, Kind.LATIN, Kind.BENGALI)[tokens.owners])
    counts = np.bincount(tokens.owners[chosen], minlength=len(texts))
    bounds = bounds_of(counts)
    pieces = piece_slots(tokens.spellings, chosen)
    values = np.repeat(1 / np.sqrt(np.maximum(counts, 1)), counts * len(pieces))
    matrix = sparse.csr_matrix((values, pieces.T.ravel(), bounds * len(pieces)), (len(texts), 1 << SLOT_BITS))
    matrix.sum_duplicates()
    return matrix


def _fit(bengali: sparse.csr_matrix, rivals: list[sparse.csr_matrix]) -> tuple[np.ndarray, np.ndarray]:
    models = [
        LogisticRegression(C=_INVERSE_PENALTY, solver="liblinear", dual=True, tol=0.1, random_state=0).fit(
            sparse.vstack([bengali, rival]), np.repeat([0, 1], [bengali.shape[0], rival.shape[0]])
        )
        for rival in rivals
    ]
    return np.column_stack([model.coef_[0] for model in models]), np.concatenate([model.intercept_ for model in models])

"""The first paper's LSTM, on word2vec vectors that are learned from the training texts alone."""

import os
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from lexicons.arrays import Indices

Sentences = Sequence[list[str]]

_WINDOW, _MIN_COUNT, _DIMENSIONS = 2, 4, 100
_EMBEDDING_DROPOUT, _LSTM_DROPOUT = 0.5, 0.2
_EPOCHS, _BATCH = 10, 100
# The paper gives neither. With gensim's five passes, vectors from a few thousand texts are still nearly alike.
_WORD2VEC_PASSES, _MOST_WORDS = 30, 100
_PADDING, _UNKNOWN, _FIRST_WORD = range(3)


class Lstm(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def __init__(self, units: int = 100, random_state: int = 0) -> None:
        self.units = units
        self.random_state = random_state

    def fit(self, sentences: Sentences, truth: Indices) -> Self:
        os.environ.setdefault("KERAS_BACKEND", "jax")
        import keras

        keras.utils.set_random_seed(self.random_state)
        self.classes_ = np.unique(truth)
        vectors, binary = self._word_vectors(sentences), len(self.classes_) == 2
        self._length = int(np.quantile(list(map(len, sentences)), 0.98).clip(1, _MOST_WORDS))
        self._network: Any = keras.Sequential(
            [
                keras.layers.Embedding(*vectors.shape, weights=[vectors]),
                keras.layers.Dropout(_EMBEDDING_DROPOUT),
                keras.layers.LSTM(self.units, dropout=_LSTM_DROPOUT, recurrent_dropout=_LSTM_DROPOUT),
                keras.layers.Dense(1, "sigmoid") if binary else keras.layers.Dense(len(self.classes_), "softmax"),
            ]
        )
        self._network.compile("adam", "binary_crossentropy" if binary else "sparse_categorical_crossentropy")
        self._network.fit(self._numbered(sentences), truth, _BATCH, _EPOCHS, verbose=0)
        return self

    def predict_proba(self, sentences: Sentences) -> np.ndarray:
        chances = self._network.predict(self._numbered(sentences), 1000, verbose=0)
        return chances if chances.shape[1] > 1 else np.hstack([1 - chances, chances])

    def predict(self, sentences: Sentences) -> Indices:
        return self.predict_proba(sentences).argmax(axis=1)

    def _word_vectors(self, sentences: Sentences) -> np.ndarray:
        from gensim.models import Word2Vec

        # One worker, so that a seed gives one result.
        model = Word2Vec(
            vector_size=_DIMENSIONS, window=_WINDOW, min_count=_MIN_COUNT, workers=1, seed=self.random_state
        )
        model.build_vocab(sentences)
        if len(model.wv):
            model.train(sentences, total_examples=len(sentences), epochs=_WORD2VEC_PASSES)
        self._numbers = {word: number for number, word in enumerate(model.wv.index_to_key, _FIRST_WORD)}
        return np.vstack([np.zeros((_FIRST_WORD, _DIMENSIONS), np.float32), model.wv.vectors])

    def _numbered(self, sentences: Sentences) -> np.ndarray:
        """Padded in front, so that the last words are the last that the LSTM sees."""
        numbered = np.full((len(sentences), self._length), _PADDING, np.int32)
        for row, words in zip(numbered, sentences, strict=True):
            kept = words[: self._length]
            row[self._length - len(kept) :] = [self._numbers.get(word, _UNKNOWN) for word in kept]
        return numbered

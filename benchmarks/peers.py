"""What a user could pick instead, trained on `events/train.jsonl`."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

Predictions = list[str]
_WORD = re.compile(r"[\w\u0980-\u09ff]+")


def _training_rows(data: Path) -> tuple[list[str], list[str]]:
    rows = msgspec.json.Decoder().decode_lines((data / "events" / "train.jsonl").read_bytes())
    return [row["text"] for row in rows], [row["label"] for row in rows]


def fasttext_line(text: str) -> str:
    return " ".join(_WORD.findall(text.lower()))


def train_fasttext(data: Path) -> Any:
    """2-5-grams of characters, word pairs, 32 dimensions. Its `predict` takes a list of lines without line breaks."""
    import fasttext

    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as lines:
        for text, label in zip(*_training_rows(data), strict=True):
            lines.write(f"__label__{label} {fasttext_line(text)}\n")
        lines.flush()
        settings = {"minn": 2, "maxn": 5, "wordNgrams": 2, "dim": 32, "epoch": 25, "lr": 0.5, "bucket": 500_000}
        return fasttext.train_supervised(lines.name, **settings, thread=1, verbose=0)


def fasttext_labels(model: Any, texts: Sequence[str]) -> Predictions:
    return [labels[0].removeprefix("__label__") for labels in model.predict(list(map(fasttext_line, texts)))[0]]


def train_tfidf(data: Path) -> Any:
    """TF-IDF of the same features, and a linear SVM."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    features = make_union(
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True, min_df=2),
        TfidfVectorizer(token_pattern=_WORD.pattern, ngram_range=(1, 2), sublinear_tf=True),
    )
    return make_pipeline(features, LinearSVC()).fit(*_training_rows(data))

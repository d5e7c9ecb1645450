"""Counts how common each term is among event posts, so that grouping can go by the rare ones.

python -m trainer.fitting.term_weights DATA
"""

import csv
import gzip
import math
import sys
from collections import Counter
from pathlib import Path

import msgspec
import numpy as np

from detectors.clues import TERM_WEIGHTS
from detectors.modelfile import ModelFile
from detectors.models import load_model, shipped_path
from detectors.pipeline import Pipeline
from detectors.records import Post
from lexicons.terms import TopicReader

_WRITTEN = Path(__file__).parents[1] / "data" / "written"
# One day's big story would otherwise make its names look like common words.
_MOST_IN_A_DAY = 4
_FEWEST = 4
_BATCH = 2000


def count_terms(data: Path) -> tuple[Counter[int], int]:
    """Each term's count, and the number of posts."""
    pipeline, reader = Pipeline(load_model(shipped_path("default"))), TopicReader()
    daily: Counter[tuple[object, int]] = Counter()
    total = 0
    for path in sorted((data / "archive").glob("news_*.jsonl.gz")):
        posts = msgspec.json.Decoder(Post).decode_lines(gzip.decompress(path.read_bytes()))
        for start in range(0, len(posts), _BATCH):
            alerts = [alert for alert in pipeline.detect(posts[start : start + _BATCH]) if alert.is_event]
            total += len(alerts)
            for alert, topic in zip(alerts, reader.read([alert.text or "" for alert in alerts]), strict=True):
                daily.update((alert.created_at and alert.created_at.date(), term) for term in topic.terms)
    counts: Counter[int] = Counter()
    for (_, term), count in daily.items():
        counts[term] += min(count, _MOST_IN_A_DAY)
    for path in sorted(_WRITTEN.glob("*.tsv")):
        rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
        for topic in reader.read([row["text"] for row in rows if row["label"] != "neutral"]):
            counts.update(topic.terms)
            total += 1
    return counts, total


def main(data: Path) -> None:
    """A weight is the term's inverse document frequency, as a share of a rare term's."""
    counts, total = count_terms(data)
    terms = sorted(term for term, count in counts.items() if count > _FEWEST)
    weights = [math.log(total / counts[term]) / math.log(total / _FEWEST) for term in terms]
    arrays: dict[str, np.ndarray] = {"terms": np.array(terms, np.uint32), "weights": np.array(weights, np.float16)}
    ModelFile("term-weights", {"posts": total}, arrays).save(TERM_WEIGHTS)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

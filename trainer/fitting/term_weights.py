"""Counts how common each term is among event posts, so that grouping can go by the rare ones."""

import math
from collections import Counter
from pathlib import Path

import numpy as np

from detectors.clues import TERM_WEIGHTS
from detectors.modelfile import ModelFile
from detectors.models import load_model, shipped_path
from detectors.pipeline import Pipeline
from lexicons.terms import TopicReader
from trainer.bundled import rehearsal_posts
from trainer.fitting.event_corpus import archive

# One day's big story would otherwise make its names look like common words.
_MOST_IN_A_DAY = 4
_FEWEST = 4


def count_terms(data: Path) -> tuple[Counter[int], int]:
    """Each term's count, and the number of posts."""
    pipeline, reader = Pipeline(load_model(shipped_path("default"))), TopicReader()
    alerts = [alert for alert in pipeline.detect(list(archive(data, "news_*").values())) if alert.is_event]
    daily: Counter[tuple[object, int]] = Counter()
    for alert, topic in zip(alerts, reader.read([alert.text or "" for alert in alerts]), strict=True):
        daily.update((alert.created_at and alert.created_at.date(), term) for term in topic.terms)
    written = [post.text for post in rehearsal_posts() if post.label != "neutral"]
    counts = Counter(term for topic in reader.read(written) for term in topic.terms)
    for (_, term), count in daily.items():
        counts[term] += min(count, _MOST_IN_A_DAY)
    return counts, len(alerts) + len(written)


def build(data: Path) -> None:
    """A weight is the term's inverse document frequency, as a share of a rare term's."""
    counts, total = count_terms(data)
    terms = sorted(term for term, count in counts.items() if count > _FEWEST)
    weights = [math.log(total / counts[term]) / math.log(total / _FEWEST) for term in terms]
    arrays: dict[str, np.ndarray] = {"terms": np.array(terms, np.uint32), "weights": np.array(weights, np.float16)}
    ModelFile("term-weights", {"posts": total}, arrays).save(TERM_WEIGHTS)

"""What both runners do around the pipeline, so that neither a cold start nor one post holds up the stream."""

import datetime as dt
import logging
from collections.abc import Sequence

from detectors.grouping import Grouper
from detectors.pipeline import Pipeline
from detectors.records import Alert, Post
from stream.refusals import Refused

log = logging.getLogger(__name__)

DETECTOR_FAILED = Refused("detector_failed", "The detector failed on this post. Report the log.")
_TRIAL_TEXTS = ("আগামীকাল বিকেলে শাহবাগে বিক্ষোভ মিছিল ও সমাবেশ", "kal Shahbag e manobbondhon, sobai ashun")


def warm_up(pipeline: Pipeline) -> None:
    """Load what a pipeline loads only at its first event, so that no post waits for it and a broken model fails now."""
    Grouper().add(pipeline.detect([Post(text, None, dt.datetime.now(dt.UTC)) for text in _TRIAL_TEXTS]))


def detect_each(pipeline: Pipeline, posts: Sequence[Post]) -> Sequence[Alert | None]:
    """None for a post on which the detector fails, which is found by halving the batch."""
    try:
        return pipeline.detect(posts)
    except (MemoryError, OSError, ImportError):
        raise  # the machine's fault, not a post's
    except Exception:
        if len(posts) <= 1:
            log.exception("The detector failed on a post")
            return [None] * len(posts)
    half = len(posts) // 2
    return [*detect_each(pipeline, posts[:half]), *detect_each(pipeline, posts[half:])]

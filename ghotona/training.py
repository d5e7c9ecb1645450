"""Joins the trainer to a runner: corrections come from its database or topic, and promoted models go to its workers."""

import logging
from collections.abc import Mapping
from functools import partial
from typing import Any

from detectors.records import LabelledPost
from ghotona.settings.kafka import cluster_from
from stream.store.corrections import corrections, decode_correction, latest_for_each_text
from stream.store.database import FILE_NAMES
from trainer.registry import Announce

log = logging.getLogger(__name__)


def read_corrections(settings: Mapping[str, Any]) -> list[LabelledPost] | None:
    """From Kafka if the settings name it, else from the embedded service's database. None if that has never run."""
    if not settings["kafka"]:
        database = settings["home"] / FILE_NAMES["embedded"]
        return corrections(database) if database.exists() else None
    from stream.kafka.reading import read_latest
    from stream.kafka.topics import CORRECTIONS, ensure_topics

    cluster, by_id = cluster_from(settings), {}
    ensure_topics(cluster, [CORRECTIONS])
    for key, record in read_latest(cluster, CORRECTIONS).items():
        try:
            by_id[key.decode()] = decode_correction(record.value or b"")
        except (ValueError, RecursionError):
            log.warning("Passed over a record that is no correction", extra={"offset": record.offset})
    return latest_for_each_text(by_id)


def announcer(settings: Mapping[str, Any]) -> Announce | None:
    if not settings["kafka"]:
        return None
    from stream.kafka.models import publish_model

    return partial(publish_model, cluster_from(settings))

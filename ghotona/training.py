"""Joins the trainer to a runner: corrections come from its database or topic, and promoted models go to its workers."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from detectors.records import LabelledPost
from ghotona.settings.kafka import cluster_from
from stream.store.corrections import corrections, latest_for_each_text
from stream.store.database import FILE_NAMES
from trainer.registry import Announce


def read_corrections(settings: Mapping[str, Any]) -> list[LabelledPost] | None:
    """From Kafka if the settings name it, else from the embedded service's database. None if that has never run."""
    if not settings["kafka"]:
        database = settings["home"] / FILE_NAMES["embedded"]
        return corrections(database) if database.exists() else None
    from stream.kafka.reading import decoded, read_latest
    from stream.kafka.topics import CORRECTIONS, ensure_topics

    cluster = cluster_from(settings)
    ensure_topics(cluster, [CORRECTIONS])
    found = decoded(read_latest(cluster, CORRECTIONS).values(), LabelledPost)
    return latest_for_each_text({(record.key or b"").decode(errors="replace"): post for record, post in found if post})


def announcer(settings: Mapping[str, Any]) -> Announce | None:
    if not settings["kafka"]:
        return None
    from stream.kafka.models import publish_model

    return partial(publish_model, cluster_from(settings))

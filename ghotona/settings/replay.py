"""Where posts are sent, and how fast."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from ghotona.settings import Setting
from ghotona.settings.kafka import CLUSTER, cluster_from

if TYPE_CHECKING:
    from stream.replay import Destination

TO = Setting("to", str, None, "A running `ghotona run` to send to in place of Kafka, as http://HOST:PORT.", "URL")
TOKEN = Setting("token", str, None, "The service's token.", "SECRET")
SPEED = Setting(
    "speed", click.FloatRange(0, min_open=True), None, "N times as fast as they were posted. By default, flat out.", "N"
)
POSTS_PER_RECORD = Setting(
    "posts_per_record", click.IntRange(1, 10_000), 500, "The most posts in one Kafka record or request.", "N"
)

DESTINATION = (TO, TOKEN, *CLUSTER)


def destination_from(settings: Mapping[str, Any]) -> "Destination":
    from stream.destinations import PostsTopic, Service

    return Service(settings["to"], settings["token"]) if settings["to"] else PostsTopic(cluster_from(settings))

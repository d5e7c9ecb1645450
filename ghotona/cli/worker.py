"""`ghotona worker`: the Kafka runner."""

import platform
from contextlib import closing
from typing import Any

import click

from ghotona.settings import with_settings
from ghotona.settings.detection import DETECTION, detection_from
from ghotona.settings.kafka import CLUSTER, cluster_from
from ghotona.settings.worker import WORKER
from lexicons.errors import GhotonaError


@click.command("worker", short_help="Turn posts on Kafka into alerts and events.")
@with_settings(*CLUSTER, *DETECTION, *WORKER)
def command(**settings: Any) -> None:
    """Read the posts topic, and publish alerts, events and dead letters. Start more workers for more load.

    A worker takes up each promoted model while it runs, unless --model names another than `default`.
    Ctrl-C or SIGTERM finishes the posts in hand and exits. It needs Linux or macOS.

    \b
    Example:
      ghotona worker --kafka 127.0.0.1:9092
    """
    if platform.system() == "Windows":
        raise GhotonaError("The worker needs Linux or macOS. On Windows use WSL, the container or `ghotona run`.")
    from ghotona.loading import published_pipeline
    from stream.kafka.topics import prepare_topics
    from stream.kafka.worker import Worker
    from stream.logs import configure_logs
    from stream.probes import Address

    configure_logs(settings["log_level"])
    address = Address(settings["metrics_host"], settings["metrics_port"], settings["metrics_token"])
    prepare_topics(cluster := cluster_from(settings))
    with closing(published_pipeline(cluster, **detection_from(settings))) as pipeline:
        Worker(cluster, pipeline, address, settings["session_timeout"]).run()

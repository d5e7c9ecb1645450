"""`ghotona worker`: the Kafka runner."""

from pathlib import Path
from typing import Any

import click

from ghotona.settings import with_settings
from ghotona.settings.detection import DETECTION
from ghotona.settings.kafka import CLUSTER, cluster_from
from ghotona.settings.worker import WORKER


@click.command("worker", short_help="Turn posts on Kafka into alerts and events.")
@with_settings(*CLUSTER, *DETECTION, *WORKER)
def command(
    home: Path, model: str, lexicons: Path | None, keep_links: bool, neutral_sample: float, **settings: Any
) -> None:
    """Read the posts topic, and publish alerts, events and dead letters. Start more workers for more load.

    A worker takes up each promoted model while it runs, unless --model names another than `default`.
    Ctrl-C or SIGTERM finishes the posts in hand and exits.

    \b
    Example:
      ghotona worker --kafka 127.0.0.1:9092
    """
    from detectors.models import load_model
    from detectors.pipeline import Pipeline
    from ghotona.loading import open_pipeline
    from lexicons.files import read_folder
    from stream.kafka.probes import Address
    from stream.kafka.worker import Worker
    from stream.logs import configure_logs

    own = read_folder(lexicons) if lexicons else None
    first = open_pipeline(home, model, lexicons, keep_links, neutral_sample, settings["sentiment_model"])
    sentiment = first.lexicons.sentiment if settings["sentiment_model"] else None

    def open_published(file: bytes) -> Pipeline:
        return Pipeline(load_model(file), own, keep_links, neutral_sample, sentiment)

    configure_logs(settings["log_level"])
    Worker(
        cluster=cluster_from(settings),
        address=Address(settings["metrics_host"], settings["metrics_port"], settings["metrics_token"]),
        pipeline=first,
        open_published=open_published if model == "default" else None,
        session_seconds=settings["session_timeout"],
    ).run()

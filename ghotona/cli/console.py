"""`ghotona console`: the console on Kafka."""

from contextlib import closing
from functools import partial
from typing import Any

import click

from ghotona.settings.console import CONSOLE
from ghotona.settings.detection import DETECTION
from ghotona.settings.input import INPUT, with_input
from ghotona.settings.kafka import CLUSTER, cluster_from
from stream.archives.options import ReadOptions


@click.command("console", short_help="Serve the console and the API on Kafka.")
@with_input(*CONSOLE, *CLUSTER, *DETECTION, *INPUT)
def command(options: ReadOptions, **settings: Any) -> None:
    """Show the workers' events. Triage and corrections go to their topics, and uploads to the posts topic.

    The database is a copy of the topics: delete it, and it is built again. With no Kafka, use `ghotona run`.

    \b
    Example:
      ghotona console --kafka 127.0.0.1:9092
    """
    from detectors.models import load_model
    from detectors.pipeline import Pipeline
    from ghotona.console.server import listen, serve
    from ghotona.console.service import Service
    from ghotona.loading import open_pipeline
    from lexicons.files import read_folder
    from stream.kafka.models import PublishedPipeline
    from stream.kafka.topics import ensure_topics
    from stream.logs import configure_logs
    from stream.service.mirror import Mirror
    from stream.store.database import FILE_NAMES, Database

    configure_logs(settings["log_level"])
    listener, cluster = listen(settings["host"], settings["port"], settings["token"]), cluster_from(settings)
    ensure_topics(cluster)
    # A post that an analyst tries meets the model that the workers use.
    first = open_pipeline(**{setting.name: settings[setting.name] for setting in DETECTION})
    own = read_folder(settings["lexicons"]) if settings["lexicons"] else None
    sentiment = first.lexicons.sentiment if settings["sentiment_model"] else None

    def open_published(file: bytes) -> Pipeline:
        return Pipeline(load_model(file), own, sentiment=sentiment)

    follows = settings["model"] == "default"
    published = PublishedPipeline(cluster, first, open_published) if follows else None
    database = Database(settings["home"] / FILE_NAMES["kafka"], claim=True)
    mirror = Mirror(database, published or (lambda: first), cluster, settings["keep_links"])
    with closing(Service(mirror, options, settings["quiet_minutes"])) as service:
        if published:
            service.chores.repeat("model update", partial(published.follow_until, service.chores.stop), 0)
        serve(service, listener, settings)

"""`ghotona console`: the console on Kafka."""

from contextlib import closing
from typing import Any

import click

from ghotona.settings.console import CONSOLE
from ghotona.settings.detection import DETECTION, detection_from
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
    from ghotona.console.server import listen, serve
    from ghotona.console.service import Service
    from ghotona.loading import published_pipeline
    from stream.kafka.topics import prepare_topics
    from stream.logs import configure_logs
    from stream.service.mirror import Mirror
    from stream.store.database import FILE_NAMES, Database

    configure_logs(settings["log_level"])
    listener, cluster = listen(settings["host"], settings["port"], settings["token"]), cluster_from(settings)
    prepare_topics(cluster)
    # A post that an analyst tries meets the model that the workers use.
    with closing(published_pipeline(cluster, **detection_from(settings))) as pipeline:
        database = Database(settings["home"] / FILE_NAMES["kafka"], claim=True)
        mirror = Mirror(database, pipeline, cluster, settings["keep_links"])
        with closing(Service(mirror, options, settings["quiet_minutes"])) as service:
            service.chores.repeat("model update", pipeline.update, 1)
            serve(service, listener, settings)

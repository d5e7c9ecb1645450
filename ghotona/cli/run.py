"""`ghotona run`: the embedded service."""

import os
import sys
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ghotona.cli.output import note
from ghotona.cli.reading import EXIT_BAD_ROWS, EXIT_UNREAD_FILE
from ghotona.settings.console import CONSOLE
from ghotona.settings.detection import DETECTION, detection_from
from ghotona.settings.input import INPUT, with_input
from ghotona.settings.kafka import RETENTION_DAYS
from stream.archives.options import DEFAULT_OPTIONS, ReadOptions

if TYPE_CHECKING:
    from stream.service.loads import Load

SAMPLE = Path(__file__).parent.parent / "data" / "sample.jsonl"


@click.command("run", short_help="Serve the console and the API, with no broker.")
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--sample", is_flag=True, help="Show the bundled, model-written sample, in a database of its own.")
@with_input(*CONSOLE, *DETECTION, RETENTION_DAYS, *INPUT)
def command(files: tuple[Path, ...], sample: bool, options: ReadOptions, **settings: Any) -> None:
    """Load FILES, take posts at /api/posts, and serve the console and /metrics until Ctrl-C.

    A post is in SQLite before it is acknowledged, and loading a file twice doubles nothing.

    \b
    Examples:
      ghotona run --sample
      ghotona run posts.csv --port 8080
    """
    if sample and files:
        raise click.UsageError("The sample is made up, and is kept apart from real posts. Give files or --sample.")
    from ghotona.console.server import listen, serve, url_of
    from ghotona.console.service import Service
    from ghotona.loading import PromotedPipeline
    from stream.detecting import warm_up
    from stream.logs import configure_logs
    from stream.service.embedded import Embedded
    from stream.store.database import FILE_NAMES, Database

    configure_logs(settings["log_level"])
    listener = listen(settings["host"], settings["port"], settings["token"])
    pipeline = PromotedPipeline(**detection_from(settings))
    warm_up(pipeline())
    database = Database(settings["home"] / FILE_NAMES["sample" if sample else "embedded"], claim=True)
    service = Service(Embedded(database, pipeline), options, settings["quiet_minutes"], sample)
    loads = []
    with closing(service):
        service.chores.repeat("model update", pipeline.update, 1)
        if sample:
            service.loader.start(SAMPLE, "the sample", DEFAULT_OPTIONS)[1].result()
            _open_browser(url_of(listener))
        for path in files:
            load, finished = service.loader.start(path, path.name, options)
            finished.add_done_callback(partial(_report, load))
            loads.append(load)
        serve(service, listener, settings)
    if any(load.state != "done" for load in loads):
        raise click.exceptions.Exit(EXIT_UNREAD_FILE)
    if any(load.account.rejected for load in loads):
        raise click.exceptions.Exit(EXIT_BAD_ROWS)


def _report(load: "Load", _finished: Future[None]) -> None:
    for line in (*load.problems, f"Error: {load.error}" if load.error else f"{load.name}: {load.account}"):
        note(line)


def _open_browser(url: str) -> None:
    """Only for a person at a desktop: without one, a text browser would take over the terminal."""
    if sys.stderr.isatty() and (sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}):
        click.launch(url)

"""`ghotona events`: the posts grouped into events, in their final state."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from detectors.records import Alert
from ghotona.cli.output import write_records
from ghotona.cli.reading import FILE, Reading
from ghotona.settings.detection import DETECTION
from ghotona.settings.input import INPUT, with_input
from stream.archives.options import ReadOptions

_COLUMNS = ("date", "time", "status", "title", "post_count", "confidence", "id")


@click.command("events", short_help="Group posts into events.")
@click.argument("files", nargs=-1, type=FILE, required=True)
@with_input(*DETECTION, *INPUT)
def command(files: tuple[Path, ...], options: ReadOptions, **detection: Any) -> None:
    """Group the posts in FILES into events, and give each event once, with its posts' ids. `-` is standard input.

    The posts may be in any order: they are grouped in the order of their times, and those with no time last. Events
    come out by date. The exit status is 3 if some rows could not be read, and 1 if a whole file could not.

    \b
    Example:
      ghotona events january.csv february.csv > events.jsonl
    """
    from detectors.archive_events import group_archive
    from ghotona.loading import open_pipeline

    pipeline = open_pipeline(**detection)

    def alerts_of(reading: Reading) -> Iterator[Alert]:
        for posts in reading.posts():
            alerts = pipeline.detect(posts)
            reading.account.add_alerts(alerts)
            yield from alerts

    with Reading(files, options) as reading:
        write_records(group_archive(alerts_of(reading)), _COLUMNS)

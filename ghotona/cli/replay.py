"""`ghotona replay`: send an archive to Kafka or to a running service."""

from pathlib import Path
from typing import Any

import click

from ghotona.cli.reading import FILE, Reading
from ghotona.settings.detection import KEEP_LINKS
from ghotona.settings.input import INPUT, with_input
from ghotona.settings.replay import DESTINATION, POSTS_PER_RECORD, SPEED, destination_from
from stream.archives.options import ReadOptions


@click.command("replay", short_help="Send an archive to Kafka or to a running service.")
@click.argument("files", nargs=-1, required=True, type=FILE)
@with_input(SPEED, POSTS_PER_RECORD, KEEP_LINKS, *DESTINATION, *INPUT)
def command(
    files: tuple[Path, ...],
    options: ReadOptions,
    speed: float | None,
    posts_per_record: int,
    keep_links: bool,
    **destination: Any,
) -> None:
    """Send the posts in FILES to Kafka's posts topic, or with --to to a running service.

    Posts are masked first, and author fields never leave. An interrupted replay can be run again: repeats share
    their key. The exit status is 3 if some rows could not be read.

    \b
    Examples:
      ghotona replay april.jsonl.gz --kafka 127.0.0.1:9092
      ghotona replay april.csv --to http://127.0.0.1:8000 --speed 3600
    """
    from stream.replay import paced, send_posts

    target = destination_from(destination)
    with Reading(files, options) as reading:
        for posts in paced(reading.posts(), speed) if speed else reading.posts():
            send_posts(posts, target, keep_links, posts_per_record)

"""`ghotona dead-letters`: list what could not be read, and send again what can be saved of it."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import click

from ghotona.cli.output import note, write_records
from ghotona.settings import with_settings
from ghotona.settings.detection import HOME
from ghotona.settings.kafka import CLUSTER, cluster_from
from ghotona.settings.replay import DESTINATION, destination_from
from stream.refusals import REASONS

if TYPE_CHECKING:
    from stream.kafka.records import DeadLetter

_only_reason = click.option("--reason", type=click.Choice(REASONS), help="Only those with this reason.")


@click.group("dead-letters", short_help="List what could not be read, or send it again.")
def command() -> None:
    """Posts that could not be read: on Kafka with --kafka, and otherwise in the database of `ghotona run`.

    \b
    Examples:
      ghotona dead-letters list --kafka 127.0.0.1:9092
      ghotona dead-letters resend --reason bad_time --kafka 127.0.0.1:9092
    """


@command.command("list")
@_only_reason
@with_settings(HOME, *CLUSTER)
def list_letters(reason: str | None, **settings: Any) -> None:
    """List dead letters, oldest first.

    \b
    Example:
      ghotona dead-letters list --reason bad_json
    """
    letters = list(_letters(settings, reason))
    write_records(letters, ("key", "reason", "message", "excerpt"))
    note(f"{len(letters):,} dead letters.")


@command.command("resend")
@click.argument("keys", nargs=-1)
@_only_reason
@with_settings(HOME, *DESTINATION)
def resend(keys: tuple[str, ...], reason: str | None, **settings: Any) -> None:
    """Send the excerpts of dead letters as posts: those with these KEYS, or all.

    An excerpt holds the first 2,000 characters of the masked text, and the id and time if they can be read.
    The letters stay until they expire, and sending one twice doubles nothing.

    \b
    Example:
      ghotona dead-letters resend --to http://127.0.0.1:8000
    """
    from stream.dead_letters import salvage
    from stream.replay import send_posts

    if not (settings["kafka"] or settings["to"]):
        raise click.UsageError("Say where to send them, with --kafka or --to.")
    letters = [letter for letter in _letters(settings, reason) if not keys or letter.key in keys]
    if unknown := set(keys) - {letter.key for letter in letters}:
        raise click.UsageError(f"There is no such dead letter: {', '.join(sorted(unknown))}.")
    posts = [post for letter in letters if (post := salvage(letter.excerpt))]
    send_posts(posts, destination_from(settings))
    note(f"Sent {len(posts):,} posts. {len(letters) - len(posts):,} dead letters hold no text to send.")
    note("Dead letters stay listed until they expire, even once they are sent.")


def _letters(settings: Mapping[str, Any], reason: str | None) -> Iterator["DeadLetter"]:
    from stream.dead_letters import in_database, on_kafka

    letters = on_kafka(cluster_from(settings)) if settings["kafka"] else in_database(settings["home"])
    return (letter for letter in letters if reason in (None, letter.reason))

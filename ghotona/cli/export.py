"""`ghotona export`: stored events as a file, or the whole database as a backup."""

import datetime as dt
from contextlib import closing
from pathlib import Path
from typing import Any, get_args

import click

from detectors.records import EVENT_LABELS, STATUSES
from ghotona.cli.output import note
from ghotona.settings import with_settings
from ghotona.settings.detection import HOME
from lexicons.errors import GhotonaError
from stream.store.database import FILE_NAMES, Database, Kind

_FORMATS = ("csv", "jsonl", "geojson", "ics", "cap")
_DAY = click.DateTime(["%Y-%m-%d"])
_NEW_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("export", short_help="Write stored events as a file.")
@click.option("--format", "name", type=click.Choice(_FORMATS), help="By default, by --output's ending, else jsonl.")
@click.option("-o", "--output", type=_NEW_FILE, help="The file to write. By default, standard output.")
@click.option("--from", "start", type=_DAY, metavar="YYYY-MM-DD", help="The first day.")
@click.option("--to", "end", type=_DAY, metavar="YYYY-MM-DD", help="The last day.")
@click.option("--label", type=click.Choice(EVENT_LABELS))
@click.option("--status", type=click.Choice([*STATUSES, "current"]), help="`current` is any but past.")
@click.option("--district", help="A district, `abroad` or `unknown`.")
@click.option("--search", "q", default="", metavar="WORDS", help="Words in either script.")
@click.option("--state", type=click.Choice(["open", "new", "acknowledged", "dismissed", "all"]), default="open")
@click.option("--database", "kind", type=click.Choice(get_args(Kind)), help="By default, the first that exists.")
@click.option("--backup", type=_NEW_FILE, help="Copy the whole database to this new file instead.")
@with_settings(HOME)
def command(
    name: str | None,
    output: Path | None,
    start: dt.datetime | None,
    end: dt.datetime | None,
    kind: Kind | None,
    backup: Path | None,
    home: Path,
    **filters: Any,
) -> None:
    """Write the console's events, with triage applied, as CSV, JSON Lines, GeoJSON, iCalendar or CAP 1.2.

    It reads the database of `ghotona run` or `ghotona console`, which may be running.

    \b
    Examples:
      ghotona export --label protesting --from 2026-04-01 -o protests.csv
      ghotona export --backup backup.db
    """
    from stream.service.exports import FORMATS, export
    from stream.store.search import Filter

    by_suffix = {format_.suffix: name for name, format_ in FORMATS.items()}
    name = name or by_suffix.get(output.suffix.lower() if output else ".jsonl")
    if not name:
        raise click.UsageError(f"Give --format, or an --output that ends in one of: {', '.join(by_suffix)}.")
    wanted = Filter(start=start.date() if start else None, end=end.date() if end else None, **filters)
    with closing(Database(_find(home, kind))) as database:
        if backup:
            database.backup(backup)
            return
        try:
            with click.open_file(output or "-", "wb") as file:
                file.writelines(export(database, wanted, FORMATS[name]))
        except BrokenPipeError:
            raise
        except OSError as error:
            raise GhotonaError(f"Cannot write {output or 'the events'} ({error.strerror}). Choose another.") from None


def _find(home: Path, wanted: Kind | None) -> Path:
    for kind, name in FILE_NAMES.items():
        if wanted in (None, kind) and (home / name).is_file():
            if kind == "sample":
                note("These are the sample's events, which are made up.")
            return home / name
    raise GhotonaError(f"There is no such database in {home}. Check --home, or load posts with `ghotona run FILE`.")

"""How to read a file that does not speak for itself."""

import dataclasses
import datetime as dt
import functools
from collections.abc import Callable
from typing import Any, get_args
from zoneinfo import ZoneInfo

import click

from ghotona.settings import Setting, with_settings
from stream.archives.options import CONTAINERS, ReadOptions
from stream.times import DateOrder


def _zone(name: str | dt.tzinfo) -> dt.tzinfo:
    if isinstance(name, dt.tzinfo):
        return name
    try:
        if name.startswith(("+", "-")):
            return dt.datetime.fromisoformat(f"2000-01-01T00:00{name}").tzinfo or dt.UTC
        return dt.UTC if name.upper() == "UTC" else ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise click.BadParameter(f"{name} is not a time zone. Give one like Asia/Dhaka, UTC or +06:00.") from None


INPUT_FORMAT = Setting(
    "input_format", click.Choice(CONTAINERS), "auto", "How to read a text file; csv covers every separator."
)
TEXT_COLUMN = Setting("text_column", str, None, "The column with the text, if it has no usual name.", "NAME")
ID_COLUMN = Setting("id_column", str, None, "The column with the post's id.", "NAME")
TIME_COLUMN = Setting("time_column", str, None, "The column with the time of posting, or none.", "NAME")
URL_COLUMN = Setting("url_column", str, None, "The column with the post's link.", "NAME")
LABEL_COLUMN = Setting("label_column", str, None, "The column with the right label.", "NAME")
TIMEZONE = Setting(
    "timezone", _zone, None, "The zone of times that name none: Asia/Dhaka, unless the export has its own.", "ZONE"
)
DATE_ORDER = Setting(
    "date_order", click.Choice(get_args(DateOrder)), None, "How to read 03/04/2026 when no date in the file shows it."
)

INPUT = (INPUT_FORMAT, TEXT_COLUMN, ID_COLUMN, TIME_COLUMN, URL_COLUMN, TIMEZONE, DATE_ORDER)
LABELLED_INPUT = (*INPUT, LABEL_COLUMN)


def with_input(*settings: Setting) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Like `with_settings`, but the settings of this module reach the command as one `options: ReadOptions`.

    For example, `@with_input(*DETECTION, *INPUT)`.
    """

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def with_options(*arguments: Any, **values: Any) -> Any:
            names = [field.name for field in dataclasses.fields(ReadOptions) if field.name in values]
            options = ReadOptions(**{name: values.pop(name) for name in names})
            return command(*arguments, options=options, **values)

        return with_settings(*settings)(with_options)

    return decorate

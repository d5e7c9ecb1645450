"""`ghotona detect`: one alert a post, in input order."""

import datetime as dt
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from detectors.records import DHAKA, Alert, Post
from ghotona.cli.output import on_terminal, print_table, printable, write_json_lines, write_records
from ghotona.cli.reading import FILE, Reading
from ghotona.settings.detection import DETECTION
from ghotona.settings.input import INPUT, with_input
from stream.archives.options import ReadOptions
from stream.posts import post_of

if TYPE_CHECKING:
    from detectors.explanation import Explanation
    from detectors.pipeline import Pipeline

_COLUMNS = ("id", "label", "where", "when", "text")
_TEXT_SHOWN = 200


@click.command("detect", short_help="Give one alert for each post.")
@click.argument("files", nargs=-1, type=FILE)
@click.option("--text", help="One post, in place of files.")
@click.option("--created-at", metavar="TIME", help='When --text was posted, or "now". "Tomorrow" needs it.')
@click.option("--explain", is_flag=True, help="Show each post's language, features and what each word added.")
@with_input(*DETECTION, *INPUT)
def command(
    files: tuple[Path, ...],
    text: str | None,
    created_at: str | None,
    explain: bool,
    options: ReadOptions,
    **detection: Any,
) -> None:
    """Give one alert for each post in FILES, in order. `-` is standard input.

    Reads CSV, TSV, Excel, JSON, JSON Lines, Parquet, plain text and the usual exports, gzipped or not. The exit
    status is 3 if some rows could not be read, and 1 if a whole file could not.

    \b
    Examples:
      ghotona detect posts.csv > alerts.jsonl
      ghotona detect --text "kal bikale Shahbag e manobbondhon" --created-at now --explain
    """
    if text is not None and files:
        raise click.UsageError("Give files or --text, not both.")
    if text is None and created_at:
        raise click.UsageError("--created-at goes with --text. For a file, use --time-column.")
    if text is None and not files and sys.stdin.isatty():
        raise click.UsageError('Give a file, - for standard input, or --text "a post".')
    from ghotona.loading import open_pipeline

    pipeline = open_pipeline(**detection)
    answer = _explain if explain else _detect
    if text is not None:
        time = dt.datetime.now(dt.UTC).replace(microsecond=0) if created_at == "now" else created_at
        answer(pipeline, [post_of(text, None, time, None, options.timezone or DHAKA, options.date_order)])
        return
    with Reading(files or [Path("-")], options) as reading:
        for posts in reading.posts():
            reading.account.add_alerts(answer(pipeline, posts))


def _detect(pipeline: "Pipeline", posts: list[Post]) -> list[Alert]:
    alerts = pipeline.detect(posts)
    write_records(alerts, _COLUMNS, _row)
    return alerts


def _row(alert: Alert) -> tuple[str, ...]:
    text = alert.text or ""
    return alert.id, _verdict(alert), _where(alert), _when(alert), text[:_TEXT_SHOWN] + "…" * (len(text) > _TEXT_SHOWN)


def _verdict(alert: Alert) -> str:
    if alert.label is None:
        return "other language"
    return f"{alert.label} {alert.confidence:.0%}{' (unsure)' if alert.unsure else ''}"


def _where(alert: Alert) -> str:
    return ", ".join(dict.fromkeys(filter(None, (alert.place, alert.district))))


def _when(alert: Alert) -> str:
    return " ".join(map(str, filter(None, (alert.status, alert.date, alert.time))))


def _explain(pipeline: "Pipeline", posts: list[Post]) -> list[Alert]:
    alerts = []
    for explanation in map(pipeline.explain, posts):
        if on_terminal():
            _print_explanation(explanation)
        else:
            write_json_lines([explanation])
        alerts.append(explanation.alert)
    return alerts


def _print_explanation(explanation: "Explanation") -> None:
    alert = explanation.alert
    summary = {
        "text": explanation.text,
        "language": explanation.language,
        "transliteration": explanation.transliteration,
        "label": _verdict(alert),
        "decided by": f"the {explanation.decided_by} ({alert.model})",
        "chances": [f"{label} {chance:.1%}" for label, chance in explanation.chances.items()],
        "sentiment": alert.sentiment,
        "features": explanation.features,
        "evidence": alert.evidence,
        "where": _where(alert),
        "when": _when(alert),
    }
    for name, value in summary.items():
        if shown := printable(value):
            click.echo(f"{click.style(name.ljust(16), bold=True)}{shown}")
    click.echo()
    if explanation.tokens:
        rows = ((t.token, t.sound, t.lexicon, t.valence or None, f"{t.weight:+.3f}") for t in explanation.tokens)
        print_table(("token", "sound", "lexicon", "valence", "added to the label"), rows)
        click.echo()

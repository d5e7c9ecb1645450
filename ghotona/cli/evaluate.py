"""`ghotona evaluate`: how right the detector is on labelled posts."""

from pathlib import Path
from typing import Any

import click

from ghotona.cli.output import note, on_terminal, print_table, write_json_lines
from ghotona.cli.reading import FILE, Reading
from ghotona.settings.detection import HOME, LEXICONS, MODEL, SENTIMENT_MODEL
from ghotona.settings.input import LABELLED_INPUT, with_input
from lexicons.errors import GhotonaError
from stream.archives.options import ReadOptions


@click.command("evaluate", short_help="Score the detector on labelled posts.")
@click.argument("files", nargs=-1, type=FILE, required=True)
@click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Also write an HTML report here.")
@click.option("--json/--table", "as_json", default=None, help="By default, tables on a terminal and JSON elsewhere.")
@with_input(HOME, MODEL, LEXICONS, SENTIMENT_MODEL, *LABELLED_INPUT)
def command(
    files: tuple[Path, ...], report: Path | None, as_json: bool | None, options: ReadOptions, model: str, **shared: Any
) -> None:
    """Score --model on the posts in FILES, and run the paper's experiments on them, for each script apart.

    FILES need a text and a label column. Columns named status, district, date and event are scored too. The JSON's
    `accuracy` and `event_f1` are the model's on all the posts.

    \b
    Examples:
      ghotona evaluate labelled.csv --report report.html
      ghotona evaluate labelled.csv --model paper-bnb --json
    """
    from detectors.models import SHIPPED
    from ghotona.loading import open_pipeline
    from trainer.evaluation.evaluation import evaluate
    from trainer.evaluation.layout import brief, sections
    from trainer.report.document import write_report

    shared |= {"keep_links": False, "neutral_sample": 0}
    chosen = open_pipeline(model=model, **shared)
    shared["sentiment_model"] = None
    others = [open_pipeline(model=name, **shared) for name in SHIPPED if name != model]
    with Reading(files, options) as reading:
        if not (posts := reading.labelled()):
            raise GhotonaError("There is no labelled post to score. Give a file with a text and a label column.")
        note(f"Scoring {len(posts):,} posts.")
        evaluation = evaluate(posts, chosen, others)
        if as_json or (as_json is None and not on_terminal()):
            write_json_lines([evaluation])
        else:
            for table in filter(lambda table: table.rows, brief(evaluation)):
                print_table(table.columns, table.rows, table.title)
                click.echo()
        for warning in evaluation.warnings:
            note(f"Warning: {warning}")
        if report:
            title = f"Ghotona on {', '.join(path.name for path in files)}"
            write_report(report, title, sections(evaluation), evaluation.warnings)
            note(f"The report is in {report}.")

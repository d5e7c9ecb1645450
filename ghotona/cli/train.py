"""`ghotona train`: the trainer, once or as a service."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ghotona.cli.models import describe, print_checks
from ghotona.cli.output import note, on_terminal, print_table, write_json_lines
from ghotona.cli.reading import FILE, Reading
from ghotona.settings.detection import HOME, LEXICONS, MODEL
from ghotona.settings.input import LABELLED_INPUT, with_input
from ghotona.settings.kafka import CLUSTER
from ghotona.settings.trainer import PROMOTE, TRAIN_EVERY
from ghotona.settings.worker import LOG_LEVEL, METRICS_HOST, METRICS_PORT, METRICS_TOKEN
from lexicons.errors import GhotonaError
from stream.archives.options import ReadOptions

if TYPE_CHECKING:
    from trainer.registry import Version
    from trainer.training import Trainer

log = logging.getLogger(__name__)

_SERVICE = (TRAIN_EVERY, METRICS_HOST, METRICS_PORT, METRICS_TOKEN, LOG_LEVEL)


@click.command("train", short_help="Learn from labelled files and corrections.")
@click.argument("files", nargs=-1, type=FILE)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Also write the model here.")
@click.option("--from-scratch", is_flag=True, help="Start from nothing but FILES, corrections and the bundled posts.")
@click.option("--watch", is_flag=True, help="Keep running, and train whenever corrections or lexicons change.")
@with_input(HOME, MODEL, LEXICONS, PROMOTE, *_SERVICE, *CLUSTER, *LABELLED_INPUT)
def command(
    files: tuple[Path, ...], output: Path | None, from_scratch: bool, watch: bool, options: ReadOptions, **settings: Any
) -> None:
    """Teach the model in force, or --model, the posts in FILES, the analysts' corrections and your --lexicons.

    FILES need a text and a label column. The result is a new version, promoted only if it is no worse on posts
    that it has not seen. With --kafka, corrections come from their topic and a promoted model goes to every worker.
    With --watch it serves /metrics, /healthz and /readyz.

    \b
    Examples:
      ghotona train labelled.csv
      ghotona train labelled.csv --no-promote --output mine.npz
      ghotona train --watch --kafka 127.0.0.1:9092
    """
    if watch and output:
        raise click.UsageError("A service keeps its versions in --home. Give --watch or --output, not both.")
    from detectors.modelfile import ModelFile
    from ghotona.training import announcer, read_corrections
    from lexicons.files import read_folder
    from trainer.material import Material
    from trainer.registry import Registry
    from trainer.training import Trainer

    def gather() -> Material:
        own = read_folder(folder) if folder else None
        return Material(labelled, read_corrections(settings), own, ", ".join(path.name for path in files))

    registry, folder = Registry(settings["home"]), settings["lexicons"]
    start = None if from_scratch else settings["model"]
    trainer = Trainer(registry, start, settings["promote"], announcer(settings), log.info if watch else note)
    with Reading(files, options) as reading:
        labelled = reading.labelled()
        material = gather()
        if watch:
            from ghotona.trainer_service import TrainerService

            TrainerService(trainer, gather).serve(settings)
            return
        if not (material or from_scratch) and (files or trainer.has_tried(material) or not registry.history()):
            raise GhotonaError(
                "There is nothing to learn from. Give a file with a text and a label column, or --lexicons, or correct "
                f"some posts in the console. Corrections are read from {settings['home']} (but not the sample's), "
                "or with --kafka."
            )
        version = trainer.train(material)
        _report(trainer, version, len(material.posts))
        if output:
            try:
                ModelFile.load(registry.path(version.name)).save(output)
            except OSError as error:
                raise GhotonaError(f"Cannot write {output} ({error.strerror}). Use --model {version.name}.") from None
            note(f"Wrote {output}. Use it with --model.")


def _report(trainer: "Trainer", version: "Version", posts: int) -> None:
    name, in_force = version.name, trainer.registry.in_force()
    promoted = in_force == name
    if on_terminal():
        print_checks(version.checks, version.compared_with, name)
        rows = [(kind, *scores.values()) for kind, scores in version.scores.items()]
        print_table(("model", "accuracy", "event F1"), rows, f"\n{name} on the bundled posts")
    else:
        write_json_lines([describe(version) | {"promoted": promoted}])
    note(
        f"Trained {name} from {version.parent or 'nothing'} on {posts:,} posts; it gets {version.still_wrong:,} wrong."
    )
    if promoted:
        note(f"Promoted {name}. {version.reason} `ghotona models rollback` undoes this.")
    else:
        note(f"Did not promote {name}: {in_force} stays in force. {version.reason}")
        note(f"To use it all the same: ghotona models promote {name}")

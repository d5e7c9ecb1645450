"""`ghotona models`: the trained versions, and which is in force."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from ghotona.cli.output import note, on_terminal, print_table, write_json_lines, write_records
from ghotona.cli.reading import FILE, Reading
from ghotona.settings import with_settings
from ghotona.settings.detection import HOME
from ghotona.settings.input import LABELLED_INPUT, with_input
from ghotona.settings.kafka import CLUSTER
from lexicons.errors import GhotonaError
from stream.archives.options import ReadOptions

if TYPE_CHECKING:
    from trainer.registry import Version

_COLUMNS = ("version", "state", "trained", "from", "data", "accuracy", "gate")


@click.group("models", short_help="List, compare, promote and roll back models.", invoke_without_command=True)
@with_settings(HOME)
@click.pass_context
def command(context: click.Context, home: Path) -> None:
    """The versions that `ghotona train` made. `default` is the one in force, and `shipped` came with Ghotona.

    \b
    Examples:
      ghotona models list
      ghotona models compare shipped v2 labelled.csv
      ghotona models rollback --kafka 127.0.0.1:9092
    """
    if context.invoked_subcommand:  # a --home or --config given before the subcommand holds for it too
        context.default_map = {context.invoked_subcommand: {**(context.default_map or {}), "home": home}}
    else:
        context.invoke(list_versions, home=home)


@command.command("list")
@with_settings(HOME)
def list_versions(home: Path) -> None:
    """Each version with its data, lexicons and scores, oldest first.

    \b
    Example:
      ghotona models list
    """
    from trainer.registry import ORIGINAL, Registry

    registry = Registry(home)
    in_force, versions = registry.in_force(), filter(None, map(registry.version, registry.names()))
    records = [{"name": ORIGINAL}, *map(describe, versions)]
    write_records([record | {"in_force": record["name"] == in_force} for record in records], _COLUMNS, _row)


def _row(record: Mapping[str, Any]) -> tuple[object, ...]:
    state = "in force" if record["in_force"] else "" if record.get("passed", True) else "refused"
    if "scores" not in record:
        return record["name"], state
    data = [*(f"{one['name']} ({sum(one['labels'].values()):,})" for one in record["data"]), *record["lexicons"]]
    accuracy = record["scores"]["default"]["accuracy"]
    return record["name"], state, record["created_at"], record["parent"], data, accuracy, record["reason"]


@command.command("compare", short_help="Put one model through the gate against another.")
@click.argument("first")
@click.argument("second", default="default")
@click.argument("files", nargs=-1, type=FILE)
@with_input(HOME, *LABELLED_INPUT)
def compare_models(first: str, second: str, files: tuple[Path, ...], home: Path, options: ReadOptions) -> None:
    """Put SECOND through the gate against FIRST, on the bundled posts and those in FILES that neither learned.

    \b
    Example:
      ghotona models compare shipped v2 labelled.csv
    """
    import numpy as np

    from detectors.modelfile import ModelFile
    from trainer.bundled import gate_posts
    from trainer.candidates import answers
    from trainer.fingerprints import was_trained_on
    from trainer.gate import compare
    from trainer.registry import Registry

    models, bundled = [ModelFile.load(Registry(home).path(name)) for name in (first, second)], gate_posts()
    with Reading(files, options) as reading:
        posts = [*bundled, *reading.labelled()]
        seen = np.any([was_trained_on(model, [post.text for post in posts]) for model in models], axis=0)
        if seen.all():
            raise GhotonaError("These models were trained on every post that could judge them. Give another file.")
        if seen.any():
            note(f"Left out {seen.sum():,} posts that one of the models was trained on.")
        fair = np.flatnonzero(~seen)
        posts = [posts[index] for index in fair]
        before, after = (answers(model, posts).right for model in models)
        verdict = compare(posts, before, after, own=fair >= len(bundled))
        checks = msgspec.to_builtins(verdict.checks)
        if on_terminal():
            print_checks(checks, first, second)
        else:
            write_json_lines([{"before": first, "after": second, "passed": verdict.passed, "checks": checks}])
        note(f"{second} against {first}: {verdict.reason}")


@command.command("promote")
@click.argument("version")
@with_settings(HOME, *CLUSTER)
def promote(version: str, **settings: Any) -> None:
    """Put VERSION, or `shipped`, in force, whatever the gate said. With --kafka, on every worker too.

    \b
    Example:
      ghotona models promote v2
    """
    from ghotona.training import announcer
    from trainer.registry import Registry

    registry = Registry(settings["home"])
    with registry.changing():
        registry.promote(version, announcer(settings))
    if (record := registry.version(version)) and not record.passed:
        note(f"The gate refused {version}. {record.reason}")
    note(f"{version} is in force.")


@command.command("rollback")
@with_settings(HOME, *CLUSTER)
def roll_back(**settings: Any) -> None:
    """Undo the last promotion. With --kafka, on every worker too.

    \b
    Example:
      ghotona models rollback
    """
    from ghotona.training import announcer
    from trainer.registry import Registry

    registry = Registry(settings["home"])
    with registry.changing():
        registry.roll_back(announcer(settings))
    note(f"{registry.in_force()} is in force.")


def describe(version: "Version") -> dict[str, Any]:
    """Without the trainer's own bookkeeping."""
    record: dict[str, Any] = msgspec.to_builtins(version)
    return {name: value for name, value in record.items() if name not in ("corrections", "inputs", "format")}


def print_checks(checks: Sequence[Mapping[str, Any]], before: str, after: str) -> None:
    rows = [(one["on"], one["posts"], one["before"], one["after"], "" if one["passed"] else "worse") for one in checks]
    print_table(("", "posts", before, after, ""), rows, "Right answers on unseen posts")

"""The `ghotona` command. Each subcommand is the `command` of its module, imported only when it is called."""

import importlib
from typing import Any

import click

from lexicons.errors import GhotonaError

COMMANDS = (
    *("detect", "events", "transliterate", "run", "worker", "console", "replay", "dead-letters"),
    *("export", "train", "evaluate", "models", "sentiment"),
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return importlib.import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GhotonaError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="ghotona")
def main() -> None:
    """Find gatherings, never people, in Bengali and Banglish social posts.

    \b
    Example:
      ghotona detect --text "kal bikale Shahbag e manobbondhon, sobai ashun"
    """

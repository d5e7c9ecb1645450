"""Writes the tables of commands and settings into the reference page: `make reference`."""

import sys
from collections import defaultdict
from pathlib import Path

import click

from ghotona.cli import main
from ghotona.settings import declared

MARK = "<!-- The rest is written by `make reference`. -->\n"


def commands_of(group: click.Group, prefix: str = "") -> dict[str, click.Command]:
    found: dict[str, click.Command] = {}
    for name in group.list_commands(context := click.Context(group)):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            found |= commands_of(command, f"{name} ")
        elif command:
            found[prefix + name] = command
    return found


def with_tables(page: str) -> str:
    commands, settings = commands_of(main), declared()
    takers = defaultdict(set)
    for name, command in commands.items():
        for parameter in command.params:
            if parameter.envvar:
                takers[parameter.name].add(name.split()[0])
    lines = ["", "## Commands", "", "| command | job |", "| --- | --- |"]
    lines += [f"| `ghotona {name}` | {command.get_short_help_str(100)} |" for name, command in commands.items()]
    lines += ["", "## All settings", "", "| key | default | meaning | commands |", "| --- | --- | --- | --- |"]
    for name, setting in settings.items():
        default = "" if setting.default is None else f"`{setting.default}`"
        lines.append(f"| `{name}` | {default} | {setting.help} | {', '.join(sorted(takers[name]))} |")
    return page.partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(with_tables(path.read_text(encoding="utf-8")), encoding="utf-8")

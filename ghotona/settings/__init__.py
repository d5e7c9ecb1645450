"""Each setting is declared once, and is then a flag, a `GHOTONA_*` variable and a key in the TOML file."""

import importlib
import pkgutil
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


@dataclass(frozen=True)
class Setting:
    name: str
    type: Any
    default: Any
    help: str
    metavar: str | None = None

    @property
    def variable(self) -> str:
        return f"GHOTONA_{self.name.upper()}"

    @property
    def flag(self) -> str:
        flag = self.name.replace("_", "-")
        return f"--{flag}/--no-{flag}" if self.type is bool else f"--{flag}"


def declared() -> dict[str, Setting]:
    """Every setting of every module in this package."""
    modules = [importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    return {value.name: value for module in modules for value in vars(module).values() if isinstance(value, Setting)}


def with_settings(*settings: Setting) -> Callable[[Command], Command]:
    """Give a command these settings as keyword arguments. A flag beats a variable, which beats the file."""

    def decorate(command: Command) -> Command:
        for setting in reversed(settings):
            command = click.option(
                setting.flag,
                setting.name,
                type=setting.type,
                default=setting.default,
                envvar=setting.variable,
                metavar=setting.metavar,
                help=setting.help,
                show_default=True,
            )(command)
        return click.option(
            "--config",
            type=click.Path(exists=True, dir_okay=False, path_type=Path),
            envvar="GHOTONA_CONFIG",
            is_eager=True,
            expose_value=False,
            callback=_read_config,
            help="A TOML file of settings.",
        )(command)

    return decorate


def _read_config(context: click.Context, _option: click.Parameter, path: Path | None) -> None:
    if path is None:
        return
    try:
        keys = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise click.BadParameter(f"{path} is not valid TOML: {error}") from None
    context.default_map = {key.replace("-", "_"): value for key, value in keys.items()}
    if unknown := sorted(context.default_map.keys() - declared().keys()):
        raise click.BadParameter(f"{path} has no such setting: {', '.join(unknown)}. See docs/reference.md.")

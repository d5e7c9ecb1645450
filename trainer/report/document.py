"""The parts of a report, and the page that they make. Every cell is escaped, and the page runs no script."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from jinja2 import Environment, PackageLoader

from lexicons.errors import GhotonaError
from trainer.scores.intervals import Interval


@dataclass
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass
class Plot:
    """`address` is the picture itself, as a data URL."""

    title: str
    address: str


@dataclass
class Section:
    title: str
    text: str = ""
    parts: Sequence[Table | Plot] = field(default_factory=list)


def with_interval(value: float | None, interval: Interval | None) -> str | None:
    """A cell such as `0.912 (0.891 to 0.930)`."""
    return f"{value:.3f} ({interval[0]:.3f} to {interval[1]:.3f})" if value is not None and interval else None


def write_report(path: Path, title: str, sections: Sequence[Section], warnings: Sequence[str] = ()) -> None:
    template = Environment(loader=PackageLoader(__package__, "."), autoescape=True).get_template("report.html")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(template.render(title=title, sections=sections, warnings=warnings), "utf-8", "replace")
    except OSError as error:
        raise GhotonaError(f"Cannot write {path} ({error.strerror}). Name another file.") from None

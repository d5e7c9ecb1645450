"""What a user can say about a file when it does not speak for itself."""

import datetime as dt
from dataclasses import dataclass
from typing import Literal, get_args

from stream.times import DateOrder

Container = Literal["auto", "csv", "json", "jsonl", "text"]
CONTAINERS: tuple[Container, ...] = get_args(Container)


@dataclass(frozen=True)
class ReadOptions:
    input_format: Container = "auto"
    text_column: str | None = None
    id_column: str | None = None
    time_column: str | None = None
    url_column: str | None = None
    label_column: str | None = None
    timezone: dt.tzinfo | None = None
    date_order: DateOrder | None = None

    @property
    def columns(self) -> list[str]:
        named = (self.text_column, self.id_column, self.time_column, self.url_column, self.label_column)
        return [name for name in named if name]


DEFAULT_OPTIONS = ReadOptions()

"""All that a running console holds, and the state of its feed."""

import datetime as dt
import secrets
import time
from dataclasses import dataclass, field
from typing import Literal

import msgspec
from starlette.requests import Request

from stream.archives import ReadOptions
from stream.service.chores import Chores
from stream.service.loads import Load, Loader
from stream.service.runner import LAST_ARRIVAL, Runner
from stream.store.database import Connection, get_note

State = Literal["waiting", "live", "stopped", "blocked"]
TENDING = "runner"  # the chore that tends it


class Feed(msgspec.Struct):
    """`version` changes whenever a page might."""

    state: State
    last_arrival: dt.datetime | None
    problems: list[str]
    loads: list[Load]
    model: str
    sample: bool
    version: str = ""


@dataclass
class Service:
    runner: Runner
    options: ReadOptions = field(default_factory=ReadOptions)
    quiet_minutes: float = 15
    sample: bool = False

    def __post_init__(self) -> None:
        self.loader = Loader(self.runner)
        self.chores = Chores()
        self._started = secrets.token_hex(4)

    @property
    def blockage(self) -> str | None:
        """Why new posts cannot be shown now, whether or not any are sent."""
        return self.runner.problem or self.chores.failing.get(TENDING)

    def feed(self, db: Connection) -> Feed:
        """Call it first on a connection, so that the version is never newer than what is read."""
        commits, arrived = self.runner.database.commits, get_note(db, LAST_ARRIVAL)
        last = dt.datetime.fromtimestamp(round(arrived), dt.UTC) if arrived else None
        quiet = arrived and time.time() - arrived > 60 * self.quiet_minutes
        problems = list(dict.fromkeys(filter(None, (self.runner.problem, *self.chores.failing.values()))))
        loads, model = list(self.loader.loads), self.runner.pipeline().model.name
        state: State = "blocked" if self.blockage else "stopped" if quiet else "live" if last else "waiting"
        feed = Feed(state, last, problems, loads, model, self.sample)
        feed.version = f"{self._started}-{commits}-{hash((feed.state, *problems, *(load.state for load in loads)))}"
        return feed

    def close(self) -> None:
        self.loader.close()
        self.chores.close()
        self.runner.close()


def service_of(request: Request) -> Service:
    return request.app.state.service

"""What a reader hands over, and the account that a run ends with."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from detectors.records import Alert
from stream.refusals import Reason

Item = TypeVar("Item")


class Problem(NamedTuple):
    """A row that could not be read. `unit` says what `line` counts: a line, a sheet's row, or a JSON item."""

    file: str
    line: int
    reason: Reason
    message: str
    unit: str = "line"

    def __str__(self) -> str:
        return f"{self.file}, {self.unit} {self.line}: {self.message}"


@dataclass
class Batch(Generic[Item]):
    """A stretch of a file. `posts` may be empty.

    `skipped` counts, by reason, rows that are rightly left out, such as private chats. `progress` is the share of
    the file that has been read, if its size is known. `notes` are warnings about the whole file.
    """

    posts: list[Item] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    progress: float | None = None
    notes: list[str] = field(default_factory=list)


@dataclass
class Account:
    """Every row that was read is either `accepted`, or counted by reason in `skipped` or `rejected`."""

    accepted: int = 0
    alerted: int = 0
    events: int = 0
    turned_away: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    rejected: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    @property
    def read(self) -> int:
        return self.accepted + self.skipped.total() + self.rejected.total()

    def add(self, batch: Batch[Any]) -> None:
        self.accepted += len(batch.posts)
        self.notes += batch.notes
        self.skipped.update(batch.skipped)
        self.rejected.update(problem.reason for problem in batch.problems)

    def add_alerts(self, alerts: Sequence[Alert]) -> None:
        labels = [alert.label for alert in alerts]
        others = labels.count(None)
        self.turned_away += others
        self.alerted += len(labels) - others
        self.events += len(labels) - others - labels.count("neutral")

    def __str__(self) -> str:
        if self.alerted or self.turned_away:
            used = (
                f"{self.alerted:,} alerted ({self.events:,} of gatherings), "
                f"{self.turned_away:,} turned away (other languages)"
            )
        else:
            used = f"{self.accepted:,} accepted"
        left_out = self.skipped + self.rejected
        reasons = ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in left_out.most_common())
        total = f"Read {self.read:,}: {used}, {left_out.total():,} skipped{f' ({reasons})' if reasons else ''}."
        return " ".join([total, *self.notes])

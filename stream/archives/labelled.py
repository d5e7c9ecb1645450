"""Labelled files: posts with the right label and, where the file has them, status, district, date and event."""

from collections.abc import Callable, Iterator
from typing import Any

from detectors.records import DHAKA, LABELS, STATUSES, Label, LabelledPost, Post, Status
from stream.archives.account import Batch
from stream.archives.blocks import Block, cell_text
from stream.archives.columns import need_column, plain
from stream.archives.reader import Reader
from stream.refusals import Refused
from stream.times import BLANKS, DateOrder, order_shown, read_time

_LABELS: dict[str, Label] = {label: label for label in LABELS}
_LABELS |= {"celebration": "celebrating", "protest": "protesting", "religion": "religious", "noevent": "neutral"}
_STATUSES: dict[str, Status] = {status: status for status in STATUSES}
_STATUSES["canceled"] = "cancelled"


def labelled_posts(reader: Reader) -> Iterator[Batch[LabelledPost]]:
    """Here `date` is the gathering's day, not the time of posting, unless the user says that it is."""
    options = reader.options

    def finisher(block: Block) -> Callable[[Post, int], LabelledPost]:
        names = {plain(name): name for name in block.columns}
        names.pop(plain(options.time_column or ""), None)
        labels = block.cells(need_column(block.columns, "label", options.label_column))
        statuses, districts, dates, events = (
            list(map(_answer, block.cells(names[name]))) if name in names else [None] * len(labels)
            for name in ("status", "district", "date", "event")
        )
        reader.date_order = reader.date_order or order_shown(dates)

        def finish(post: Post, row: int) -> LabelledPost:
            return LabelledPost(
                text=post.text,
                id=post.id,
                created_at=post.created_at,
                label=_one_of(_LABELS, labels[row], "label"),
                status=_one_of(_STATUSES, statuses[row], "status") if statuses[row] else None,
                district=districts[row],
                date=_day(dates[row], reader.date_order),
                event=events[row],
            )

        return finish

    return reader.finished_posts(finisher, reserved="date")


def _answer(cell: object) -> str:
    """An empty cell says "none", in whatever way its format spells that."""
    answer = cell_text(cell).strip()
    return "" if answer.lower() in BLANKS else answer


def _one_of(spellings: dict[str, Any], cell: object, role: str) -> Any:
    found = spellings.get(plain(cell_text(cell)))
    if found is None:
        raise Refused("bad_label", f"The {role} must be one of: {', '.join(dict.fromkeys(spellings.values()))}.")
    return found


def _day(answer: str | None, order: DateOrder | None) -> str | None:
    time = read_time(answer, DHAKA, order)
    return time.astimezone(DHAKA).date().isoformat() if time else answer and ""

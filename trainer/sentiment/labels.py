"""Which of a file's labels take part, and under what names."""

from collections.abc import Collection
from dataclasses import dataclass

from lexicons.errors import GhotonaError

NEGATIVE, NEUTRAL, POSITIVE = "negative", "neutral", "positive"
MOST_LABELS = 50
_SPELLINGS = {
    NEGATIVE: "negative neg - -1 নেতিবাচক नकारात्मक",
    NEUTRAL: "neutral neu ntr নিরপেক্ষ तटस्थ",
    POSITIVE: "positive pos + 1 ইতিবাচক सकारात्मक",
}
USUAL_NAMES = {spelling: label for label, spellings in _SPELLINGS.items() for spelling in spellings.split()}


def plain_label(cell: str) -> str:
    """`Positive ` is `positive`, and a spreadsheet's `1.0` is `1`."""
    label = cell.strip().casefold().replace("−", "-")
    if label in ("na", "n/a", "nan", "null"):  # how R, pandas and databases write an empty cell
        return ""
    try:
        return f"{float(label):g}"
    except ValueError:
        return label


@dataclass(frozen=True)
class LabelChoice:
    """`positive` and `negative` are the file's own names for them. With `keep_all` other labels take part too."""

    positive: Collection[str] = ()
    negative: Collection[str] = ()
    keep_all: bool = False

    def names(self, found: Collection[str]) -> dict[str, str]:
        """The name of each plain label that takes part."""
        named = {plain_label(cell): POSITIVE for cell in self.positive}
        for label in map(plain_label, self.negative):
            if named.setdefault(label, NEGATIVE) != NEGATIVE:
                raise GhotonaError(f"{label!r} cannot be both --positive and --negative.")
        usual = _usual_names(found)
        if not ((self.positive and self.negative) or self.keep_all or usual) and any(found):
            raise GhotonaError(
                f"It is not clear which of the labels {listed(found)} are positive and negative. "
                "Name them with --positive and --negative, or keep them as they are with --all-labels."
            )
        usual = {label: name for label, name in usual.items() if name not in named.values()}
        names = {label: named.get(label) or usual.get(label, label) for label in found if label}
        if not self.keep_all:
            return {label: name for label, name in names.items() if (named | usual).get(label) in (NEGATIVE, POSITIVE)}
        if len(set(names.values())) > MOST_LABELS:
            raise GhotonaError(f"There are over {MOST_LABELS} labels. Is --label-column the right one?")
        return names


def _usual_names(found: Collection[str]) -> dict[str, str]:
    """Numbers speak for themselves only as -1, 0, 1 or as 0, 1. With a 2 among them, every order is in use."""
    numbers = {label for label in found if label.lstrip("-").isdecimal()}
    if numbers - {"-1", "0", "1"}:
        return {label: USUAL_NAMES[label] for label in found if label in USUAL_NAMES and label not in numbers}
    usual = USUAL_NAMES | {"0": NEUTRAL if "-1" in numbers else NEGATIVE}
    return {label: usual[label] for label in found if label in usual}


def listed(labels: Collection[str]) -> str:
    return ", ".join(repr(label[:30]) for label in sorted(labels)[:12]) + (", ..." if len(labels) > 12 else "")

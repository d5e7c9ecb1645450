"""Reads a word list: the user's own rows, if any, and then the bundled ones."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from lexicons.errors import GhotonaError

BUNDLED = Path(__file__).parent / "data"

# The text of the user's files by name, rather than their folder, so that a model can carry them to other machines.
OwnLexicons = Mapping[str, str]


class Row(NamedTuple):
    file: str
    line: int
    fields: list[str]

    def error(self, problem: str) -> GhotonaError:
        return GhotonaError(f"Lexicon {self.file}, line {self.line}: {problem}.")


def read_folder(folder: Path) -> OwnLexicons:
    """The user's files. Each has the name and the columns of the bundled list that it adds to."""
    if not folder.is_dir():
        raise GhotonaError(f"There is no folder {folder}. Name the one that holds your lexicon files.")
    known = sorted(path.name for path in BUNDLED.iterdir())
    own = {}
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() not in (".tsv", ".txt", ".csv") or path.name.startswith("."):
            continue
        if path.name.lower() not in known:
            raise GhotonaError(f"{path} is not a lexicon that Ghotona reads. Name it one of: {', '.join(known)}.")
        try:
            own[path.name.lower()] = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise GhotonaError(f"{path} is not UTF-8. Save it as UTF-8 text.") from None
    return own


def read_rows(name: str, columns: str, required: int, own: OwnLexicons) -> Iterator[Row]:
    """Rows padded to the space-separated `columns`. The user's come first, so that theirs win."""
    names = columns.split()
    for text in (own.get(name, ""), (BUNDLED / name).read_text(encoding="utf-8")):
        for number, line in enumerate(text.splitlines(), 1):
            if not line.strip() or line.startswith("#"):
                continue
            fields = [field.strip() for field in line.rstrip().split("\t")]
            row = Row(name, number, fields + [""] * (len(names) - len(fields)))
            if len(fields) > len(names) or not all(row.fields[:required]):
                needed = " and ".join(names[:required])
                raise row.error(f"expected {', '.join(names)}, separated by tabs, with {needed} filled in")
            yield row


def spellings(entry: str, others: str) -> list[str]:
    """An entry and its comma-separated other spellings."""
    return [entry, *filter(None, map(str.strip, others.split(",")))]

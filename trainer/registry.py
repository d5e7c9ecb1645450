"""The versions in a home folder, and which is in force. Reading it takes no lock and no heavy import.

models/promoted.json     the promoted versions, the one in force last
models/v3/version.json   its data, lexicons and scores
models/v3/default.npz    and paper-bnb.npz, paper-svm.npz, paper-dt.npz
models/v3/base/          the same models without any correction, if v3 has learned one
"""

import datetime as dt
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from detectors.modelfile import ModelFile, write_whole
from detectors.models import SHIPPED, load_model, shipped_path
from lexicons.errors import GhotonaError

FORMAT_VERSION = 1
# The name of the default model that came with the package, whatever has been promoted since.
ORIGINAL = "shipped"
# Every version's record stays. Its models stay while it is among this many of the newest, or of the last promoted.
KEPT = 10
BASE = "base"
_VERSION = re.compile(rf"(v[1-9]\d*(?:/{BASE})?|{ORIGINAL})(?:/({'|'.join(SHIPPED)}))?")

Stored = TypeVar("Stored", "Version", "_Promoted")
# Sends a model's file to the workers of other machines.
Announce = Callable[[bytes], None]


class Source(msgspec.Struct):
    """Labelled posts by label, and a checksum of them. No text is kept."""

    name: str
    labels: dict[str, int]
    digest: str


class Version(msgspec.Struct, kw_only=True):
    """`corrections` has a number for each that it learned, itself or through its parent."""

    name: str
    created_at: dt.datetime
    parent: str | None
    compared_with: str
    passed: bool
    reason: str
    data: list[Source]
    lexicons: dict[str, str]
    checks: list[dict[str, Any]]
    scores: dict[str, dict[str, float | None]]
    still_wrong: int
    corrections: list[int]
    inputs: str
    format: int = FORMAT_VERSION


class _Promoted(msgspec.Struct):
    history: list[str]
    format: int = FORMAT_VERSION


class Registry:
    def __init__(self, home: Path) -> None:
        self.folder = home / "models"
        self._promoted = self.folder / "promoted.json"

    def history(self) -> list[str]:
        """The promoted versions that were not rolled back, oldest first."""
        return _read(self._promoted, _Promoted).history if self._promoted.exists() else []

    def in_force(self) -> str:
        return [ORIGINAL, *self.history()][-1]

    def names(self) -> list[str]:
        found = (path.parent.name for path in self.folder.glob("v*/version.json"))
        return sorted(filter(_VERSION.fullmatch, found), key=lambda name: int(name[1:]))

    def version(self, name: str) -> Version | None:
        path = self.folder / name / "version.json"
        return _read(path, Version) if _VERSION.fullmatch(name) and path.exists() else None

    def latest(self) -> Version | None:
        return self.version([ORIGINAL, *self.names()][-1])

    def next_name(self) -> str:
        return f"v{max((int(name[1:]) for name in self.names()), default=0) + 1}"

    def path(self, model: str) -> Path:
        """The file of whatever `--model` takes."""
        model = self.in_force() if model == "default" else model
        path = shipped_path(model) if model in SHIPPED else Path(model)
        if named := _VERSION.fullmatch(model):
            version, kind = named[1], named[2] or "default"
            path = shipped_path(kind) if version == ORIGINAL else self.folder / version / f"{kind}.npz"
            if not path.is_file() and self.version(version):
                raise GhotonaError(f"Only the record of {version} is left. Choose another from `ghotona models list`.")
        if not path.is_file():
            raise GhotonaError(
                f"There is no model {model!r}. Use one of {', '.join(SHIPPED)}, {ORIGINAL}, a path, "
                f"or a version that `ghotona models list` finds in {self.folder}."
            )
        return path

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Hold it around `add`, `promote` and `roll_back`. A second trainer waits for its turn."""
        from filelock import FileLock

        try:
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / ".lock"):
                yield
        except OSError as error:
            raise GhotonaError(f"Cannot write in {self.folder} ({error}). Check its rights and free space.") from None

    def add(self, version: Version, models: Mapping[str, ModelFile]) -> None:
        """The record comes last: a folder without one is no version, and the next to be trained overwrites it."""
        folder = self.folder / version.name
        for kind, model in models.items():
            (path := folder / f"{kind}.npz").parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, model.to_bytes())
        write_whole(folder / "version.json", msgspec.json.format(msgspec.json.encode(version)))
        for name in set(self.names()[:-KEPT]) - {*self.history()[-KEPT:]}:
            for path in list((self.folder / name).rglob("*.npz")):
                path.unlink()

    def discard(self, name: str) -> None:
        shutil.rmtree(self.folder / name)

    def promote(self, name: str, announce: Announce | None = None) -> None:
        """Promoting the version in force announces it again."""
        if not _VERSION.fullmatch(name) or "/" in name:
            raise GhotonaError(f"Only a version or {ORIGINAL} can be promoted. See `ghotona models list`.")
        self._put_in_force([*self.history(), *[name] * (name != self.in_force())], announce)

    def roll_back(self, announce: Announce | None = None) -> None:
        if not self.history():
            raise GhotonaError(f"Nothing has been promoted in {self.folder}: the {ORIGINAL} model is in force.")
        self._put_in_force(self.history()[:-1], announce)

    def _put_in_force(self, history: list[str], announce: Announce | None) -> None:
        """A model that does not open, or cannot be announced, changes nothing."""
        model = self.path([ORIGINAL, *history][-1]).read_bytes()
        load_model(model)
        if announce:
            announce(model)
        write_whole(self._promoted, msgspec.json.encode(_Promoted(history)))


def _read(path: Path, kind: type[Stored]) -> Stored:
    try:
        stored = msgspec.json.decode(path.read_bytes(), type=kind)
    except (OSError, ValueError) as error:
        raise GhotonaError(f"Cannot read {path} ({error}). Restore it from a backup, or delete it.") from None
    if stored.format > FORMAT_VERSION:
        raise GhotonaError(f"{path} is from a newer Ghotona. Upgrade Ghotona.")
    return stored

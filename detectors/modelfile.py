"""The model file: a NumPy archive of plain arrays with a JSON header. Loading one runs no code."""

import io
import os
import zipfile
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from lexicons.errors import GhotonaError

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 1 << 30


class Header(msgspec.Struct):
    format: int
    kind: str
    meta: dict[str, Any]


class ModelFile(msgspec.Struct):
    kind: str
    meta: dict[str, Any]
    arrays: dict[str, np.ndarray]

    def to_bytes(self) -> bytes:
        header = np.frombuffer(msgspec.json.encode(Header(FORMAT_VERSION, self.kind, self.meta)), np.uint8)
        packed = io.BytesIO()
        np.savez(packed, allow_pickle=False, header=header, **self.arrays)
        return packed.getvalue()

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, self.to_bytes())

    @classmethod
    def load(cls, source: Path | bytes) -> "ModelFile":
        """The archive's checksums catch a damaged or half-written file."""
        name = source if isinstance(source, Path) else "The model"
        try:
            opened = source.open("rb") if isinstance(source, Path) else io.BytesIO(source)
            with opened, np.lib.npyio.NpzFile(opened) as archive:
                if archive.zip and sum(entry.file_size for entry in archive.zip.infolist()) > MAX_UNPACKED_BYTES:
                    raise GhotonaError(f"{name} unpacks to more than 1 GiB, the limit for a model.")
                arrays = dict(archive)
            header = msgspec.json.decode(arrays.pop("header").tobytes(), type=Header)
        except (OSError, ValueError, KeyError, EOFError, NotImplementedError, zipfile.BadZipFile) as error:
            raise GhotonaError(f"{name} is not a whole Ghotona model ({error}). Copy or train it again.") from None
        if header.format > FORMAT_VERSION:
            raise GhotonaError(f"{name} has format {header.format}, newer than this Ghotona reads. Upgrade Ghotona.")
        return cls(header.kind, header.meta, arrays)


def write_whole(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new one, never a part, even if the power fails."""
    partial = path.with_name(f".{path.name}.partial")
    with partial.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)

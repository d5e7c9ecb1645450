import io
from pathlib import Path

import numpy as np
import pytest

import detectors
from detectors import modelfile
from detectors.modelfile import ModelFile
from detectors.models import load_model, shipped_path
from lexicons.errors import GhotonaError

WHOLE = shipped_path("paper-bnb").read_bytes()


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_saved_model_opens_as_it_was(tmp_path):
    ModelFile("any", {"name": "ঘ"}, {"weights": np.arange(3)}).save(tmp_path / "m.npz")
    opened = ModelFile.load(tmp_path / "m.npz")
    assert (opened.kind, opened.meta, opened.arrays["weights"].tolist()) == ("any", {"name": "ঘ"}, [0, 1, 2])


@pytest.mark.parametrize(
    "damaged", [b"", b"not a model", WHOLE[: len(WHOLE) // 2], WHOLE[:9000] + b"\xff\x00\xff" + WHOLE[9003:]], ids=len
)
def test_a_damaged_model_is_refused(damaged):
    with pytest.raises(GhotonaError, match="not a whole Ghotona model"):
        load_model(damaged)


def test_a_pickle_inside_a_model_is_refused_and_never_run(tmp_path):
    packed = io.BytesIO()
    np.savez(packed, header=np.array([Trap(tmp_path / "ran")], object))
    with pytest.raises(GhotonaError):
        load_model(packed.getvalue())
    assert not (tmp_path / "ran").exists()


def test_a_newer_format_asks_for_an_upgrade(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(modelfile, "FORMAT_VERSION", 99)
        newer = ModelFile("paper", {}, {}).to_bytes()
    with pytest.raises(GhotonaError, match="Upgrade"):
        load_model(newer)


def test_all_shipped_models_fit_in_15_megabytes():
    root = Path(detectors.__file__).parent.parent
    sizes = [path.stat().st_size for package in ("detectors", "lexicons") for path in (root / package).rglob("*.npz")]
    assert len(sizes) >= 4
    assert sum(sizes) <= 15_000_000

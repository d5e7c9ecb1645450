"""Opens a model of any kind."""

from pathlib import Path

from detectors.classifier import Classifier
from detectors.default_model import DefaultModel
from detectors.modelfile import ModelFile
from detectors.paper_model import PaperModel
from lexicons.errors import GhotonaError

SHIPPED = ("default", "paper-bnb", "paper-svm", "paper-dt")


def shipped_path(name: str) -> Path:
    return Path(__file__).parent / "data" / f"{name}.npz"


def load_model(source: Path | bytes) -> Classifier:
    return open_model(ModelFile.load(source))


def open_model(file: ModelFile) -> Classifier:
    try:
        if file.kind == DefaultModel.KIND:
            return DefaultModel(file)
        if file.kind == PaperModel.KIND:
            return PaperModel(file, statuses_from=load_model(shipped_path("default")))
    except KeyError as missing:
        raise GhotonaError(f"The model lacks its {missing}. Copy or train it again.") from None
    raise GhotonaError(f"That file holds a {file.kind} model, not an event model. See `ghotona models list`.")

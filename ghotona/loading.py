"""Turns the settings into a pipeline."""

from pathlib import Path

from detectors.models import SHIPPED, load_model, shipped_path
from detectors.pipeline import Pipeline
from lexicons.errors import GhotonaError
from lexicons.files import read_folder


def open_pipeline(home: Path, model: str, lexicons: Path | None, keep_links: bool, neutral_sample: float) -> Pipeline:
    path = shipped_path(model) if model in SHIPPED else Path(model)
    if not path.is_file():
        raise GhotonaError(f"There is no model {model!r}. Use one of {', '.join(SHIPPED)}, a version or a path.")
    return Pipeline(load_model(path), read_folder(lexicons) if lexicons else None, keep_links, neutral_sample)

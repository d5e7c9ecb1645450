"""Ghotona finds gatherings, never people, in Bengali and Banglish social posts."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from detectors.records import Alert, Event, Post
    from ghotona.detector import Detector
    from lexicons.errors import GhotonaError

__all__ = ["Alert", "Detector", "Event", "GhotonaError", "Post"]

_MODULES = {"Detector": "ghotona.detector", "GhotonaError": "lexicons.errors"}


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `ghotona --help` does not wait for NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'ghotona' has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULES.get(name, "detectors.records")), name)

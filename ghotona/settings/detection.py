"""What the detector uses, and what it keeps."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from ghotona.settings import Setting

HOME = Setting(
    "home",
    click.Path(file_okay=False, path_type=Path),
    Path(".ghotona"),
    "The folder for the database and trained models.",
)
MODEL = Setting(
    "model",
    str,
    "default",
    "default (the promoted one), shipped, paper-bnb, paper-svm, paper-dt, a version or a path.",
    "NAME",
)
LEXICONS = Setting(
    "lexicons",
    click.Path(exists=True, file_okay=False, path_type=Path),
    None,
    "A folder of your own words, spellings and places, added to the bundled ones.",
)
KEEP_LINKS = Setting("keep_links", bool, False, "Keep each post's url, which often names its author.")
NEUTRAL_SAMPLE = Setting(
    "neutral_sample",
    click.FloatRange(0, 1),
    0.01,
    "The share of confidently neutral posts that keep their text, for finding missed events.",
    "SHARE",
)
SENTIMENT_MODEL = Setting(
    "sentiment_model",
    click.Path(exists=True, dir_okay=False, path_type=Path),
    None,
    "A model from `ghotona sentiment train`, in place of the VADER rules.",
)

DETECTION = (HOME, MODEL, LEXICONS, KEEP_LINKS, NEUTRAL_SAMPLE, SENTIMENT_MODEL)


def detection_from(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a command's settings that open a pipeline."""
    return {setting.name: settings[setting.name] for setting in DETECTION}

"""Fits a default model from nothing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec.structs import replace as replace_fields

from detectors.default_model import DefaultModel
from detectors.features import Lexicons
from detectors.modelfile import ModelFile
from detectors.network import Network
from detectors.records import LabelledPost
from detectors.screen import Screen
from trainer.fitting.examples import Examples, targets_of
from trainer.fitting.network import Schedule, fit_network, new_network
from trainer.fitting.romanise import Romaniser
from trainer.fitting.screen import fit_screen, new_screen

UNSURE_BELOW = 0.8
CLEAR_BELOW = 0.03
_FEWEST_STEPS = 600


def retyped(posts: Sequence[LabelledPost], romaniser: Romaniser) -> list[LabelledPost]:
    """A Banglish copy of each post that has Bengali letters."""
    copies = [replace_fields(post, text=romaniser.retype(post.text)) for post in posts]
    return [copy for copy, post in zip(copies, posts, strict=True) if copy.text != post.text]


def examples_of(posts: Sequence[LabelledPost], lexicons: Lexicons) -> Examples:
    return Examples.of([post.text for post in posts], targets_of(posts), np.ones(len(posts)), lexicons)


def default_model_file(network: Network, screen: Screen, name: str) -> ModelFile:
    meta = {"name": name, "unsure_below": UNSURE_BELOW, "clear_below": CLEAR_BELOW}
    return ModelFile(DefaultModel.KIND, meta, {**vars(network.quantised()), "screen": screen.weights})


def fit_default(posts: Sequence[LabelledPost], lexicons: Lexicons, name: str) -> ModelFile:
    """The shipped model's design on these posts alone."""
    examples = examples_of([*posts, *retyped(posts, Romaniser({}))], lexicons)
    schedule = Schedule(batch=int(np.clip(len(examples) // 50, 8, Schedule.batch)))
    epochs = max(schedule.epochs, min(30, _FEWEST_STEPS * schedule.batch // len(examples)))
    network = new_network()
    fit_network(network, examples, replace(schedule, epochs=epochs))
    return default_model_file(network, fit_screen(new_screen(), examples), name)

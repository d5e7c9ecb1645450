"""Teaches a default model new posts, with nothing but the installed package, and keeps what it knew.

Both stages rehearse the bundled posts with their own answers as the targets, so a refresh has no aim but the new posts.
"""

import random
from collections.abc import Sequence
from itertools import compress

import numpy as np
from msgspec.structs import replace as replace_fields

from detectors.classifier import NEUTRAL
from detectors.default_model import DefaultModel
from detectors.features import Lexicons
from detectors.modelfile import ModelFile
from detectors.pipeline import Pipeline
from detectors.records import LabelledPost
from detectors.screen import STRETCH, Screen
from lexicons.files import OwnLexicons
from trainer.answers import Answers
from trainer.bundled import rehearsal_posts
from trainer.fitting.default import default_model_file, examples_of
from trainer.fitting.network import trainable
from trainer.fitting.nudge import nudge_network
from trainer.fitting.romanise import Romaniser
from trainer.fitting.screen import fit_screen

# How hard the weights are drawn to the parent's, from the usual to the gentlest.
PULLS = (2.0, 16.0, 100.0)
_WEIGHT_OF_A_LESSON, _LEAST_WEIGHT = 3, 30
_MOST_COPIES, _MOST_EXAMPLES = 40, 800
_WORDS_DROPPED = 0.15
# The screen learns the events that it gives less than this many times the chance at which it clears a post.
_SCREEN_MARGIN = 5


def refresh(parent: ModelFile, posts: Sequence[LabelledPost], own: OwnLexicons, pull: float = PULLS[0]) -> ModelFile:
    """The result keeps the parent's name and thresholds. With nothing to learn, it is the parent.

    The lessons are the posts that the parent gets wrong or is unsure of. The others only hold it steady.
    """
    model, rehearsed = DefaultModel(parent), rehearsal_posts()
    pipeline = Pipeline(model, own)
    lexicons = pipeline.lexicons
    sure = Answers.of(pipeline, posts).chances_of_truth >= model.unsure_below
    known, lessons = list(compress(posts, sure)), list(compress(posts, ~sure))
    if not lessons:
        return parent
    copies = int(np.clip(_MOST_EXAMPLES // len(lessons), 3, _MOST_COPIES))
    varied, old = _with_variants(lessons, copies, rehearsed), [*rehearsed, *known]
    new = examples_of(varied, lexicons)
    new.weights *= max(_WEIGHT_OF_A_LESSON, _LEAST_WEIGHT / len(lessons)) / copies
    network = trainable(model.network)
    nudge_network(network, new, examples_of(old, lexicons), pull)
    screen = _opened(model, varied, old, lexicons)
    return ModelFile(parent.kind, parent.meta, parent.arrays | default_model_file(network, screen, model.name).arrays)


def _with_variants(posts: Sequence[LabelledPost], copies: int, old: list[LabelledPost]) -> list[LabelledPost]:
    """Each post, and copies that lack some words, have others or are in Banglish, so that its like is mended too."""
    chance, romaniser = random.Random(0), Romaniser({})
    fillers = [word for post in old if post.label == "neutral" for word in post.text.split()]

    def variant(post: LabelledPost, in_banglish: bool) -> LabelledPost:
        text = romaniser.retype(post.text) if in_banglish else post.text
        words = [word for word in text.split() if chance.random() > _WORDS_DROPPED] or text.split()
        for filler in chance.sample(fillers, chance.randrange(3)):
            words.insert(chance.randint(0, len(words)), filler)
        return replace_fields(post, text=" ".join(words))

    return [*posts, *(variant(post, copy % 3 == 2) for post in posts for copy in range(1, copies))]


def _opened(model: DefaultModel, new: list[LabelledPost], old: list[LabelledPost], lexicons: Lexicons) -> Screen:
    """The screen only learns to let the new events through: turning a post down is the network's job."""
    screen = model.first_stage
    low = screen.event_chances(lexicons.features([post.text for post in new])) < _SCREEN_MARGIN * model.clear_below
    events = [post for post in compress(new, low) if post.label != "neutral"]
    if not events:
        return screen
    examples, rehearsed = examples_of([*events, *old], lexicons), slice(len(events), None)
    features = lexicons.features([post.text for post in old])
    examples.targets[rehearsed, NEUTRAL] = 1 - screen.event_chances(features)
    examples.weights[rehearsed] = np.diff(features.tokens.bounds) <= STRETCH  # a longer post's chance is not its sum
    weights = np.maximum(fit_screen(screen, examples, iterations=20).weights, screen.weights)
    weights[-1] = screen.weights[-1]
    return Screen(weights)

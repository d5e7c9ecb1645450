"""Teaches a default model new posts, with nothing but the installed package, and keeps what it knew.

It rehearses the bundled posts with its own answers as the targets, so a refresh has no aim but the new posts.
"""

import random
from collections.abc import Sequence
from itertools import compress, pairwise

import numpy as np
from msgspec.structs import replace as replace_fields
from scipy import special

from detectors.default_model import DefaultModel
from detectors.features import Lexicons
from detectors.modelfile import ModelFile
from detectors.pipeline import Pipeline
from detectors.records import LabelledPost
from detectors.screen import Screen
from lexicons.arrays import slots
from lexicons.files import OwnLexicons
from trainer.answers import Answers
from trainer.bundled import rehearsal_posts
from trainer.fitting.default import default_model_file, examples_of
from trainer.fitting.examples import Examples
from trainer.fitting.network import trainable
from trainer.fitting.nudge import nudge_network
from trainer.fitting.romanise import Romaniser
from trainer.fitting.screen import in_whole_steps

# How hard the weights are drawn to the parent's, from the usual to the gentlest.
PULLS = (2.0, 16.0, 100.0)
_WEIGHT_OF_A_LESSON, _LEAST_WEIGHT = 3, 30
_FEWEST_COPIES, _MOST_COPIES = 3, 40
_CHARACTERS_OF_COPIES = 70_000
_WORDS_DROPPED = 0.15


def refresh(parent: ModelFile, posts: Sequence[LabelledPost], own: OwnLexicons, pull: float = PULLS[0]) -> ModelFile:
    """The result keeps the parent's name and thresholds. With nothing to learn, it is the parent.

    The lessons are the posts that the parent gets wrong or is unsure of. The others only hold it steady.
    """
    rehearsed = rehearsal_posts()
    model = DefaultModel(replace_fields(parent, meta=parent.meta | {"lexicons": {}}))  # `own` takes their place
    pipeline = Pipeline(model, own)
    lexicons = pipeline.lexicons
    sure = Answers.of(pipeline, posts).chances_of_truth >= model.unsure_below
    known, lessons = list(compress(posts, sure)), list(compress(posts, ~sure))
    if not lessons:
        return parent
    copies = int(
        np.clip(_CHARACTERS_OF_COPIES // sum(len(post.text) for post in lessons), _FEWEST_COPIES, _MOST_COPIES)
    )
    varied = _with_variants(lessons, copies, rehearsed)
    new, old = examples_of(varied, lexicons), examples_of([*rehearsed, *known], lexicons)
    new.weights *= max(_WEIGHT_OF_A_LESSON, _LEAST_WEIGHT / len(lessons)) / copies
    network = trainable(model.network)
    nudge_network(network, new, old, pull)
    screen = _opened(model.first_stage, [post.text for post in varied if post.label != "neutral"], old, lexicons)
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


def _opened(screen: Screen, events: list[str], old: Examples, lexicons: Lexicons) -> Screen:
    """The screen only learns to let the new events through: turning a post down is the network's job.

    What an event lacks of an even chance goes to its rarest features, as a common one would let unlike posts in.
    """
    features = lexicons.features(events)
    lacks = -special.logit(screen.event_chances(features))
    counts = np.bincount(slots(old.screen_hashes, screen.bits).ravel(), minlength=len(screen.weights))
    columns, added = slots(np.array(features.screen_hashes()), screen.bits), np.zeros(len(screen.weights))
    for lack, (start, end) in zip(lacks, pairwise(features.tokens.bounds), strict=True):
        own = columns[:, start:end].ravel()
        shares = 1 / (1 + counts[own])
        np.add.at(added, own, max(0, lack - added[own].sum()) * shares / shares.sum())
    return Screen(screen.weights + in_whole_steps(added))

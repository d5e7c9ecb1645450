"""The shipped default model's recipe: several networks learn from the labels, and one learns from them all.

The teachers' averaged answers are smoother than the labels, and they also answer for texts that have none.
"""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec.structs import replace as replace_fields
from rich.progress import Progress
from scipy import optimize

from detectors.classifier import NEUTRAL
from detectors.features import Lexicons
from detectors.modelfile import ModelFile
from detectors.network import Network, softmax
from detectors.records import LABELS, LabelledPost
from trainer.fitting.default import default_model_file, examples_of, retyped
from trainer.fitting.examples import Examples, scores_of
from trainer.fitting.network import Schedule, fit_network, new_network
from trainer.fitting.romanise import Romaniser
from trainer.fitting.screen import fit_screen, new_screen, rescaled

TEACHERS = 6
_TEACHER_TEMPERATURE = 1.3
_PRESUMED_NEUTRAL, _UNLABELLED, _SPLICED, _PADDED, _FOR_THE_SCREEN = 40_000, 70_000, 60_000, 4_000, 230_000
# The written posts are the only ones in the style that users bring.
_WRITTEN_REPEATS = 3
_SCHEDULE = Schedule(epochs=10, feature_dropout=0.5, token_dropout=0.12)


def distil(
    real: list[LabelledPost],
    written: list[LabelledPost],
    unlabelled: list[str],
    calibration: list[LabelledPost],
    romaniser: Romaniser,
    progress: Progress,
) -> ModelFile:
    draw, lexicons = random.Random(0), Lexicons({})
    neutral = _presumed_neutral(draw.sample(unlabelled, _PRESUMED_NEUTRAL), lexicons)
    posts = [*real, *written * _WRITTEN_REPEATS, *neutral, *_padded(written, neutral, draw)]
    posts += retyped([*real[::2], *written * _WRITTEN_REPEATS, *neutral[::4]], romaniser)
    labelled = examples_of(posts, lexicons)
    # The teachers are never served, so they can be twice as wide.
    teachers = [new_network(width=32, seed=seed) for seed in range(TEACHERS)]
    for seed, teacher in enumerate(progress.track(teachers, description="Teachers")):
        fit_network(teacher, labelled, replace(_SCHEDULE, seed=seed))

    texts = [*draw.sample(unlabelled, _UNLABELLED), *_spliced(written, [*real, *neutral], romaniser, draw)]
    blended = replace(labelled, targets=(labelled.targets + _answers(teachers, labelled)) / 2)
    lessons = Examples.joined([blended, _taught(teachers, texts, lexicons)])
    student = new_network(seed=TEACHERS)
    for _ in progress.track(range(1), description="Student"):
        fit_network(student, lessons, replace(_SCHEDULE, seed=TEACHERS))
    _calibrate(student, examples_of(calibration, lexicons))

    asked = [*(post.text for post in posts), *texts, *draw.sample(unlabelled, _FOR_THE_SCREEN)]
    answers = _taught([student], asked, lexicons)
    return default_model_file(student, rescaled(fit_screen(new_screen(), answers), answers), "default")


def _presumed_neutral(texts: list[str], lexicons: Lexicons) -> list[LabelledPost]:
    """The labels are mostly of hard cases. The everyday ones are texts with no event word or phrase."""
    event_bits = lexicons.features(texts).paper_bits & 0b1110111
    return [LabelledPost(text=text, label="neutral") for text, bits in zip(texts, event_bits, strict=True) if not bits]


def _padded(posts: Sequence[LabelledPost], neutral: Sequence[LabelledPost], draw: random.Random) -> list[LabelledPost]:
    """Long posts, in which the part that counts stands among other talk."""
    padded = []
    for post in draw.choices(posts, k=_PADDED):
        parts = [other.text for other in draw.sample(neutral, draw.randint(1, 8))]
        parts.insert(draw.randint(0, len(parts)), post.text)
        padded.append(replace_fields(post, text="। ".join(parts)))
    return padded


def _spliced(
    written: Sequence[LabelledPost], others: Sequence[LabelledPost], romaniser: Romaniser, draw: random.Random
) -> list[str]:
    """More text in the written posts' style, for the teachers to answer: a part of one with a part of another."""

    def part(posts: Sequence[LabelledPost]) -> list[str]:
        words = draw.choice(posts).text.split()[:40]
        cut = draw.randint(0, len(words))
        return draw.choice((words[:cut], words[cut:]))

    texts = [" ".join(part(written) + part(draw.choice((written, others)))) for _ in range(_SPLICED)]
    return [romaniser.retype(text) if draw.random() < 0.3 else text for text in texts]


def _answers(teachers: Sequence[Network], examples: Examples) -> np.ndarray:
    scores = np.mean([scores_of(teacher, examples) for teacher in teachers], axis=0) / _TEACHER_TEMPERATURE
    labels, statuses = map(softmax, np.hsplit(scores, [len(LABELS)]))
    return np.hstack([labels, statuses * (1 - labels[:, [NEUTRAL]])]).astype(np.float32)


def _taught(teachers: Sequence[Network], texts: Sequence[str], lexicons: Lexicons) -> Examples:
    examples = examples_of([LabelledPost(text=text, label="neutral") for text in texts], lexicons)
    return replace(examples, targets=_answers(teachers, examples))


def _calibrate(network: Network, examples: Examples) -> None:
    """Scale the scores so that a confidence is the share of such answers that are right."""
    scores, truths = scores_of(network, examples)[:, : len(LABELS)], examples.targets[:, : len(LABELS)] > 0
    best = optimize.minimize_scalar(lambda scale: -np.log(softmax(scores * scale)[truths]).mean(), bounds=(0.2, 4))
    network.output *= best.x
    network.output_bias *= best.x

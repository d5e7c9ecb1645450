"""All that `ghotona evaluate` finds. Its JSON is these records."""

from collections.abc import Sequence
from itertools import compress

import msgspec
import numpy as np

from detectors.default_model import DefaultModel
from detectors.features import TOKEN_FEATURES
from detectors.pipeline import Pipeline
from detectors.records import LABELS, Alert, Label, LabelledPost, Post
from lexicons.arrays import Flags
from trainer.answers import Answers, labels_of, scripts_of
from trainer.evaluation.facts import Facts, numbered_alerts, score_facts
from trainer.evaluation.protocol import FOLDS, Assessment, CrossValidation, Experiments, Holdout
from trainer.fingerprints import was_trained_on
from trainer.scores.duplicates import duplicate_groups
from trainer.scores.indices import share

_MISTAKES_SHOWN, _TEXT_SHOWN, _WORDS_SHOWN = 20, 500, 3
_POSTS_AT_ONCE = 500


class Part(msgspec.Struct):
    """All the posts, or those in one script. `models` are scored on every one of them, as they stand."""

    posts: int
    models: dict[str, Assessment]
    holdout: Holdout | None
    cross_validation: CrossValidation | None


class Unsure(msgspec.Struct):
    """The share of posts in the unsure band, and the share of the alerts of gatherings above it that are right."""

    below: float
    share: float
    precision_above: float | None


class Mistake(msgspec.Struct):
    id: str | None
    label: Label
    predicted: Label | None
    confidence: float | None
    evidence: list[str]
    text: str


class Evaluation(msgspec.Struct, kw_only=True):
    """`trained_on` counts the posts that each model learned from, and `accuracy_unseen` leaves them out.

    `feature_worth` is the accuracy that the default model loses when its network cannot see a group of features.
    """

    accuracy: float
    event_f1: float | None
    model: str
    posts: int
    warnings: list[str]
    trained_on: dict[str, int]
    accuracy_unseen: float | None
    other_language: int
    unsure: Unsure
    facts: Facts
    feature_worth: dict[str, float]
    mistakes: list[Mistake]
    parts: dict[str, Part]


def evaluate(posts: Sequence[LabelledPost], chosen: Pipeline, others: Sequence[Pipeline] = ()) -> Evaluation:
    """A post that is turned away as another language counts as neutral: it raises no alert."""
    name, texts = chosen.model.name, [post.text for post in posts]
    pipelines = {name: chosen} | {other.model.name: other for other in others if other.model.name != name}
    answers = {name: Answers.of(pipeline, posts) for name, pipeline in pipelines.items()}
    seen = {name: was_trained_on(pipeline.model.file, texts) for name, pipeline in pipelines.items()}
    networks = {name: one for name, one in pipelines.items() if isinstance(one.model, DefaultModel)}
    bits = np.concatenate([chosen.lexicons.features(batch).paper_bits for batch in _batches(texts)])
    truth, groups = labels_of(posts), duplicate_groups(texts)

    def part(rows: Flags) -> Part:
        scored = {name: found.only(rows) for name, found in answers.items()}
        experiments = Experiments(bits[rows], truth[rows], groups[rows], {name: scored[name] for name in networks})
        models = {name: Assessment.of(found) for name, found in scored.items()}
        return Part(int(rows.sum()), models, experiments.holdout(), experiments.cross_validation())

    scripts = {script: part(rows) for script, rows in scripts_of(posts).items() if rows.any()}
    whole = part(np.ones(len(posts), bool)) if len(scripts) > 1 else next(iter(scripts.values()))
    alerts = numbered_alerts(chosen, posts)
    sure_events = np.array([alert.is_event and not alert.unsure for alert in alerts])
    right, scores = answers[name].right, whole.models[name].scores
    return Evaluation(
        accuracy=scores.accuracy,
        event_f1=scores.mean_f1,
        model=name,
        posts=len(posts),
        warnings=_warnings(seen, scripts, set(truth.tolist()), len(posts) - len(set(groups.tolist()))),
        trained_on={name: int(rows.sum()) for name, rows in seen.items()},
        accuracy_unseen=share(right[~seen[name]].sum(), (~seen[name]).sum()),
        other_language=sum(alert.label is None for alert in alerts),
        unsure=Unsure(
            chosen.model.unsure_below,
            sum(alert.unsure for alert in alerts) / len(alerts),
            share(right[sure_events].sum(), sure_events.sum()),
        ),
        facts=score_facts(posts, alerts),
        feature_worth=next((_feature_worth(one, texts, answers[name]) for name, one in networks.items()), {}),
        mistakes=_worst_mistakes(chosen, posts, alerts, answers[name]),
        parts={"all": whole} | scripts,
    )


def _batches(texts: Sequence[str]) -> list[Sequence[str]]:
    return [texts[start : start + _POSTS_AT_ONCE] for start in range(0, len(texts), _POSTS_AT_ONCE)]


def _warnings(seen: dict[str, Flags], scripts: dict[str, Part], labels: set[int], copies: int) -> list[str]:
    warnings = [
        f"The model {name} was trained on {rows.sum():,} of these {len(rows):,} posts, so its figures are too high."
        for name, rows in seen.items()
        if rows.any()
    ]
    for script, part in scripts.items():
        count = len(part.cross_validation.models["BNB"].folds) if part.cross_validation else 0
        if count < FOLDS:
            done = f"{count} folds, not {FOLDS}" if count else "no split and no cross-validation"
            warnings.append(f"There are so few distinct {script.title()} posts that they have {done}.")
    if missing := [label for index, label in enumerate(LABELS) if index not in labels]:
        warnings.append(f"No post is {' or '.join(missing)}. Event F1 counts a label only if a post has it or gets it.")
    if copies > sum(part.posts for part in scripts.values()) / 10:
        warnings.append(f"{copies:,} posts are near-duplicates of others, so the intervals are too narrow.")
    return warnings


def _feature_worth(pipeline: Pipeline, texts: Sequence[str], answers: Answers) -> dict[str, float]:
    chances: dict[str, list[np.ndarray]] = {group: [] for group in TOKEN_FEATURES}
    for reading in map(pipeline.read, _batches(texts)):
        hashes = reading.close.token_hashes
        for group, found in chances.items():
            reading.close.token_hashes = hashes[np.array(TOKEN_FEATURES) != group]
            found.append(reading.chances.copy())
            found[-1][reading.looked_at] = pipeline.model.judge(reading.close).chances
    return {
        group: float(answers.right.mean() - Answers(answers.truth, np.vstack(found)).right.mean())
        for group, found in chances.items()
    }


def _worst_mistakes(
    pipeline: Pipeline, posts: Sequence[LabelledPost], alerts: Sequence[Alert], answers: Answers
) -> list[Mistake]:
    """Those that gave the right label the least chance. A missed event's evidence is what argued for neutral."""
    order = np.argsort(answers.chances_of_truth, kind="stable")
    mistakes = []
    for row in list(compress(order, ~answers.right[order]))[:_MISTAKES_SHOWN]:
        post, alert, explanation = posts[row], alerts[row], pipeline.explain(Post(posts[row].text))
        weightiest = sorted(explanation.tokens, key=lambda token: -token.weight)[:_WORDS_SHOWN]
        evidence = list(alert.evidence) or [token.token for token in weightiest if token.weight > 0]
        text = explanation.text[:_TEXT_SHOWN]
        mistakes.append(Mistake(post.id, post.label, alert.label, alert.confidence, evidence, text))
    return mistakes

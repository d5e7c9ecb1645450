"""Whether a candidate may replace the model in force, judged on posts that neither was trained on."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from detectors.records import LABELS, LabelledPost
from lexicons.arrays import Flags
from trainer.answers import Answers, labels_of, scripts_of
from trainer.scores.significance import LEVEL, chance_of_such_losses

OVERALL = "overall"
# A model rules a label out when it gives it less than this chance.
_RULED_OUT = 0.05
# Measured on June's news: at most 0.25 for right labels, even if each is a correction, and over 0.45 for wrong ones.
_MOST_RULED_OUT = 0.35


class Check(msgspec.Struct):
    """How many of some posts each of two models gets right."""

    on: str
    posts: int
    before: int
    after: int
    passed: bool


class Verdict(NamedTuple):
    passed: bool
    reason: str
    checks: list[Check]
    # Whether all that is wrong could be sampling noise, so that a gentler fit may pass.
    close: bool = False


def compare(posts: Sequence[LabelledPost], before: Flags, after: Flags, own: Flags) -> Verdict:
    """No worse overall, and not clearly worse on any part. `own` marks the user's posts among the bundled ones."""
    labels = labels_of(posts)
    kinds = {label: labels == index for index, label in enumerate(LABELS)} | scripts_of(posts)
    parts = {"bundled posts": ~own, "your posts": own} | kinds
    if own.any():  # or gains on wrongly labelled posts could hide the harm that they do
        parts |= {f"bundled {name}": rows & ~own for name, rows in kinds.items()}
    overall = Check(OVERALL, len(posts), int(before.sum()), int(after.sum()), bool(after.sum() >= before.sum()))
    checks = [_not_clearly_worse(name, before[rows], after[rows]) for name, rows in parts.items() if rows.any()]
    failed = next((check for check in checks if not check.passed), None)
    deciding = failed or overall
    judgement = f"clearly worse on {failed.on}" if failed else "no worse overall" if overall.passed else "worse overall"
    reason = (
        f"It is {judgement}: right on {deciding.after} of {deciding.posts} unseen posts, against {deciding.before}."
    )
    return Verdict(deciding.passed, reason, [overall, *checks], close=not failed)


def _not_clearly_worse(name: str, before: Flags, after: Flags) -> Check:
    return Check(name, len(before), int(before.sum()), int(after.sum()), chance_of_such_losses(before, after) >= LEVEL)


def doubt_labels(before: Answers, held: Flags, after: Answers) -> str | None:
    """Why the new labels look wrong, if they do. `after` covers the `held` posts, having learned the others.

    A refresh can learn wrong labels by heart and barely touch the bundled posts. What gives them away is that they
    teach nothing: a model that has learned most of them still rules out the rest.
    """
    ruled_out, still = before.chances_of_truth < _RULED_OUT, after.chances_of_truth < _RULED_OUT
    if not ruled_out[held].any() or ruled_out.mean() * np.mean(still[ruled_out[held]]) <= _MOST_RULED_OUT:
        return None
    return (
        f"The labels look wrong: the model rules out {ruled_out.sum()} of the {len(ruled_out)} new ones, and learning "
        "some of them does not explain the others. Check them."
    )

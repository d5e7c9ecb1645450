"""Fits a candidate and puts it through the gate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from detectors.features import Lexicons
from detectors.modelfile import ModelFile
from detectors.models import SHIPPED, open_model
from detectors.pipeline import Pipeline
from detectors.records import LabelledPost
from lexicons.arrays import Flags
from lexicons.files import OwnLexicons
from trainer.answers import Answers, labels_of
from trainer.bundled import gate_posts, rehearsal_posts
from trainer.fingerprints import TRAINED_ON, fingerprints, fingerprints_of, was_trained_on
from trainer.fitting.default import fit_default
from trainer.fitting.paper import count_posts, paper_model_file
from trainer.fitting.refresh import PULLS, refresh
from trainer.gate import Verdict, compare, doubt_labels
from trainer.scores.duplicates import duplicate_groups
from trainer.scores.splits import holdout

# With fewer new posts than this, near-duplicates counting as one, only the bundled posts judge.
FEWEST_TO_SHARE = 10
_FEWEST_HELD, _SHARE_HELD = 20, 0.2


def answers(model: ModelFile, posts: Sequence[LabelledPost]) -> Answers:
    return Answers.of(Pipeline(open_model(model)), posts)


@dataclass
class Fitter:
    """Makes the models of one version. With no parents it starts from nothing, and learns the bundled posts too."""

    name: str
    parents: dict[str, ModelFile]
    own: OwnLexicons

    def __post_init__(self) -> None:
        self._lexicons = Lexicons(self.own)

    def default(self, posts: Sequence[LabelledPost], pull: float = PULLS[0]) -> ModelFile:
        parent = self.parents.get("default")
        posts = posts if parent else [*rehearsal_posts(), *posts]
        model = refresh(parent, posts, self.own, pull) if parent else fit_default(posts, self._lexicons, "")
        return self._stamped(model, self.name, parent, posts)

    def papers(self, posts: Sequence[LabelledPost]) -> dict[str, ModelFile]:
        return {algorithm: self._paper(algorithm, posts) for algorithm in SHIPPED[1:]}

    def _paper(self, algorithm: str, posts: Sequence[LabelledPost]) -> ModelFile:
        parent = self.parents.get(algorithm)
        if parent:  # its counts hold the posts that it has seen
            seen = was_trained_on(parent, [post.text for post in posts])
            posts = [post for post, counted in zip(posts, seen, strict=True) if not counted]
        else:
            posts = [*rehearsal_posts(), *posts]
        counts = count_posts(posts, self._lexicons) + (parent.arrays["counts"] if parent else 0)
        return self._stamped(paper_model_file(algorithm, counts, ""), f"{self.name}/{algorithm}", parent, posts)

    def _stamped(
        self, model: ModelFile, name: str, parent: ModelFile | None, posts: Sequence[LabelledPost]
    ) -> ModelFile:
        learned = fingerprints(post.text for post in posts)
        known = np.union1d(learned, fingerprints_of(parent)) if parent else learned
        meta = model.meta | {"name": name, "lexicons": dict(self.own)}
        return ModelFile(model.kind, meta, model.arrays | {TRAINED_ON: known})


def fit_and_judge(
    fitter: Fitter, old: list[LabelledPost], new: list[LabelledPost], rival: ModelFile, say: Callable[[str], None]
) -> tuple[ModelFile, Verdict]:
    """The candidate learns every post, so that no correction goes unheeded. A twin that lacks a share of the `new`
    ones stands in for it on that share. A candidate that only just fails is fitted again, more gently.
    """
    held, bundled = _held_back(old, new)
    share, rest = ([post for post, out in zip(new, held, strict=True) if out == side] for side in (True, False))
    unseen = ~was_trained_on(rival, [post.text for post in share])
    judges = [*bundled, *(post for post, fair in zip(share, unseen, strict=True) if fair)]
    on_new, before = answers(rival, new), answers(rival, judges).right

    def attempt(pull: float) -> tuple[ModelFile, Verdict, Answers]:
        candidate = fitter.default([*old, *new], pull)
        on_share = answers(fitter.default([*old, *rest], pull) if share else candidate, share)
        after = np.concatenate([answers(candidate, bundled).right, on_share.right[unseen]])
        return candidate, compare(judges, before, after, own=np.arange(len(judges)) >= len(bundled)), on_share

    say("Fitting the default model.")
    candidate, verdict, on_share = attempt(PULLS[0])
    if doubt := doubt_labels(on_new, held, on_share):
        return candidate, Verdict(False, doubt, verdict.checks)
    for pull in PULLS[1:] if fitter.parents and (old or new) else ():
        if verdict.passed or not verdict.close:
            break
        say("It is slightly worse. Fitting it more gently.")
        gentler, its_verdict, _ = attempt(pull)
        if 2 * np.sum(~answers(gentler, new).right) > np.sum(~on_new.right):
            break  # it would pass by learning too little
        candidate, verdict = gentler, its_verdict
    return candidate, verdict


def _held_back(old: list[LabelledPost], new: list[LabelledPost]) -> tuple[Flags, list[LabelledPost]]:
    """Which new posts to hold back, and the bundled posts that can judge. Neither has a near-duplicate in training."""
    bundled = gate_posts()
    groups = duplicate_groups([post.text for post in (*old, *new, *bundled)])
    old_groups, new_groups, bundled_groups = np.split(groups, [len(old), len(old) + len(new)])
    held, free = np.zeros(len(new), bool), np.flatnonzero(~np.isin(new_groups, old_groups))
    if len(set(new_groups[free])) >= FEWEST_TO_SHARE:
        share = float(np.clip(_FEWEST_HELD / len(free), _SHARE_HELD, 0.5))
        if split := holdout(labels_of(new)[free], new_groups[free], share):
            held[free[split.test]] = True
    learned = np.isin(bundled_groups, groups[: len(old) + len(new)])
    return held, [post for post, is_learned in zip(bundled, learned, strict=True) if not is_learned]

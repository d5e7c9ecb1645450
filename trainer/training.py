"""One run of the trainer: fit every model, judge the default one, record the version and promote it if it passes."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from detectors.default_model import DefaultModel
from detectors.modelfile import ModelFile
from detectors.models import SHIPPED, open_model, shipped_path
from detectors.pipeline import Pipeline
from lexicons.errors import GhotonaError
from lexicons.files import OwnLexicons
from trainer.bundled import gate_posts
from trainer.candidates import Fitter, answers, fit_and_judge
from trainer.material import Material, checksum, marks_of
from trainer.registry import BASE, ORIGINAL, Announce, Registry, Version

MAX_POSTS = 200_000


@dataclass
class Trainer:
    """`start` is the model to go on from, as `--model` names it, or None to start from nothing."""

    registry: Registry
    start: str | None = "default"
    promotes: bool = True
    announce: Announce | None = None
    say: Callable[[str], None] = lambda _progress: None

    def has_tried(self, material: Material) -> bool:
        """So that a service neither repeats a refusal nor undoes a rollback."""
        latest = self.registry.latest()
        if latest is None:
            return not material
        if material.filed:
            return latest.inputs == material.digest
        # A run by hand on files has also taken the corrections as they stood.
        return (material.corrections is None or latest.corrections == sorted(marks_of(material.corrections))) and (
            material.lexicons is None or latest.lexicons == _checksums(material.lexicons)
        )

    def train(self, material: Material) -> Version:
        if len(material.posts) > MAX_POSTS:
            raise GhotonaError(f"The trainer takes {MAX_POSTS:,} posts at most. Train on one part after another.")
        with self.registry.changing():
            version, models = self._fit(material)
            self.registry.add(version, models)
            if version.passed and self.promotes:
                try:
                    self.registry.promote(version.name, self.announce)
                except GhotonaError:
                    self.registry.discard(version.name)  # so that it counts as not tried
                    raise
        return version

    def _fit(self, material: Material) -> tuple[Version, dict[str, ModelFile]]:
        registry, name, posts = self.registry, self.registry.next_name(), material.posts
        # A model that has learned a withdrawn correction is neither gone on from, nor a standard to reach.
        rival = self._without_withdrawn(in_force := registry.in_force(), material)
        start = self.start and self.start.removesuffix("/default")
        parent = rival if start == "default" else start and self._without_withdrawn(start, material)
        if rival != in_force:
            self.say(f"A correction that {in_force} learned has been withdrawn, so {rival} takes its place.")
        parents, rival_model = self._models_of(parent), ModelFile.load(registry.path(rival))
        carried = parents["default"].meta.get("lexicons", {}) if parents else {}
        own = carried if material.lexicons is None else material.lexicons
        Pipeline(open_model(rival_model), own)  # a bad entry is reported before the work

        known = self._corrections_in(rival)
        is_old = [mark in known for mark in marks_of(posts)]
        old, new = ([post for post, seen in zip(posts, is_old, strict=True) if seen == side] for side in (True, False))
        fitter = Fitter(name, parents, own)
        candidate, verdict = fit_and_judge(fitter, old, new, rival_model, self.say)
        self.say("Fitting the paper's models.")
        models = {"default": candidate} | fitter.papers(posts)
        scores = {kind: answers(model, gate_posts()).scores() for kind, model in models.items()}

        inherited = self._corrections_in(parent)
        corrections = sorted(inherited if material.corrections is None else marks_of(material.corrections))
        if corrections:  # the files are not kept, so this is the only time at which they can be learned alone
            base = Fitter(f"{name}/{BASE}", self._models_of(f"{parent}/{BASE}") if inherited else parents, own)
            filed = Material(material.filed).posts
            without = {"default": base.default(filed)} | base.papers(filed)
            models |= {f"{BASE}/{kind}": model for kind, model in without.items()}
        return Version(
            name=name,
            created_at=dt.datetime.now(dt.UTC).replace(microsecond=0),
            parent=parent,
            compared_with=rival,
            passed=verdict.passed,
            reason=verdict.reason,
            data=material.sources,
            lexicons=_checksums(own),
            checks=msgspec.to_builtins(verdict.checks),
            scores={kind: {"accuracy": found.accuracy, "event_f1": found.mean_f1} for kind, found in scores.items()},
            still_wrong=int((~answers(candidate, posts).right).sum()),
            corrections=corrections,
            inputs=material.digest,
        ), models

    def _without_withdrawn(self, name: str, material: Material) -> str:
        withdrawn = material.corrections is not None and self._corrections_in(name) - {*marks_of(material.corrections)}
        return f"{name}/{BASE}" if withdrawn else name

    def _corrections_in(self, name: str | None) -> set[int]:
        record = self.registry.version(name or ORIGINAL)
        return set(record.corrections) if record else set()

    def _models_of(self, parent: str | None) -> dict[str, ModelFile]:
        """A model given by its path has no paper's models of its own, so the shipped ones go with it."""
        if parent is None:
            return {}
        default = ModelFile.load(path := self.registry.path(parent))
        if default.kind != DefaultModel.KIND:
            raise GhotonaError(f"Training refits the paper's models too, and cannot start from {parent}. Omit --model.")
        is_stored = path.is_relative_to(self.registry.folder)
        return {"default": default} | {
            kind: ModelFile.load(path.with_stem(kind) if is_stored else shipped_path(kind)) for kind in SHIPPED[1:]
        }


def _checksums(lexicons: OwnLexicons) -> dict[str, str]:
    return {file: checksum(text) for file, text in lexicons.items()}

"""Which of an evaluation's tables and plots the terminal and the report show, and in what order."""

from collections.abc import Iterator

from detectors.records import LABELS
from trainer.evaluation import tables
from trainer.evaluation.evaluation import Evaluation, Part
from trainer.report.document import Plot, Section, Table

_PROTOCOL = (
    "The paper's classifiers, fitted afresh on its ten binary features: Bernoulli NB, a polynomial SVM, a decision "
    "tree, and Multinomial and Gaussian NB. Our model is scored on the same test posts as it stands, having learned "
    "from far more. Near-duplicates stay on one side of every split."
)


def brief(evaluation: Evaluation) -> Iterator[Table]:
    chosen = evaluation.parts["all"].models[evaluation.model]
    yield tables.headline(evaluation)
    yield tables.by_label(f"Each label: {evaluation.model}", {evaluation.model: chosen})
    yield tables.confusion(f"Confusion: {evaluation.model}", chosen)
    for script, part in _scripts(evaluation):
        if part.holdout and part.cross_validation:
            yield tables.summaries(f"{script}: the paper's 80/20 split", part.holdout.models)
            yield tables.folds(f"{script}: accuracy in cross-validation", part.cross_validation)
            yield tables.tests(f"{script}: do the folds differ?", part.cross_validation, with_ours=False)
    yield from (tables.facts(evaluation), tables.feature_worth(evaluation), tables.mistakes(evaluation, 5))


def sections(evaluation: Evaluation) -> list[Section]:
    name = evaluation.model
    summary = (
        f"{evaluation.posts:,} posts. Event F1 is the mean F1 of the event labels. Posts turned away as another "
        f"language ({evaluation.other_language:,}) count as neutral."
    )
    return [
        Section("Summary", summary, [tables.headline(evaluation), tables.facts(evaluation)]),
        Section(f"The model {name}", "On every post.", list(_chosen(evaluation))),
        *(
            Section(f"{script}: the paper's tests", _PROTOCOL, list(_paper(part)))
            for script, part in _scripts(evaluation)
        ),
        Section("Features", "A loss below zero is a gain.", [tables.feature_worth(evaluation)]),
        Section("Mistakes", "" if evaluation.mistakes else "None.", [tables.mistakes(evaluation)]),
    ]


def _scripts(evaluation: Evaluation) -> list[tuple[str, Part]]:
    return [(name.title(), part) for name, part in evaluation.parts.items() if name != "all"]


def _chosen(evaluation: Evaluation) -> Iterator[Table | Plot]:
    from trainer.report import plots

    for script, part in _scripts(evaluation):
        found = part.models[evaluation.model]
        yield tables.by_label(script, {evaluation.model: found})
        yield plots.confusion_plot(f"{script}: confusion", found.scores.confusion, LABELS)
        if found.roc:
            yield plots.roc_plot(f"{script}: ROC", found.roc)
        yield plots.calibration_plot(f"{script}: calibration", {evaluation.model: found.calibration})


def _paper(part: Part) -> Iterator[Table | Plot]:
    from trainer.report import plots

    if not (split := part.holdout) or not (validation := part.cross_validation):
        return
    yield tables.summaries(f"Trained on {split.train:,} posts and tested on {split.test:,}", split.models)
    yield tables.by_label("Each label", split.models)
    yield from (plots.roc_plot(f"{name}: ROC", found.roc) for name, found in split.models.items() if found.roc)
    for name, found in split.models.items():
        yield plots.confusion_plot(f"{name}: confusion", found.scores.confusion, LABELS)
    yield tables.folds("Accuracy in cross-validation", validation)
    yield plots.folds_plot("Each fold, and the mean", {name: one.folds for name, one in validation.models.items()})
    yield tables.tests("Do the paper's three differ?", validation, with_ours=False)
    yield tables.tests("And with ours?", validation, with_ours=True)

"""An evaluation's tables, for the terminal and for the report."""

from collections.abc import Mapping

import msgspec

from trainer.evaluation.evaluation import Evaluation
from trainer.evaluation.protocol import Assessment, CrossValidation
from trainer.report.document import Table, with_interval

_SUMMARY = ("accuracy", "event F1", "calibration error")


def headline(evaluation: Evaluation) -> Table:
    rows = [
        (name, model, part.posts, *_summary(found))
        for name, part in evaluation.parts.items()
        if name == "all" or len(evaluation.parts) > 2
        for model, found in part.models.items()
    ]
    return Table("Models as they stand, with 95% intervals", ("script", "model", "posts", *_SUMMARY), rows)


def summaries(title: str, models: Mapping[str, Assessment]) -> Table:
    return Table(title, ("model", *_SUMMARY), [(name, *_summary(found)) for name, found in models.items()])


def _summary(found: Assessment) -> tuple[object, ...]:
    scores = found.scores
    return (
        with_interval(scores.accuracy, scores.accuracy_interval),
        with_interval(scores.mean_f1, scores.mean_f1_interval),
        found.calibration.error,
    )


def by_label(title: str, models: Mapping[str, Assessment]) -> Table:
    columns = ("model", "label", "posts", "precision", "recall", "F1", "TPR", "TNR", "FPR", "FNR", "AUC")
    rows = [
        (
            *(name, label, one.posts, one.precision, one.recall, one.f1),
            *(one.true_positive_rate, one.true_negative_rate, one.false_positive_rate, one.false_negative_rate),
            found.roc[label].auc if label in found.roc else None,
        )
        for name, found in models.items()
        for label, one in found.scores.labels.items()
    ]
    skipped = len(models) == 1
    return Table(title, columns[skipped:], [row[skipped:] for row in rows])


def confusion(title: str, found: Assessment) -> Table:
    labels = list(found.scores.labels)
    rows = [(label, *row) for label, row in zip(labels, found.scores.confusion, strict=True)]
    return Table(title, ("true, and predicted", *labels), rows)


def folds(title: str, validation: CrossValidation) -> Table:
    columns = [(*one.folds, one.mean, one.deviation) for one in validation.models.values()]
    names = [*range(1, len(columns[0]) - 1), "mean", "deviation"]
    return Table(title, ("fold", *validation.models), list(zip(names, *columns, strict=True)))


def tests(title: str, validation: CrossValidation, with_ours: bool) -> Table:
    rows = [
        (one.test, ", ".join(one.models), one.statistic, one.p_value, "differ" if one.differ else "no difference shown")
        for one in (validation.tests_with_ours if with_ours else validation.tests)
    ]
    return Table(title, ("test", "models", "statistic", "p", "at 5%"), rows)


def facts(evaluation: Evaluation) -> Table:
    found = msgspec.to_builtins(evaluation.facts) | {"unsure": msgspec.to_builtins(evaluation.unsure)}
    rows = [
        (fact.replace("_", " "), ", ".join(_figure(*item) for item in figures.items() if item[1] is not None))
        for fact, figures in found.items()
        if figures
    ]
    return Table(f"Beyond the label: {evaluation.model}", ("", "figures"), rows)


def _figure(name: str, value: float) -> str:
    return f"{name.replace('_', ' ')} {value:{'.3f' if isinstance(value, float) else ','}}"


def feature_worth(evaluation: Evaluation) -> Table:
    validation = evaluation.parts["all"].cross_validation
    by_model = {
        "ours, not refitted": evaluation.feature_worth,
        "BNB, refitted": validation.feature_worth if validation else {},
    }
    rows = [(model, group, loss) for model, worth in by_model.items() for group, loss in worth.items()]
    return Table("Accuracy lost without each group of features", ("model", "features", "loss"), rows)


def mistakes(evaluation: Evaluation, most: int | None = None) -> Table:
    rows = [
        (one.label, one.predicted or "other language", one.confidence, ", ".join(one.evidence), one.text)
        for one in evaluation.mistakes[:most]
    ]
    return Table(f"Worst mistakes: {evaluation.model}", ("true", "predicted", "confidence", "evidence", "text"), rows)

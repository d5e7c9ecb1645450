"""The studies' figures as tables and plots, for a terminal or a report."""

from collections.abc import Mapping, Sequence

from trainer.report.document import Plot, Section, Table, with_interval
from trainer.report.plots import folds_plot, roc_plot
from trainer.sentiment.algorithms import OURS
from trainer.sentiment.benchmark import Rank, Result
from trainer.sentiment.corpus import Studied
from trainer.sentiment.ensemble import EnsembleResult
from trainer.sentiment.figures import BASELINE, Figures

_INDICES = {
    **{name.upper(): name for name in ("tpr", "tnr", "fnr", "fpr", "ppv", "npv", "fdr")},
    **{"FOR": "false_omission_rate", "F1": "f1", "R²": "r2", "AUC": "auc", "confusion": "confusion"},
}
_CURVES_IN_A_PLOT = 6


def benchmark_table(result: Result) -> Table:
    folded = ["over folds"] if result.algorithms[BASELINE].folds else []
    rows = [
        [name, row.accuracy, row.paper_protocol.accuracy, *([row.folds.accuracy] if row.folds else []), row.f1, row.auc]
        for name, row in result.algorithms.items()
    ]
    return Table(f"{result.name}: accuracy", ["algorithm", "by text", "by row (paper)", *folded, "F1", "AUC"], rows)


def ranking_table(results: Sequence[Result], ranks: Sequence[Rank]) -> Table:
    columns = ["algorithm", *(result.name for result in results), "sum", "rank"]
    return Table("Places, split by text", columns, [[at.algorithm, *at.ranks, at.rank_sum, at.rank] for at in ranks])


def ensemble_table(result: EnsembleResult) -> Table:
    columns = [column for count in result.algorithms[BASELINE].folds for column in (f"{count} folds", "F1")]
    rows = [
        [name, row.accuracy, row.f1, *(cell for means in row.folds.values() for cell in (means.accuracy, means.f1))]
        for name, row in result.algorithms.items()
    ]
    return Table(f"{result.name}: accuracy and F1", ["classifier", "held out", "F1", *columns], rows)


def benchmark_sections(results: Sequence[Result], ranks: Sequence[Rank]) -> list[Section]:
    sections = [Section("Ranking", parts=[ranking_table(results, ranks)])] if len(results) > 1 else []
    for result in results:
        rows = result.algorithms
        chosen = [[name, str(row.settings)] for name, row in rows.items() if row.settings]
        parts = [
            benchmark_table(result),
            *_in_full("Split by text", rows),
            *_in_full("Split by row, as in the paper", {name: row.paper_protocol for name, row in rows.items()}),
            Table("Chosen by grid search", ["algorithm", "settings"], chosen),
        ]
        if folds := {name: row.folds.accuracies for name, row in rows.items() if row.folds}:
            parts.append(folds_plot("Each fold", folds))
        sections.append(Section(result.name, _account(result) + _method(result), parts))
    return sections


def ensemble_sections(result: EnsembleResult) -> list[Section]:
    weights = Table("The vote's weights, from training rows", ["classifier", "weight"], list(result.weights.items()))
    parts = [ensemble_table(result), *_in_full("Held out", result.algorithms), weights]
    return [Section(result.name, _account(result), parts)]


def _in_full(title: str, by_name: Mapping[str, Figures]) -> list[Table | Plot]:
    rows = [
        [
            name,
            with_interval(found.accuracy, found.accuracy_interval),
            *(getattr(found, at) for at in _INDICES.values()),
        ]
        for name, found in by_name.items()
    ]
    curves = [(name, found.roc) for name, found in by_name.items() if found.roc and name != BASELINE]
    starts = range(0, len(curves), _CURVES_IN_A_PLOT)
    plots = [roc_plot(title, dict(curves[start : start + _CURVES_IN_A_PLOT])) for start in starts]
    return [Table(title, ["algorithm", "accuracy (95% interval)", *_INDICES], rows), *plots]


def _method(result: Result) -> str:
    if OURS not in result.algorithms:
        return ""
    state = "fine-tuned" if result.fine_tuned else "frozen"
    return f" {OURS}'s encoder: {f'{result.encoder}, {state}' if result.encoder else 'none'}."


def _account(result: Studied) -> str:
    kept = ", ".join(f"{result.rows[label]:,} {label}" for label in result.labels)
    return (
        f"Rows: {kept}; {sum(result.left_out.values()):,} left out. "
        "A confusion matrix has a row for each true label, in that order."
    )

"""Plots as SVG. Their text stays text, so the browser shapes Bengali, and a label is never read as a formula."""

import base64
import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from trainer.report.document import Plot
from trainer.scores.curves import Calibration, Roc

Line = tuple[Sequence[float], Sequence[float]]


def roc_plot(title: str, curves: Mapping[str, Roc]) -> Plot:
    """A curve for each label, or for each model."""
    lines = {
        f"{name} (AUC {roc.auc:.3f})": (roc.false_positive_rates, roc.true_positive_rates)
        for name, roc in curves.items()
    }
    return _against_diagonal(title, "false positive rate", "true positive rate", lines, marker="")


def calibration_plot(title: str, by_name: Mapping[str, Calibration]) -> Plot:
    lines = {
        f"{name} (error {found.error:.3f})": ([at.confidence for at in found.bins], [at.accuracy for at in found.bins])
        for name, found in by_name.items()
    }
    return _against_diagonal(title, "confidence", "accuracy", lines, marker="o")


def confusion_plot(title: str, confusion: Sequence[Sequence[int]], labels: Sequence[str]) -> Plot:
    """A cell's shade is its share of its row."""
    counts = np.array(confusion)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    with _drawing(title, "predicted", "true") as (plot, axes):
        axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1)
        axes.set_xticks(np.arange(len(labels)) + 0.5, labels, rotation=20)
        axes.set_yticks(np.arange(len(labels)) + 0.5, labels)
        axes.invert_yaxis()
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.55 else "black"
            axes.text(column + 0.5, row + 0.5, f"{count:,}", ha="center", va="center", color=colour)
    return plot


def folds_plot(title: str, by_model: Mapping[str, Sequence[float]], measure: str = "accuracy") -> Plot:
    with _drawing(title, measure, "") as (plot, axes):
        for place, values in enumerate(by_model.values()):
            axes.plot(values, [place] * len(values), "o", alpha=0.5)
            axes.plot(np.mean(values), place, "k|", markersize=18)
        axes.set_yticks(range(len(by_model)), list(by_model))
        axes.set_ylim(len(by_model) - 0.5, -0.5)
    return plot


def _against_diagonal(title: str, across: str, up: str, lines: Mapping[str, Line], marker: str) -> Plot:
    with _drawing(title, across, up) as (plot, axes):
        axes.plot([0, 1], [0, 1], ":", color="grey")
        drawn = [axes.plot(*line, marker=marker)[0] for line in lines.values()]
        axes.legend(drawn, list(lines), loc="lower right", fontsize="small")
    return plot


@contextmanager
def _drawing(title: str, across: str, up: str) -> Iterator[tuple[Plot, Axes]]:
    """The plot has its picture once the block is left."""
    plot, picture = Plot(title, ""), io.BytesIO()
    with (
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "", "text.parse_math": False, "font.size": 9}),
        warnings.catch_warnings(action="ignore", category=UserWarning),  # Matplotlib's own font has no Bengali
    ):
        figure = Figure((4, 3.3), layout="constrained")
        yield plot, figure.add_subplot(title=title, xlabel=across, ylabel=up)
        figure.savefig(picture, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    plot.address = f"data:image/svg+xml;base64,{base64.b64encode(picture.getvalue()).decode()}"

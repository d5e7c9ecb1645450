"""Three kinds of panel. Each shows missing data as missing: never as zero, as an older value or in green."""

from collections.abc import Mapping

from grafana_foundation_sdk.builders import common, dashboard, prometheus, stat, timeseries
from grafana_foundation_sdk.models.common import (
    BarAlignment,
    BigValueGraphMode,
    BigValueTextMode,
    DataSourceRef,
    GraphDrawStyle,
    LegendDisplayMode,
    LegendPlacement,
    StackingMode,
    TooltipDisplayMode,
)
from grafana_foundation_sdk.models.dashboard import DynamicConfigValue, FieldColorModeId, Threshold, ThresholdsMode

SOURCE = DataSourceRef("prometheus", "${datasource}")
_LABEL_COLOURS = {"celebrating": "yellow", "protesting": "purple", "religious": "blue", "neutral": "#999999"}


def figure(
    title: str, about: str, query: str, unit: str = "locale", colours: Mapping[float, str] | None = None, name: str = ""
) -> stat.Panel:
    """One value, at the end of the time range. Each of `colours` begins at its key. `name` is shown beside it."""
    # Grafana gives "No data" the colour of the lowest step.
    steps = [Threshold(None, "orange"), *(Threshold(*step) for step in (colours or {0: "text"}).items())]
    return (
        stat.Panel()
        .title(title)
        .description(about)
        .datasource(SOURCE)
        .with_target(_target(query, name or title, "A").instant())
        .reduce_options(common.ReduceDataOptions().calcs(["last"]))
        .thresholds(dashboard.ThresholdsConfig().mode(ThresholdsMode.ABSOLUTE).steps(steps))
        .color_scheme(dashboard.FieldColor().mode(FieldColorModeId.THRESHOLDS))
        .graph_mode(BigValueGraphMode.NONE)
        .text_mode(BigValueTextMode.VALUE_AND_NAME if name else BigValueTextMode.VALUE)
        .unit(unit)
        .span(4)
        .height(4)
    )


def lines(title: str, about: str, queries: Mapping[str, str], unit: str = "short") -> timeseries.Panel:
    """`queries` are keyed by their legends."""
    panel = (
        timeseries.Panel()
        .title(title)
        .description(about)
        .datasource(SOURCE)
        .legend(
            common.VizLegendOptions()
            .show_legend(True)
            .display_mode(LegendDisplayMode.LIST)
            .placement(LegendPlacement.BOTTOM)
        )
        .tooltip(common.VizTooltipOptions().mode(TooltipDisplayMode.MULTI))
        .color_scheme(dashboard.FieldColor().mode(FieldColorModeId.PALETTE_CLASSIC))
        .span_nulls(False)
        .unit(unit)
        .min(0)
        .span(8)
        .height(8)
    )
    for number, (legend, query) in enumerate(queries.items()):
        panel.with_target(_target(query, legend, chr(ord("A") + number)).range())
    if "{{label}}" in queries:
        for label, colour in _LABEL_COLOURS.items():
            panel.override_by_name(label, [DynamicConfigValue("color", {"mode": "fixed", "fixedColor": colour})])
    return panel


def bars(title: str, about: str, queries: Mapping[str, str]) -> timeseries.Panel:
    """Stacked counts, each over the `$__interval` that its bar covers."""
    return (
        lines(title, about, queries)
        .draw_style(GraphDrawStyle.BARS)
        .bar_alignment(BarAlignment.BEFORE)
        .stacking(common.StackingConfig().mode(StackingMode.NORMAL))
        .fill_opacity(80)
        .decimals(0)
        .interval("1m")
        .max_data_points(60)
    )


def _target(query: str, legend: str, reference: str) -> prometheus.Dataquery:
    return prometheus.Dataquery().datasource(SOURCE).expr(query).legend_format(legend).ref_id(reference)

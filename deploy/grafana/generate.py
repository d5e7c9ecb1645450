"""The operator's and the analyst's dashboards. `make dashboards` writes them to dashboards/."""

from pathlib import Path

from grafana_foundation_sdk.builders import dashboard, stat, timeseries
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models.dashboard import DashboardCursorSync, DashboardLinkType

from deploy.grafana.panels import bars, figure, lines
from deploy.grafana.queries import (
    CONSOLES,
    DETECTORS,
    LAST_POST_AGE,
    counted,
    dead_letters,
    delay,
    of_our_processes,
    per_second,
    unsure_share,
)

FOLDER = Path(__file__).parent / "dashboards"
Panel = stat.Panel | timeseries.Panel

RANGE, BAR = "$__range", "$__interval"
REPEATS = "Counted when handled, not when written. On Kafka, a post that is delivered again counts again."
UNSURE = "The share of Bengali and Banglish posts whose label the model was unsure of."
UNREAD = "Posts and records that could not be read. `ghotona dead-letters list` shows them."
LAG = "Kafka only. A record may hold many posts. Only partitions that a worker is reading are included."
NEW_EVENTS = "Gatherings first seen, by their first label and before any triage. The console has their present state."


def operator_panels() -> list[Panel]:
    models = f"count by (model) (ghotona_model_info{{{DETECTORS}}})"
    # No alert is good news only while the rules are being evaluated.
    firing = 'count(ALERTS{alertname=~"Ghotona.+", alertstate="firing"}) or 0 * count(job:ghotona_counter:gained)'
    lag = "stage:ghotona_consumer_lag_records:sum"
    partitions = "count by (stage) (group by (stage, partition) (ghotona_consumer_lag_records))"
    cpu = of_our_processes("rate(process_cpu_seconds_total[$__rate_interval])")
    memory = of_our_processes("process_resident_memory_bytes")
    return [
        _last_post(),
        figure("Rules firing", "Alertmanager has the details.", firing, colours={0: "green", 1: "red"}),
        figure("Workers", "Those that answered the last scrape.", f"sum({models})"),
        figure("Lag, in records", LAG, f"sum({lag})"),
        figure("Dead letters in this range", UNREAD, dead_letters(RANGE), colours={0: "green", 1: "red"}),
        figure("Workers on each model", "Two models for long: a worker refused one.", models, name="{{model}}"),
        lines("Posts a second", REPEATS, {"{{language}}": per_second("posts", "language")}),
        lines("Lag by stage, in records", LAG, {"{{stage}}": lag}),
        lines(
            "Delay from post to alert",
            "Over batches, each timed by its oldest post. Estimated from buckets, the last of which is an hour.",
            {"median": delay(0.5), "99th percentile": delay(0.99)},
            "s",
        ),
        lines("Alerts a second", REPEATS, {"{{label}}": per_second("alerts", "label")}),
        lines("Partitions being read", "Kafka only. When it dips, the lag is understated.", {"{{stage}}": partitions}),
        bars("Dead letters by reason", UNREAD, {"{{reason}}": dead_letters(BAR, "reason")}),
        _drift(),
        lines(
            "CPU", "100% is one core, which is about all that a worker can use.", {"{{instance}}": cpu}, "percentunit"
        ),
        lines("Memory", "Resident, for each worker and the console.", {"{{instance}}": memory}, "bytes"),
        *_trainer(),
    ]


def analyst_panels() -> list[Panel]:
    of_gatherings = f'{DETECTORS}, label!="neutral"'
    corrections = "Labels that analysts gave in the console, undone ones included."
    return [
        _last_post(),
        figure("Posts read", REPEATS, counted("posts", RANGE)),
        figure("Posts about gatherings", REPEATS, counted("alerts", RANGE, where=of_gatherings)),
        figure("New events", NEW_EVENTS, counted("events", RANGE)),
        figure("Unsure", UNSURE, unsure_share(RANGE), "percentunit"),
        figure("Corrections", corrections, counted("corrections", RANGE, where=CONSOLES)),
        bars("New events by label", NEW_EVENTS, {"{{label}}": counted("events", BAR, "label")}).span(12),
        bars(
            "Posts about gatherings by label", REPEATS, {"{{label}}": counted("alerts", BAR, "label", of_gatherings)}
        ).span(12),
        bars("Posts by language", REPEATS, {"{{language}}": counted("posts", BAR, "language")}).span(12),
        bars("Corrections by label", corrections, {"{{label}}": counted("corrections", BAR, "label", CONSOLES)}).span(
            12
        ),
        lines("Unsure, over the hour before", UNSURE, {"{{label}}": unsure_share("1h", "label")}, "percentunit").span(
            12
        ),
        _drift().span(12),
    ]


def _last_post() -> Panel:
    about = "While this is red, quiet charts do not mean a quiet day."
    return figure("Since the last post", about, LAST_POST_AGE, "s", {0: "green", 900: "red"})


def _trainer() -> list[Panel]:
    look = "clamp_min(time() - max(ghotona_trainer_last_look_timestamp_seconds > 0), 0)"
    refused, runs = "max(ghotona_trainer_last_run_refused)", "sum by (outcome) (ghotona_trainer_runs_total)"
    return [
        figure("Since the trainer looked", "For new corrections.", look, "s", {0: "green", 1800: "red"}).span(8),
        figure("Latest model refused", "`ghotona models list` says why.", refused, "bool_yes_no").span(8),
        figure("Trainer's runs", "Since it started.", runs, name="{{outcome}}").span(8),
    ]


def _drift() -> timeseries.Panel:
    about = (
        "How far the recent mix of language, label and certainty is from the usual one, on the worker where it is "
        "farthest. There is no data until a worker has read 5,000 posts since it started, nor while none come."
    )
    peak = "max_over_time(ghotona:drift_ratio:max[$__rate_interval])"
    return lines("Drift", about, {"drift": peak}, "percentunit").axis_soft_max(0.25)


def _dashboard(reader: str, since: str, panels: list[Panel]) -> str:
    board = (
        dashboard.Dashboard(f"Ghotona: {reader}")
        .uid(f"ghotona-{reader}")
        .tags(["ghotona"])
        .time(f"now-{since}", "now")
        .timezone("Asia/Dhaka")
        .refresh("30s")
        .tooltip(DashboardCursorSync.CROSSHAIR)
        .with_variable(dashboard.DatasourceVariable("datasource").label("Data source").type("prometheus"))
        .link(dashboard.DashboardLink("Ghotona").type(DashboardLinkType.DASHBOARDS).tags(["ghotona"]))
    )
    for number, panel in enumerate(panels, 1):
        board.with_panel(panel.id(number))
    return JSONEncoder(sort_keys=True, indent=2).encode(board.build()) + "\n"


def dashboards() -> dict[str, str]:
    """Each file's name and content."""
    return {
        "operator.json": _dashboard("operator", "3h", operator_panels()),
        "analyst.json": _dashboard("analyst", "24h", analyst_panels()),
    }


if __name__ == "__main__":
    for name, content in dashboards().items():
        (FOLDER / name).write_text(content)

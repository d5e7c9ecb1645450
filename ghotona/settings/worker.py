"""The Kafka worker's own settings."""

import click

from ghotona.settings import Setting

METRICS_HOST = Setting("metrics_host", str, "127.0.0.1", "Where /metrics, /healthz and /readyz listen.", "ADDRESS")
METRICS_PORT = Setting(
    "metrics_port", click.IntRange(0, 65535), None, "Their port. By default, the first free one from 9108.", "PORT"
)
METRICS_TOKEN = Setting(
    "metrics_token", str, None, "A Bearer token for /metrics. Needed on any address but loopback.", "SECRET"
)
SESSION_TIMEOUT = Setting(
    "session_timeout",
    click.FloatRange(1, 60),
    10,
    "How long a silent worker keeps its partitions. Brokers refuse less than 6 by default.",
    "SECONDS",
)
LOG_LEVEL = Setting("log_level", click.Choice(["debug", "info", "warning", "error"]), "info", "The least to log.")

WORKER = (METRICS_HOST, METRICS_PORT, METRICS_TOKEN, SESSION_TIMEOUT, LOG_LEVEL)

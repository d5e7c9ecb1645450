"""Where the console listens, and whom it tells of events."""

import click

from ghotona.settings import Setting
from ghotona.settings.replay import TOKEN
from ghotona.settings.worker import LOG_LEVEL

HOST = Setting("host", str, "127.0.0.1", "The address to listen on. Any but loopback needs a token.", "ADDRESS")
PORT = Setting("port", click.IntRange(0, 65535), 8000, "The port to listen on; 0 takes a free one.", "PORT")
PUBLIC_URL = Setting(
    "public_url", str, None, "Where analysts reach the console, if through a proxy. Notifications link to it.", "URL"
)
QUIET_MINUTES = Setting(
    "quiet_minutes",
    click.FloatRange(0, min_open=True),
    15,
    "After this long without a post, the console says that the feed has stopped.",
    "MINUTES",
)
ALERTMANAGER = Setting("alertmanager", str, None, "An Alertmanager to send live events to.", "URL")
WEBHOOK = Setting("webhook", str, None, "An address to POST each live event to, as JSON.", "URL")

CONSOLE = (HOST, PORT, TOKEN, PUBLIC_URL, QUIET_MINUTES, ALERTMANAGER, WEBHOOK, LOG_LEVEL)

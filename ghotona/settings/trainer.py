"""The trainer's own settings."""

import click

from ghotona.settings import Setting

PROMOTE = Setting("promote", bool, True, "Put a new version in force if it passes the gate.")
TRAIN_EVERY = Setting(
    "train_every", click.FloatRange(0.1), 60, "With --watch, the pause between looks for a change.", "SECONDS"
)

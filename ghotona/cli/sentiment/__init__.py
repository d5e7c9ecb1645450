"""`ghotona sentiment`: the sentiment studies."""

import click

from ghotona.cli.sentiment import models, studies


@click.group("sentiment", short_help="Compare, train and apply sentiment models.")
def command() -> None:
    """Sentiment studies on your own labelled Bengali, Banglish or Marathi texts.

    \b
    Example:
      ghotona sentiment benchmark reviews.csv --report benchmark.html
    """


for subcommand in (studies.benchmark, studies.ensemble, studies.kappa, models.train, models.score):
    command.add_command(subcommand)

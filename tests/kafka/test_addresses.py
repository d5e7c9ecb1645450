import click
import pytest
from click.testing import CliRunner

from ghotona.settings import with_settings
from ghotona.settings.kafka import KAFKA


@click.command()
@with_settings(KAFKA)
def show(kafka):
    click.echo(kafka)


@pytest.mark.parametrize("given", ["127.0.0.1:9092", "a.example:1, my_kafka-2:65535", "[::1]:9092,[fe80::1%lo]:9", ""])
def test_hosts_with_ports_are_taken(given):
    assert CliRunner().invoke(show, ["--kafka", given]).output == given.replace(" ", "") + "\n"


@pytest.mark.parametrize(
    "given", ["http://127.0.0.1:9092", "me:secret@a:1", "a", ":1", "a:0", "a:65536", "a:1,", "a:1 b:2", "::1:9092"]
)
def test_anything_else_is_refused_without_being_quoted(given):
    result = CliRunner().invoke(show, env={"GHOTONA_KAFKA": given})
    assert (result.exit_code, "HOST:PORT" in result.stderr, "secret" in result.stderr) == (2, True, False)

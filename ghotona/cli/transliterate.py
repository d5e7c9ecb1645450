"""`ghotona transliterate`: Banglish lines in, Bengali lines out."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import click

from ghotona.settings import with_settings
from ghotona.settings.detection import LEXICONS
from lexicons.errors import GhotonaError

_BAD_BYTES = "surrogateescape"  # bytes that are not UTF-8 pass through unchanged


@click.command("transliterate", short_help="Turn Banglish lines into Bengali.")
@click.argument("source", metavar="[FILE]", type=click.File("rb"), default="-")
@click.option("--text", help="One text, in place of standard input.")
@with_settings(LEXICONS)
def command(source: IO[bytes], text: str | None, lexicons: Path | None) -> None:
    """Write each line of standard input, or of FILE, in Bengali letters, word for word.

    Links, handles, hashtags, numbers, emoji and Bengali stay as they are. To settle how a word is read, list it in
    transliterations.tsv in your --lexicons folder: the Bengali, a tab, and its spellings with commas between them.

    \b
    Examples:
      echo "kal bikale amra michil korbo" | ghotona transliterate
      ghotona transliterate comments.txt > bengali.txt
    """
    from lexicons.files import read_folder
    from lexicons.transliteration import Transliterator

    transliterator = Transliterator(read_folder(lexicons) if lexicons else None)
    for lines in _lines(source) if text is None else [[text]]:
        bengali = "\n".join([*transliterator.transliterate(lines), ""])
        sys.stdout.buffer.write(bengali.encode(errors=_BAD_BYTES))
        sys.stdout.buffer.flush()


def _lines(source: IO[bytes]) -> Iterator[list[str]]:
    """Batches of lines, as soon as they arrive."""
    from stream.archives.sources import Incoming, as_utf8, whole_lines
    from stream.refusals import too_large

    for first, run in whole_lines(as_utf8(Incoming(source).chunks())):
        if run is None:
            raise GhotonaError(f"Line {first}: {too_large('line')}")
        yield run.decode(errors=_BAD_BYTES).split("\n")

"""Reads the studies' files: labelled texts, a lexicon and stop words."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ghotona.cli.output import note
from ghotona.cli.reading import FILE, Reading
from ghotona.settings.input import INPUT_FORMAT, LABEL_COLUMN, TEXT_COLUMN
from ghotona.settings.sentiment import LABELLING
from lexicons.errors import GhotonaError
from stream.archives import ReadOptions, read_posts, read_table

if TYPE_CHECKING:
    from trainer.sentiment.corpus import Corpus

LABELLED_TEXTS = (INPUT_FORMAT, TEXT_COLUMN, LABEL_COLUMN, *LABELLING)
with_test_file = click.option("--test", type=FILE, help="Test on this file, and train on all of FILES.")


def comma_list(values: Sequence[str | None]) -> list[str]:
    return [part.strip() for value in values for part in (value or "").split(",") if part.strip()]


class Corpora:
    """A command's labelled files, read with its settings."""

    def __init__(self, reading: Reading, options: ReadOptions, settings: dict[str, Any]) -> None:
        from trainer.sentiment.labels import LabelChoice

        self._reading, self._options = reading, options
        positive, negative = comma_list([settings["positive"]]), comma_list([settings["negative"]])
        self._choice = LabelChoice(positive, negative, settings["all_labels"])

    def one(self, path: Path) -> "Corpus":
        from trainer.sentiment.corpus import Corpus

        rows = self._reading.rows(path)
        try:
            corpus = Corpus.of(str(path), self._pairs(rows), self._choice)
        except GhotonaError as error:
            raise GhotonaError(f"{path}: {error}") from None
        if read_as := [f"{label} as {name}" for label, name in sorted(corpus.names.items()) if label != name]:
            note(f"{path}: read {', '.join(read_as)}. --positive and --negative change that.")
        if corpus.left_out:
            reasons = ", ".join(f"{count:,} {reason[:30]}" for reason, count in corpus.left_out.most_common(12))
            note(f"{path}: kept {len(corpus.texts):,} rows, and left out {corpus.left_out.total():,} ({reasons}).")
        return corpus

    def pooled(self, paths: Sequence[Path], test: Path | None) -> "Corpus":
        from trainer.sentiment.corpus import Corpus

        return Corpus.merged(", ".join(map(str, paths)), list(map(self.one, paths)), self.one(test) if test else None)

    def _pairs(self, rows: list[dict[str, str]]) -> list[tuple[str, str]]:
        from stream.archives.columns import need_column

        if not rows:
            return []
        columns = list(dict.fromkeys(column for row in rows for column in row))
        label = need_column(columns, "label", self._options.label_column)
        text = need_column(columns, "text", self._options.text_column)
        return [(row.get(text, ""), row.get(label, "")) for row in rows]


def read_lexicon(path: Path) -> list[tuple[str, float]]:
    from trainer.sentiment.lexicon import scores_of

    batches = list(read_table(path))
    if problem := next((problem for batch in batches for problem in batch.problems), None):
        raise GhotonaError(str(problem))
    return scores_of(str(path), [row for batch in batches for row in batch.posts])


def read_stop_words(path: Path | None) -> list[str] | None:
    if path is None:
        return None
    return [post.text for batch in read_posts(path, ReadOptions(input_format="text")) for post in batch.posts]

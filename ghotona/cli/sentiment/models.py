"""Saving and applying a sentiment model: `train` and `score`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from detectors.records import DHAKA, Post
from ghotona.cli.output import note, write_records
from ghotona.cli.reading import FILE, Reading
from ghotona.cli.sentiment.files import LABELLED_TEXTS, Corpora, with_test_file
from ghotona.settings.detection import HOME, SENTIMENT_MODEL
from ghotona.settings.input import INPUT, with_input
from ghotona.settings.sentiment import ENCODER, FINE_TUNE
from lexicons.errors import GhotonaError
from stream.archives.options import ReadOptions

if TYPE_CHECKING:
    from trainer.sentiment.model import SentimentModel

FILE_NAME = "sentiment.npz"


class Trained(msgspec.Struct):
    model: str
    encoder: str | None
    fine_tuned: bool
    rows: int
    accuracy: float
    baseline_accuracy: float


class Scored(msgspec.Struct):
    """`sentiment` is the chance of positive less that of negative, and null for a model that lacks these labels."""

    id: str | None
    label: str
    confidence: float
    sentiment: float | None
    text: str


@click.command(short_help="Train our best method, and save it.")
@click.argument("files", nargs=-1, type=FILE, required=True)
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help=f"[default: HOME/{FILE_NAME}]")
@with_test_file
@with_input(*LABELLED_TEXTS, ENCODER, FINE_TUNE, HOME)
def train(files: tuple[Path, ...], output: Path | None, test: Path | None, options: ReadOptions, **given: Any) -> None:
    """Measure our best method on a held-out fifth of FILES, then train it on all of them and save it.

    \b
    Example:
      ghotona sentiment train reviews.csv --output reviews.npz
    """
    from trainer.sentiment.encoder import choose_encoder
    from trainer.sentiment.figures import figures_of, majority_chances
    from trainer.sentiment.fitting import Fitter, will_tune

    output = output or given["home"] / FILE_NAME
    with Reading(files, options) as reading:
        corpus = Corpora(reading, options, given).pooled(files, test)
        split = corpus.holdout(5, given["study_seed"])
        encoder = choose_encoder(given["encoder"], given["fine_tune"], note)
        fine_tune = will_tune(corpus, encoder, given["fine_tune"])
        fitter, rows = Fitter(corpus, encoder, fine_tune, note), corpus.own_rows
        accuracy, baseline = (
            figures_of(corpus.truth[split.test], chances, corpus.labels).accuracy
            for chances in (fitter.chances(split), majority_chances(corpus, split))
        )
        try:
            fitter.fit(rows).file.save(output)
        except OSError as error:
            raise GhotonaError(f"Cannot write {output} ({error.strerror}). Name another --output.") from None
        trained = Trained(str(output), encoder.name if encoder else None, fine_tune, len(rows), accuracy, baseline)
        write_records([trained], Trained.__struct_fields__)


@click.command(short_help="Apply a saved sentiment model.")
@click.argument("files", nargs=-1, type=FILE)
@click.option("--text", help="One text, in place of files.")
@with_input(SENTIMENT_MODEL, HOME, *INPUT)
def score(
    files: tuple[Path, ...], text: str | None, sentiment_model: Path | None, home: Path, options: ReadOptions
) -> None:
    """Give the sentiment of each post in FILES, in order, by --sentiment-model or else the one saved in --home.

    \b
    Example:
      ghotona sentiment score --sentiment-model reviews.npz --text "khabar ta darun chilo"
    """
    from stream.posts import make_post
    from trainer.sentiment.model import SentimentModel

    if bool(files) == (text is not None):
        raise click.UsageError('Give files, - for standard input, or --text "a post".')
    if not (path := sentiment_model or home / FILE_NAME).is_file():
        raise GhotonaError(f"There is no model at {path}. Run `ghotona sentiment train`, or give --sentiment-model.")
    model = SentimentModel.load(path)
    if text is not None:
        _score(model, [make_post(text, DHAKA)])
        return
    with Reading(files, options) as reading:
        for posts in reading.posts():
            _score(model, posts)


def _score(model: "SentimentModel", posts: list[Post]) -> None:
    from lexicons.tokens import Tokens

    tokens = Tokens([post.text for post in posts])  # which masks them
    chances = model.chances(tokens)
    sentiments = (chances @ model.signs).round(4).tolist() if model.is_polar else [None] * len(posts)
    labels, confidences = [model.labels[label] for label in chances.argmax(axis=1)], chances.max(axis=1).round(4)
    scored = list(map(Scored, [post.id for post in posts], labels, confidences.tolist(), sentiments, tokens.texts))
    write_records(scored, Scored.__struct_fields__)

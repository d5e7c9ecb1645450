"""Turns the settings into a pipeline."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from detectors.models import load_model
from detectors.pipeline import Pipeline
from lexicons.errors import GhotonaError
from lexicons.files import read_folder
from lexicons.sentiment import SentimentScorer
from trainer.registry import ORIGINAL, Registry

if TYPE_CHECKING:
    from stream.kafka.cluster import Cluster
    from stream.kafka.models import PublishedPipeline

log = logging.getLogger(__name__)


def open_pipeline(
    home: Path,
    model: str | bytes,
    lexicons: Path | None,
    keep_links: bool,
    neutral_sample: float,
    sentiment_model: Path | None = None,
) -> Pipeline:
    """`model` is a name, or a model file's bytes. `default` is the version promoted in `home`, if there is one."""
    registry = Registry(home)
    try:
        opened = load_model(model if isinstance(model, bytes) else registry.path(model))
    except GhotonaError as error:
        if model == "default" and registry.history():
            raise GhotonaError(f"{error} Or run `ghotona models rollback`, or use --model {ORIGINAL}.") from None
        raise
    own = read_folder(lexicons) if lexicons else None
    return Pipeline(
        opened, own, keep_links, neutral_sample, _open_sentiment(sentiment_model) if sentiment_model else None
    )


def _open_sentiment(path: Path) -> SentimentScorer:
    from trainer.sentiment.model import SentimentModel

    if not (model := SentimentModel.load(path)).is_polar:
        raise GhotonaError(f"{path} cannot stand in for the rules. Train one whose labels are positive and negative.")
    return model


def published_pipeline(cluster: "Cluster", model: str, **settings: Any) -> "PublishedPipeline":
    """On Kafka, `default` is the model on the `models` topic, if there is one."""
    from stream.detecting import warm_up
    from stream.kafka.models import PublishedPipeline

    warm_up(first := open_pipeline(model=model, **settings))
    follows = model == "default"
    return PublishedPipeline(cluster, first, (lambda file: open_pipeline(model=file, **settings)) if follows else None)


class PromotedPipeline:
    """Call it for the pipeline in force. Any model but `default` stays as it is."""

    def __init__(self, home: Path, model: str, *settings: Any, **named: Any) -> None:
        """The arguments are those of `open_pipeline`."""
        self._registry, self._follows = Registry(home), model == "default"
        self._open: Callable[[str], Pipeline] = lambda name: open_pipeline(home, name, *settings, **named)
        self._version = self._registry.in_force() if self._follows else model
        self._pipeline = self._open(model)

    def __call__(self) -> Pipeline:
        return self._pipeline

    def update(self) -> None:
        """Take up the promoted version. If it does not open this raises, and the old one goes on."""
        from stream.detecting import warm_up

        if self._follows and (version := self._registry.in_force()) != self._version:
            pipeline = self._open(version)
            warm_up(pipeline)
            self._pipeline, self._version = pipeline, version
            log.info("Took up a promoted model", extra={"model": pipeline.model.name})

"""The `models` topic: a model file's parts, then a manifest with their checksum. The newest whole one is in force."""

import hashlib
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress

import msgspec

from detectors.modelfile import ModelFile
from detectors.pipeline import Pipeline
from lexicons.errors import GhotonaError
from stream.detecting import warm_up
from stream.kafka import topics
from stream.kafka.cluster import Cluster, KafkaTroubleError
from stream.kafka.reading import Reader, Record, read_latest
from stream.kafka.topics import ensure_topics
from stream.kafka.writing import Writer

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
MAX_MODEL_BYTES = 64 << 20
_PART_BYTES = 512 << 10
_MANIFEST = b"/manifest"


class Manifest(msgspec.Struct):
    format: int
    sha256: str
    parts: int


def publish_model(cluster: Cluster, model: bytes) -> None:
    """Put a model file in force on every worker that pins none. To roll back, publish the older file again."""
    if len(model) > MAX_MODEL_BYTES:
        raise GhotonaError("That model is over 64 MiB, the limit on Kafka. Give it to each worker with --model.")
    ModelFile.load(model)
    ensure_topics(cluster, [topics.MODELS])
    before = read_latest(cluster, topics.MODELS)
    digest, writer = hashlib.sha256(model).hexdigest(), Writer(cluster)
    starts = range(0, len(model), _PART_BYTES)
    for number, start in enumerate(starts):
        writer.send(topics.MODELS, f"{digest}/{number}", model[start : start + _PART_BYTES])
    writer.confirm()
    manifest = Manifest(FORMAT_VERSION, digest, len(starts))
    writer.send(topics.MODELS, digest.encode() + _MANIFEST, msgspec.json.encode(manifest))
    writer.confirm()
    # The model before this one stays, for a worker that cannot open the new one. All that is older goes.
    for previous in _manifests(before)[:1]:
        kept = (digest.encode(), (previous.key or b"").removesuffix(_MANIFEST))
        for key, record in before.items():
            if record.offset < previous.offset and not key.startswith(kept):
                writer.send(topics.MODELS, key, None)
    writer.confirm()


class PublishedPipeline:
    """Call it for the pipeline in force: that of the newest published model that opens, else `first`."""

    def __init__(self, cluster: Cluster, first: Pipeline, open_bytes: Callable[[bytes], Pipeline] | None) -> None:
        """Without `open_bytes`, `first` stays."""
        self._cluster, self._pipeline, self._open = cluster, first, open_bytes
        self._judged_offset, self._announced = -1, False
        self._reader = Reader(cluster, [topics.MODELS], from_end=True) if open_bytes else None
        if open_bytes:
            self._take_newest(open_bytes)

    def __call__(self) -> Pipeline:
        return self._pipeline

    def update(self) -> None:
        """Take up a model that was published since the last call."""
        while self._reader and (records := self._reader.poll(0.05, most=8)):
            self._announced |= any((record.key or b"").endswith(_MANIFEST) for record in records)
        if self._announced and self._open:
            with suppress(KafkaTroubleError):  # the next call tries again
                self._take_newest(self._open)
                self._announced = False

    def close(self) -> None:
        if self._reader:
            self._reader.close()

    def _take_newest(self, open_bytes: Callable[[bytes], Pipeline]) -> None:
        stored = read_latest(self._cluster, topics.MODELS)
        unseen = [record for record in _manifests(stored) if record.offset > self._judged_offset]
        for record in unseen:
            self._judged_offset = max(self._judged_offset, record.offset)
            try:
                pipeline = open_bytes(_assemble(record, stored))
                warm_up(pipeline)
            except Exception as error:  # whatever is wrong with it, the old model goes on
                log.error("Refused a published model", extra={"offset": record.offset, "cause": str(error)})
            else:
                self._pipeline = pipeline
                log.info("Took up a published model", extra={"model": pipeline.model.name})
                return


def _manifests(stored: Mapping[bytes, Record]) -> list[Record]:
    """Newest first."""
    return [record for key, record in reversed(list(stored.items())) if key.endswith(_MANIFEST)]


def _assemble(record: Record, stored: Mapping[bytes, Record]) -> bytes:
    manifest = msgspec.json.decode(record.value or b"", type=Manifest)
    if manifest.format > FORMAT_VERSION:
        raise GhotonaError("It was published by a newer Ghotona. Upgrade this worker.")
    parts = (stored.get(f"{manifest.sha256}/{number}".encode()) for number in range(min(manifest.parts, len(stored))))
    model = b"".join(part.value or b"" for part in parts if part)
    if hashlib.sha256(model).hexdigest() != manifest.sha256:
        raise GhotonaError("Its parts do not match its checksum. Promote it again.")
    return model

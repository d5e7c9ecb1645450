"""Where posts can be sent: the `posts` topic, or a running service."""

import time
from collections.abc import Iterable

import httpx
from xxhash import xxh3_64_hexdigest

from lexicons.errors import GhotonaError
from stream.kafka import topics
from stream.kafka.cluster import Cluster
from stream.kafka.writing import Writer

_BUSY = (429, 503)
_PATIENCE_SECONDS = 120


class PostsTopic:
    def __init__(self, cluster: Cluster) -> None:
        topics.ensure_topics(cluster, [topics.POSTS])
        self._writer = Writer(cluster)

    def send(self, records: Iterable[bytes]) -> None:
        for record in records:
            self._writer.send(topics.POSTS, xxh3_64_hexdigest(record), record)  # the key spreads them evenly
        self._writer.confirm()


class Service:
    def __init__(self, url: str, token: str | None) -> None:
        base = (url if "://" in url else f"http://{url}").rstrip("/").removesuffix("/api/posts")
        self._url = f"{base}/api/posts"
        headers = {b"Content-Type": b"application/x-ndjson"}
        if token:
            headers[b"Authorization"] = f"Bearer {token}".encode()
        # Posts go to this address alone, and not through a proxy that the environment names.
        self._client = httpx.Client(headers=headers, timeout=_PATIENCE_SECONDS, transport=httpx.HTTPTransport())

    def send(self, records: Iterable[bytes]) -> None:
        for record in records:
            deadline, pause = time.monotonic() + _PATIENCE_SECONDS, 0.05
            while (status := self._post(record)) in _BUSY and time.monotonic() < deadline:
                time.sleep(pause := min(2 * pause, 5))
            if not httpx.codes.is_success(status):
                advice = "Give its token in GHOTONA_TOKEN" if status in (401, 403) else "Check the address and its log"
                raise GhotonaError(f"{self._url} answered {status}. {advice}: sending twice doubles nothing.")

    def _post(self, record: bytes) -> int:
        try:
            return self._client.post(self._url, content=record).status_code
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise GhotonaError(f"Cannot reach {self._url} ({error}). Start it with `ghotona run`.") from None

"""Where posts can be sent: the `posts` topic, or a running service."""

import time
import urllib.request
from collections.abc import Iterable
from http.client import HTTPException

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
        self._headers = {"Content-Type": "application/x-ndjson"} | (
            {"Authorization": f"Bearer {token}"} if token else {}
        )
        # With only these handlers, posts and the token follow no redirect and pass through no proxy.
        self._opener = urllib.request.OpenerDirector()
        for handler in (urllib.request.HTTPHandler, urllib.request.HTTPSHandler, urllib.request.UnknownHandler):
            self._opener.add_handler(handler())

    def send(self, records: Iterable[bytes]) -> None:
        for record in records:
            deadline, pause = time.monotonic() + _PATIENCE_SECONDS, 0.1
            while (status := self._post(record)) in _BUSY and time.monotonic() < deadline:
                time.sleep(pause := min(2 * pause, 5))
            if not 200 <= status < 300:
                advice = "Give its token in GHOTONA_TOKEN" if status in (401, 403) else "Check the address and its log"
                raise GhotonaError(f"{self._url} answered {status}. {advice}: sending twice doubles nothing.")

    def _post(self, record: bytes) -> int:
        try:
            request = urllib.request.Request(self._url, record, self._headers)
            with self._opener.open(request, timeout=_PATIENCE_SECONDS) as response:
                response.read()
                return response.status
        except (OSError, ValueError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise GhotonaError(f"Cannot reach {self._url} ({cause}). Start it with `ghotona run`.") from None

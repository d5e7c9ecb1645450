"""A seeded, steady feed of distinct posts, made from the bundled sample."""

import datetime as dt
import itertools
import json
import random
import threading
import time
from importlib.resources import files

from confluent_kafka import Producer

CHATTER = ("আজ আবহাওয়া বেশ ভালো", "dam koto vai, inbox korun", "The train was late again this morning", "ভিডিওটা দারুণ হয়েছে")
POISON = (
    *(None, b"\xff\xfe\x00", b'{"text": "cut sho', b'{"id": "empty", "text": " "}', b"17", b"[" * 5000),
    json.dumps({"id": "long", "text": "ha " * 40_000}).encode(),
)


def make_posts(seed):
    rng = random.Random(seed)
    sample = [json.loads(line)["text"] for line in (files("ghotona") / "data/sample.jsonl").read_bytes().splitlines()]
    for number in itertools.count():
        text = f"{rng.choice(sample if rng.random() < 0.2 else CHATTER)} #{number:x}z"
        created_at = dt.datetime(2026, 3, 1, tzinfo=dt.UTC) + dt.timedelta(seconds=20 * number)
        shared = number % 1000 == 999  # two sources may use one id
        yield json.dumps({"id": f"p{number - shared}", "text": text, "created_at": created_at.isoformat()}).encode()


class Feed(threading.Thread):
    """Sends at `rate` posts a second until `allowed` posts are sent: some one a record, some many."""

    def __init__(self, servers, topic, rate, seed):
        super().__init__(daemon=True)
        options = {"enable.idempotence": True, "compression.type": "gzip", "sticky.partitioning.linger.ms": 0}
        self.producer = Producer(
            {"bootstrap.servers": servers, "log_level": 0, "reconnect.backoff.max.ms": 500} | options
        )
        self.topic, self.rate, self.rng, self.posts = topic, rate, random.Random(seed), make_posts(seed)
        self.seed = seed
        self.allowed = self.sent = 0
        self.stopped = threading.Event()

    def run(self):
        due = time.monotonic()
        while not self.stopped.wait(max(0, due - time.monotonic())):
            count = min(self.allowed - self.sent, max(1, round(self.rate / 50)))
            lines = [next(self.posts) for _ in range(count)]
            for record in [b"\n".join(lines)] if lines and self.rng.random() < 0.3 else lines:
                self.producer.produce(self.topic, record)
            self.producer.poll(0)
            self.sent += count
            due += 0.02

    def repeat(self, count):
        """Send the first posts again."""
        for line in itertools.islice(make_posts(self.seed), min(count, self.sent)):
            self.producer.produce(self.topic, line)

    def poison(self):
        for record in POISON:
            self.producer.produce(self.topic, record)

    def finish(self):
        self.stopped.set()
        self.join()
        self.producer.flush(120)

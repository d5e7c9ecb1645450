"""`make chaos`: posts through real Kafka and several workers under a seeded schedule of faults, then the verifier."""

import argparse
import itertools
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from kafka import KafkaAdminClient
from kafka.admin import ConfigResource

from deploy.kafka.broker import Broker
from deploy.kafka.rig import GHOTONA, WorkerProcess, is_idle, wait_for
from detectors.models import shipped_path
from stream.kafka import topics
from stream.kafka.cluster import Cluster
from stream.kafka.models import publish_model
from stream.kafka.reading import Reader
from stream.kafka.writing import Writer
from tests.chaos.feed import Feed
from tests.chaos.verifier import report, verify

SESSION_SECONDS = 2
SHORT_SESSIONS = {"group.min.session.timeout.ms": 1000}
# Each fault is a method of `Chaos`, with how often it comes once every kind has come once.
FAULTS = {
    "kill": 6,
    "pause": 4,
    "join": 2,
    "leave": 2,
    "poison": 1,
    "swap_model": 2,
    "reject_sends": 1,
    "restart_broker": 1,
}


class Chaos:
    def __init__(self, broker, folder, seed, program=GHOTONA, prefix="chaos."):
        self.broker, self.folder, self.program, self.seed = broker, folder, program, seed
        self.rng = random.Random(seed)
        self.cluster = Cluster(broker.address, prefix, partitions=4)
        self.models = itertools.cycle(["paper-bnb", "default"])
        self.workers = []
        self.done = Counter()

    def run(self, posts, faults):
        """Gives the verifier's counts and faults."""
        schedule = [*FAULTS, *self.rng.choices(list(FAULTS), list(FAULTS.values()), k=faults)][: faults - 1]
        self.rng.shuffle(schedule)
        topics.ensure_topics(self.cluster)
        self.feed = Feed(self.broker.address, self.cluster.topic(topics.POSTS), posts / faults / 3, self.seed)
        self.feed.start()
        try:
            for number, fault in enumerate(["kill_in_first_batch", *schedule], 1):
                print(f"Fault {number} of {faults}: {fault}", file=sys.stderr)
                # Posts flow while each fault strikes.
                self.feed.allowed = posts * number // faults
                time.sleep(self.rng.uniform(0.2, 1.2))
                getattr(self, fault)()
                self.done[fault] += 1
                self.supervise()
            wait_for(lambda: self.feed.sent == posts, "the feed")
            self.feed.finish()
            wait_for(lambda: self.supervise() or is_idle(self.cluster.servers, self.cluster.prefix), "the workers", 600)
        finally:
            for worker in self.workers:
                worker.kill()
        return verify(self.cluster.servers, self.cluster.prefix, posts)

    def supervise(self):
        """As Compose or Kubernetes would, keep two workers running."""
        self.workers = [worker for worker in self.workers if worker.process.poll() is None]
        while len(self.workers) < 2:
            self.start_worker()
        wait_for(lambda: self.all_answer("/healthz"), "the workers to start")
        with suppress(TimeoutError):  # then the next fault strikes during a rebalance
            wait_for(lambda: self.all_answer("/readyz"), "the workers to be ready", 3)

    def all_answer(self, path):
        return all(worker.process.poll() is not None or worker.get(path) for worker in self.workers)

    def start_worker(self):
        flags = ["--kafka", self.cluster.servers, "--topic-prefix", self.cluster.prefix]
        self.workers.append(WorkerProcess([*flags, f"--session-timeout={SESSION_SECONDS}"], self.folder, self.program))

    def victim(self):
        return self.workers[int(self.rng.random() * len(self.workers))]

    def kill_in_first_batch(self):
        self.start_worker()
        with Reader(self.cluster, topics.ALERTS.values()) as reader:
            wait_for(lambda: reader.poll(0.2, most=1), "the first alert")
        self.workers[0].kill()

    def kill(self):
        self.victim().kill()

    def join(self):
        if len(self.workers) > 2:
            self.leave()
        self.start_worker()

    def leave(self):
        leaving = self.victim()
        leaving.process.terminate()
        leaving.process.wait()

    def pause(self):
        """For long enough to lose its partitions, and sometimes its transaction."""
        paused = self.victim().process
        paused.send_signal(signal.SIGSTOP)
        time.sleep(SESSION_SECONDS * self.rng.uniform(1.3, 3))
        paused.send_signal(signal.SIGCONT)

    def poison(self):
        self.feed.poison()

    def swap_model(self):
        """A damaged one first."""
        writer = Writer(self.cluster)
        writer.send(topics.MODELS, "0/manifest", b'{"format": 1, "sha256": "0", "parts": 3}')
        writer.confirm()
        publish_model(self.cluster, shipped_path(next(self.models)).read_bytes())

    def reject_sends(self):
        """The broker refuses a topic's records until a worker has given up."""
        topic = self.cluster.topic(self.rng.choice([topics.ALERTS["neutral"], topics.GROUPING, topics.MEMBERSHIPS]))
        with closing(KafkaAdminClient(bootstrap_servers=self.cluster.servers)) as admin:
            # Too little for any record, but enough for a transaction's end mark, without which Kafka hangs.
            admin.alter_configs([ConfigResource("topic", topic, {"max.message.bytes": "90"})])
            wait_for(lambda: self.feed.repeat(30) or any(w.process.poll() for w in self.workers), "a refused send")
            admin.alter_configs([ConfigResource("topic", topic, {"max.message.bytes": "1048588"})])

    def restart_broker(self):
        self.broker.stop(kill=self.rng.random() < 0.5)
        self.broker.start()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=200_000)
    parser.add_argument("--faults", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep the logs and the broker's data")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="ghotona-chaos-") as temporary:
        folder = arguments.keep or Path(temporary)
        with Broker(folder, properties=SHORT_SESSIONS) as broker:
            chaos = Chaos(broker, folder, arguments.seed)
            counts, faults = chaos.run(arguments.posts, arguments.faults)
    print("Faults:", ", ".join(f"{count} {name.replace('_', ' ')}" for name, count in chaos.done.most_common()))
    sys.exit(report(counts, faults))


if __name__ == "__main__":
    main()

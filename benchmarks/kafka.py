"""The worker beside its peers on a real broker: `python -m benchmarks.kafka DATA`.

Each contender has one core, and the broker the others. Rates are by the broker's clock, from the first output
to the last, so start-up is left out. Our worker also groups its alerts into events during that time.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import msgspec
import numpy as np

from benchmarks.peers import train_fasttext
from benchmarks.posts import distinct_posts
from deploy.kafka.broker import Broker
from deploy.kafka.rig import WorkerProcess, has_committed_all, wait_for
from detectors.records import Post
from stream.destinations import PostsTopic
from stream.kafka import topics
from stream.kafka.cluster import Cluster
from stream.kafka.reading import Reader, Record
from stream.kafka.writing import Writer
from stream.replay import POSTS_A_RECORD, send_posts

QUIX_PYTHON = Path(".tools/quix/bin/python")
CORES = sorted(os.sched_getaffinity(0))
_COPIER_POSTS = 40_000  # it is slow
_LATENCY_SECONDS = 15


@contextmanager
def on_cores(cores: Sequence[int]) -> Iterator[None]:
    """Processes started in the block keep to these cores."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    yield
    os.sched_setaffinity(0, before)


class Bench:
    def __init__(self, servers: str, folder: Path) -> None:
        self._folder = folder
        self._clusters = (Cluster(servers, f"bench{number}.") for number in itertools.count())

    def worker_rate(self, posts: Sequence[Post], posts_a_record: int, workers: int = 1) -> tuple[float, float]:
        """Posts a second, and the first worker's peak memory in MB."""
        cluster = self._loaded(posts, posts_a_record)
        with ExitStack() as stack:
            running = [stack.enter_context(self._start_worker(cluster, number)) for number in range(workers)]
            _wait_until_done(cluster)
            status = Path(f"/proc/{running[0].process.pid}/status").read_text()
        return _rate(cluster, len(posts)), int(status.split("VmHWM:")[1].split()[0]) / 1024

    def peer_rate(self, posts: Sequence[Post], python: Path | str, name: str) -> float:
        cluster = self._loaded(posts, 1)
        command = [python, "-m", "benchmarks.kafka_peers", name, cluster.servers, cluster.prefix, self._folder]
        with on_cores(CORES[:1]), (self._folder / f"{name}.log").open("w") as log:
            peer = subprocess.Popen(command, stdout=log, stderr=log)
        try:
            wait_for(lambda: peer.poll() is not None or _is_done(cluster), name, 600)
            peer.terminate()  # the copier commits before its sends are confirmed, and must be let finish
            peer.wait(120)
        finally:
            peer.kill()
        return _rate(cluster, len(posts))

    def delays(self, posts: Sequence[Post], rate: float) -> np.ndarray:
        """Milliseconds from when each post was due to be sent until the broker had its alert."""
        cluster = self._loaded([], 1)
        posts = posts[: round(rate * _LATENCY_SECONDS)]
        records = [msgspec.json.encode(Post(post.text, str(n), post.created_at)) for n, post in enumerate(posts)]
        writer = Writer(cluster, options={"linger.ms": 5})
        writer.producer.list_topics()
        with self._start_worker(cluster, 0) as worker:
            worker.wait_until_ready()
            time.sleep(3)
            start = time.time()
            for number, record in enumerate(records):
                if (early := start + number / rate - time.time()) > 0.001:
                    time.sleep(early)
                writer.send(topics.POSTS, None, record)
            writer.confirm()
            _wait_until_done(cluster)
        numbered = ((int((record.key or b"").split(b":")[0]), record.arrived) for record in _outputs(cluster))
        return np.array([1000 * (arrived - start - number / rate) for number, arrived in numbered])

    def _loaded(self, posts: Sequence[Post], posts_a_record: int) -> Cluster:
        cluster = next(self._clusters)
        topics.ensure_topics(cluster)
        send_posts(posts, PostsTopic(cluster), posts_a_record=posts_a_record)
        return cluster

    def _start_worker(self, cluster: Cluster, number: int) -> WorkerProcess:
        with on_cores([CORES[number % len(CORES)]]):
            return WorkerProcess(["--kafka", cluster.servers, "--topic-prefix", cluster.prefix], self._folder)


def _is_done(cluster: Cluster) -> bool:
    time.sleep(0.5)  # asking takes time from the broker
    return has_committed_all(cluster.servers, cluster.topic("detection"), cluster.topic(topics.POSTS))


def _wait_until_done(cluster: Cluster) -> None:
    wait_for(lambda: _is_done(cluster), "every post to be handled", 600)


def _outputs(cluster: Cluster) -> Iterator[Record]:
    with Reader(cluster, topics.ALERTS.values()) as reader:
        yield from reader.catch_up()


def _rate(cluster: Cluster, posts: int) -> float:
    """The first twentieth is left out: a contender that writes in batches would get its first batch for nothing."""
    times = np.sort([record.arrived for record in _outputs(cluster)])
    if len(times) < posts:
        raise SystemExit(f"Only {len(times):,} outputs came of {posts:,} posts.")
    start = times[posts // 20]
    return (posts - np.searchsorted(times, start, "right")) / (times[-1] - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--posts", type=int, default=200_000)
    arguments = parser.parse_args()
    if not QUIX_PYTHON.exists():
        raise SystemExit("Quix Streams is not installed. Run this with `make bench-kafka`.")
    posts = distinct_posts(arguments.data, arguments.posts)
    os.sched_setaffinity(0, CORES[1:] or CORES)
    with tempfile.TemporaryDirectory(prefix="ghotona-bench-") as name, Broker(Path(name)) as broker:
        train_fasttext(arguments.data).save_model(f"{name}/fasttext.bin")
        bench = Bench(broker.address, Path(name))
        bench.worker_rate(posts[:50_000], 1)  # warms the broker up
        print(f"{len(posts):,} distinct posts, {len(CORES)} cores\n\n| what | result | ratio |\n| --- | --- | --- |")
        copier = bench.peer_rate(posts[:_COPIER_POSTS], sys.executable, "faust_copier")
        print(f"| Faust's tutorial agent, only copying | {copier:,.0f} posts/s | |")
        single, memory = bench.worker_rate(posts, 1)
        print(
            f"| worker, one post a record | {single:,.0f} posts/s, {memory:.0f} MB | {single / copier:.2f} x copier |"
        )
        quix = bench.peer_rate(posts, QUIX_PYTHON, "quix_with_fasttext")
        print(f"| Quix Streams with fastText, one post a record | {quix:,.0f} posts/s | |")
        many, memory = bench.worker_rate(posts, POSTS_A_RECORD)
        print(f"| worker, many posts a record | {many:,.0f} posts/s, {memory:.0f} MB | {many / quix:.2f} x Quix |")
        two, _ = bench.worker_rate(posts, 1, workers=2)
        print(f"| two workers, one post a record | {two:,.0f} posts/s | {two / single:.2f} x one |")
        median, p99 = np.percentile(bench.delays(posts, single / 2), [50, 99])
        print(f"| post to alert at {single / 2:,.0f} posts/s | half in {median:.0f} ms, 99% in {p99:.0f} ms | |")


if __name__ == "__main__":
    main()

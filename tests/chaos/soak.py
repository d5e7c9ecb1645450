"""`make soak`: one worker under a steady feed, with its memory each minute. Fails on a loss, or if memory grows."""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

from deploy.kafka.broker import Broker
from deploy.kafka.rig import WorkerProcess, is_idle, wait_for
from tests.chaos.feed import Feed
from tests.chaos.verifier import report, verify

SAMPLES = 20
LIMIT_MB = 500
# Caches and grouping state fill up to their bounds at first, so the last quarter is held against the third.
ALLOWED_GROWTH = 1.05


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--rate", type=int, default=1000, help="posts a second")
    arguments = parser.parse_args()
    seconds = arguments.minutes * 60
    with tempfile.TemporaryDirectory(prefix="ghotona-soak-") as name, Broker(Path(name)) as broker:
        with WorkerProcess(["--kafka", broker.address], Path(name)) as worker:
            worker.wait_until_ready()
            feed = Feed(broker.address, "ghotona.posts", arguments.rate, seed=0)
            feed.allowed = round(arguments.rate * seconds)
            feed.start()
            memory = []
            for _ in range(SAMPLES):
                time.sleep(seconds / SAMPLES)
                memory.append(worker.metric("process_resident_memory_bytes") / 2**20)
                lag = worker.metric("ghotona_consumer_lag_records")
                print(f"{feed.sent:>10,} posts  {memory[-1]:4.0f} MB  lag {lag:,.0f}", flush=True)
            feed.finish()
            wait_for(lambda: is_idle(broker.address, "ghotona."), "the worker")
        counts, faults = verify(broker.address, "ghotona.", feed.sent)
    third, last = (statistics.median(memory[SAMPLES * n // 4 : SAMPLES * (n + 1) // 4]) for n in (2, 3))
    counts["MB in the third quarter"], counts["MB in the last quarter"] = round(third), round(last)
    faults["memory grew, or is over the limit"] = int(last > third * ALLOWED_GROWTH or max(memory) > LIMIT_MB)
    sys.exit(report(counts, faults))


if __name__ == "__main__":
    main()

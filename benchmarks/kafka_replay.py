"""Replays archives through real Kafka and a worker, and checks them: `python -m benchmarks.kafka_replay FILE...`.

A separate consumer accounts for every post, and the alerts must equal those of `ghotona detect` on the same files.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from deploy.kafka.broker import Broker
from deploy.kafka.rig import GHOTONA, WorkerProcess, is_idle, wait_for
from tests.chaos.verifier import EVENT_LABELS, read, report, verify

PREFIX = "ghotona."


def main(files: list[str]) -> int:
    with tempfile.TemporaryDirectory(prefix="ghotona-replay-") as name, Broker(Path(name)) as broker:
        flags = ["--kafka", broker.address]
        with WorkerProcess(flags, Path(name)) as worker:
            worker.wait_until_ready()
            started = time.monotonic()
            subprocess.run([*GHOTONA, "replay", *files, *flags], check=True)
            wait_for(lambda: is_idle(broker.address, PREFIX), "the worker", 3600)
            seconds = time.monotonic() - started
        counts, faults = verify(broker.address, PREFIX)
        names = (*EVENT_LABELS, "neutral", "other")
        published = {record.value for label in names for record in read(broker.address, f"{PREFIX}alerts.{label}")}
        detect = [*GHOTONA, "detect", "--home", f"{name}/home", *files]
        detected = set(subprocess.run(detect, stdout=subprocess.PIPE, check=True).stdout.splitlines())
    counts.update(f"alerts: {json.loads(alert)['label'] or 'other'}" for alert in published)
    counts["posts a second, from starting replay to the last event"] = round(counts["posts"] / seconds)
    faults["alerts that differ from `ghotona detect`'s"] = len(published ^ detected)
    return report(counts, faults)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

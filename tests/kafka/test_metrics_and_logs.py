import json
import shutil
import subprocess
import sys
import time
from collections import Counter

import pytest

from detectors.records import Alert
from stream.drift import Drift
from stream.metrics import Metrics


def alert(label, unsure=False):
    return Alert("1", "digest", "bengali" if label else "other", label, None, unsure, None, None, "model")


def test_alerts_are_counted_by_language_label_and_certainty():
    metrics = Metrics()
    metrics.count_alerts([alert("protesting"), alert("protesting", unsure=True), alert(None)], time.time() - 30)
    value = metrics.registry.get_sample_value
    assert value("ghotona_posts_total", {"language": "other"}) == 1
    assert value("ghotona_alerts_total", {"label": "protesting"}) == 2
    assert value("ghotona_unsure_alerts_total", {"label": "protesting"}) == 1
    assert [value("ghotona_delay_seconds_bucket", {"le": bound}) for bound in ("10.0", "60.0")] == [0, 1]


def test_a_partition_that_moved_away_is_no_longer_reported():
    metrics = Metrics()
    metrics.set_lag("grouping", {0: 3})
    metrics.set_lag("detection", {0: 5, 1: 7})
    metrics.set_lag("detection", {1: 2})
    lines = [line for line in metrics.exposition().decode().splitlines() if line.startswith("ghotona_consumer_lag")]
    assert [line.split()[-1] for line in lines] == ["3.0", "2.0"]


def test_promtool_finds_no_breach_of_the_conventions():
    if not shutil.which("promtool"):
        pytest.skip("This needs Prometheus's promtool.")
    subprocess.run(["promtool", "check", "metrics"], input=Metrics().exposition(), check=True)


def test_drift_is_nil_on_a_steady_feed_rises_on_a_change_and_fades_as_that_becomes_usual():
    drift, distances = Drift(), []
    for mix, batches in [({"a": 90, "b": 10}, 1000), ({"a": 40, "b": 60}, 50), ({"a": 40, "b": 60}, 5000)]:
        for _ in range(batches):
            drift.add(Counter(mix))
        distances.append(drift.distance)
    assert distances == pytest.approx([0, 0.44, 0], abs=0.02)


def test_logs_are_json_without_exception_messages_library_chatter_or_floods():
    script = """
import logging, stream.logs
stream.logs.configure_logs("debug")
logging.getLogger("library").debug("a password")
for _ in range(100):
    logging.getLogger("library").error("Cannot connect")
try:
    int(input())
except ValueError:
    logging.getLogger("stream.part").exception("Failed", extra={"count": 2})
"""
    log = subprocess.run([sys.executable, "-c", script], input="a post", text=True, capture_output=True).stderr
    library, own = map(json.loads, log.splitlines())
    assert library["message"] == "Cannot connect"
    assert (own["level"], own["count"], own["error"]) == ("error", 2, "ValueError")
    assert "a post" not in log


def test_a_thread_that_fails_is_one_json_line_without_its_message():
    script = """
import sys, threading, stream.logs
stream.logs.configure_logs()
threading.Thread(target=sys.exit).start()
threading.Thread(target=int, args=[input()]).start()
"""
    log = subprocess.run([sys.executable, "-c", script], input="a post", text=True, capture_output=True).stderr
    assert (json.loads(log)["error"], "a post" in log) == ("ValueError", False)

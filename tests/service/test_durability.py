"""The real command, killed and starved of disk."""

import itertools
import json
import random
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from lexicons.errors import GhotonaError
from stream.store import database
from stream.store.database import Database
from tests.fixtures.service import MAHFIL, NEUTRAL, PROTEST, STRIKE, eventually, post

TEXTS = [PROTEST, STRIKE, MAHFIL, NEUTRAL]


def batch(number):
    return [post(f"{TEXTS[n % 4]} {n}", f"{number}-{n}") for n in range(20)]


def ghotona(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "ghotona", *map(str, arguments)], capture_output=True, text=True, timeout=60
    )


def stored_alerts(served):
    alerts, page = [], {"next": 0}
    while (page := served.get("alerts", after=page["next"], limit=1000))["alerts"]:
        alerts += page["alerts"]
    return alerts


def assert_whole(served, acknowledged):
    """Nothing acknowledged is lost, nothing is doubled or half there, and the detector's own counts agree."""
    alerts, events = stored_alerts(served), served.events()
    by_batch = Counter(int(alert["id"].partition("-")[0]) for alert in alerts)
    assert set(acknowledged) <= by_batch.keys() and set(by_batch.values()) == {20}
    in_events = sorted(post_id for event in events for post_id in event["post_ids"])
    assert in_events == sorted(alert["id"] for alert in alerts if alert["label"] != "neutral")
    return events


def test_killed_at_any_moment_it_loses_nothing_that_it_acknowledged(serve):
    chance, numbers, acknowledged, unanswered = random.Random(6), itertools.count(), [], []

    def send_until_killed(served, answered):
        for number in numbers:
            try:
                served.send(*batch(number))
            except httpx.TransportError:
                return unanswered.append(number)
            acknowledged.append(number)
            answered.set()
        return None

    for _ in range(5):
        served, answered = serve(), threading.Event()
        with ThreadPoolExecutor() as pool:
            senders = [pool.submit(send_until_killed, served, answered) for _ in range(3)]
            answered.wait(60)
            time.sleep(chance.uniform(0, 0.25))
            served.process.kill()
        assert [sender.result() for sender in senders] == [None] * 3
        served.process.wait()
    served = serve()
    assert_whole(served, acknowledged)
    for number in unanswered:
        served.send(*batch(number))
    assert len(assert_whole(served, acknowledged + unanswered)) <= 6


@pytest.fixture
def fill_disk(tmp_path):
    """Leaves a service little room, and gives what makes room again: a small disk where one can be mounted."""
    if sys.platform != "linux":
        pytest.skip("Taking a process's disk away needs Linux.")
    import resource

    def limit_files(served):
        limits = resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, (900_000, limits[1]))
        return lambda: resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, limits)

    def add_filler(_served):
        (home / "filler").write_bytes(bytes(shutil.disk_usage(home).free - 700_000))
        return (home / "filler").unlink

    (home := tmp_path / "home").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", home]
    mounted = shutil.which("mount") and subprocess.run(mount, capture_output=True).returncode == 0
    yield add_filler if mounted else limit_files
    if mounted:
        subprocess.run(["umount", "--lazy", home], check=True)


def test_with_a_full_disk_it_answers_503_keeps_serving_and_recovers(fill_disk, serve, tmp_path):
    served = serve()
    make_room = fill_disk(served)
    answers = [served.http.post("/api/posts", json=batch(number)) for number in range(20)]
    acknowledged = [number for number, answer in enumerate(answers) if answer.status_code == 200]
    assert {answer.status_code for answer in answers} == {200, 503}
    assert "free space" in answers[-1].json()["error"]
    assert (served.http.get("/readyz").status_code, served.http.get("/healthz").status_code) == (503, 200)
    assert ("free space" in served.http.get("/").text, served.get("status")["state"]) == (True, "blocked")
    assert served.http.post("/api/uploads", content=bytes(1_000_000)).status_code == 503
    assert_whole(served, acknowledged)

    make_room()
    eventually(lambda: served.http.get("/readyz").status_code == 200)
    for number in range(20):
        served.send(*batch(number))
    events = assert_whole(served, range(20))
    with closing(sqlite3.connect(tmp_path / "home/ghotona.db")) as db:
        counted = [json.loads(record)["post_count"] for (record,) in db.execute("SELECT record FROM events")]
    assert sorted(counted) == sorted(event["post_count"] for event in events)


def test_a_backup_taken_while_it_runs_restores_events_and_triage(serve, tmp_path):
    served = serve()
    served.send(post(PROTEST, "p"), post(STRIKE, "s"))
    served.triage("acknowledge", event=served.event_of("p")["id"])
    (tmp_path / "restored").mkdir()
    backup = ("export", "--home", tmp_path / "home", "--backup", tmp_path / "restored/ghotona.db")
    assert (ghotona(*backup).returncode, "exists already" in ghotona(*backup).stderr) == (0, True)
    restored = serve(home="restored")
    assert restored.events() == served.events()
    restored.send(post(PROTEST + "!", "later"))
    assert (restored.event_of("later")["state"], restored.event_of("later")["post_count"]) == ("acknowledged", 2)


def test_files_are_loaded_with_bad_rows_reported_and_a_second_service_is_refused(serve, tmp_path):
    (file := tmp_path / "posts.jsonl").write_text(f"{json.dumps(post(PROTEST, 'p'))}\n{{broken\n")
    served = serve(file, file)
    eventually(lambda: served.log.read_text().count("Read 2") == 2)
    assert ("posts.jsonl, line 2" in served.log.read_text(), served.event_of("p")["post_count"]) == (True, 1)
    assert "Another Ghotona" in ghotona("run", "--port", 0, "--home", tmp_path / "home").stderr
    assert "another --port" in ghotona("run", "--port", served.url.rpartition(":")[2], "--home", tmp_path).stderr
    assert served.stop() == 3


def test_the_sample_says_what_it_is_and_stays_out_of_the_real_database(serve):
    sample = serve("--sample")
    page = sample.http.get("/").text
    assert "model-written" in page and page.count('class="item') > 5
    real = serve()
    assert (real.events(), "model-written" in real.http.get("/").text) == ([], False)


def test_a_migration_runs_once_and_whole_or_not_at_all(api, tmp_path, monkeypatch):
    api.send(post(PROTEST, "p"))
    (script := tmp_path / "next.sql").write_text("ALTER TABLE cards ADD COLUMN extra; SELECT broken")
    monkeypatch.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, script])
    with pytest.raises(GhotonaError):
        Database(api.database.path)
    script.write_text("ALTER TABLE cards ADD COLUMN extra")
    for _ in range(2):
        with closing(Database(api.database.path)) as opened, opened.read() as db:
            assert db.execute("SELECT district, extra FROM cards").fetchall() == [("Dhaka", None)]
    monkeypatch.undo()
    with pytest.raises(GhotonaError, match="newer Ghotona"):
        Database(api.database.path)


def test_a_file_that_is_not_our_database_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE theirs (a)")
    (tmp_path / "junk.db").write_text("junk" * 1000)
    with pytest.raises(GhotonaError, match="another program"):
        Database(tmp_path / "other.db")
    with pytest.raises(GhotonaError, match="restore a backup"):
        Database(tmp_path / "junk.db")

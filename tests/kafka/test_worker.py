import json
import signal
import subprocess
from importlib.resources import files

import pytest
from click.testing import CliRunner

from deploy.kafka.broker import free_port
from deploy.kafka.rig import GHOTONA, WorkerProcess, wait_for
from ghotona.cli import main
from stream.kafka import topics
from stream.kafka.reading import read_all, read_latest
from stream.kafka.writing import Writer
from tests.chaos import faulty
from tests.chaos.verifier import verify

SAMPLE = str(files("ghotona") / "data/sample.jsonl")
CALL = "আগামীকাল বিকেলে শাহবাগে বেতন বৃদ্ধির দাবিতে শিক্ষকদের বিক্ষোভ সমাবেশ হবে"


def ghotona(*arguments):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def values(cluster, *names):
    return [json.loads(record.value) for name in names for record in read_all(cluster, name)]


def send(cluster, *records, **options):
    writer = Writer(cluster, options=options)
    for record in records:
        writer.send(topics.POSTS, None, json.dumps(record).encode() if isinstance(record, dict) else record)
    writer.confirm()


def by_id(alerts):
    return sorted(alerts, key=lambda alert: alert["id"])


def test_a_replayed_archive_gives_the_alerts_of_detect_and_metrics_that_agree(
    cluster, kafka_flags, start_worker, settle
):
    ghotona("replay", SAMPLE, "--posts-per-record=7", *kafka_flags)
    worker = start_worker()
    settle()
    expected = ghotona("detect", SAMPLE)
    assert by_id(values(cluster, *topics.ALERTS.values())) == by_id(expected)
    counts, faults = verify(cluster.servers, cluster.prefix)
    assert +faults == {}

    assert worker.metric("ghotona_posts_total") == len(expected)
    assert worker.metric("ghotona_alerts_total", label="neutral") == sum(a["label"] == "neutral" for a in expected)
    wait_for(lambda: worker.metric("ghotona_events_total") == counts["events"] > 0, "the events to be counted")
    assert worker.metric("ghotona_model_info", model=expected[0]["model"]) == 1
    caught_up = 'ghotona_consumer_lag_records{partition="1",stage="detection"} 0.0'
    for line in (caught_up, caught_up.replace("detection", "relay")):
        wait_for(lambda line=line: line in (worker.get("/metrics") or ""), "the lag to be measured")
    assert worker.get("/healthz")


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_drains_and_the_next_worker_goes_on_with_the_same_event(cluster, start_worker, settle, stop):
    first = start_worker()
    send(cluster, {"id": "1", "text": CALL, "created_at": "2026-03-01T10:00:00Z"})
    wait_for(lambda: first.metric("ghotona_events_total"), "the event")
    first.process.send_signal(stop)
    assert first.process.wait(20) == 0
    log = [json.loads(line) for line in first.log.read_text().splitlines()]
    assert [line["message"].partition(";")[0] for line in log] == ["Started", "Draining", "Stopped"]
    assert "শাহবাগে" not in first.log.read_text()

    send(cluster, {"id": "2", "text": f"{CALL}, সবাই আসুন", "created_at": "2026-03-01T11:00:00Z"})
    start_worker()
    settle()
    assert [alert["id"] for alert in by_id(values(cluster, "alerts.protesting"))] == ["1", "2"]
    (event,) = read_latest(cluster, topics.EVENTS).values()
    assert json.loads(event.value)["post_count"] == 2


def test_bad_records_become_masked_dead_letters_and_the_stream_goes_on(cluster, kafka_flags, start_worker, settle):
    worker = start_worker("--keep-links", program=faulty.program(faulty.fail_on_a_word))
    broken = b'{"id": "cut", "author": "Some Name", "text": "michil hobe, call 01712345678 or @organiser'
    long_link = {"id": "link", "text": CALL, "url": "https://example.org/" + "a" * 1_500_000}
    bad_time = {"id": "when", "text": CALL, "created_at": "some day"}
    long_post = {"id": "long", "text": f"{CALL} " * 850}
    records = [broken, b"\xff\xfe", None, long_link, bad_time, b'{"text": ""}\n{"id": "fine", "text": "hello"}']
    send(
        cluster,
        *records,
        long_post,
        {"text": "an unlucky post"},
        **{"message.max.bytes": 4_000_000, "compression.type": "zstd"},
    )
    settle()

    letters = ghotona("dead-letters", "list", *kafka_flags)
    reasons = ["bad_bytes", "bad_json", "bad_time", "detector_failed", "no_text", "no_text", "too_large"]
    assert sorted(letter["reason"] for letter in letters) == reasons
    assert "call <phone> or @user" in str(letters)
    assert "Some Name" not in str(letters)
    assert "an unlucky post" not in worker.log.read_text()
    assert worker.metric("ghotona_dead_letters_total", reason="no_text") == 2
    assert {alert["id"] for alert in values(cluster, *topics.ALERTS.values())} == {"fine", "long"}

    ghotona("dead-letters", "resend", "--reason", "bad_time", *kafka_flags)
    settle()
    assert {alert["id"] for alert in values(cluster, *topics.ALERTS.values())} == {"fine", "long", "when"}


def test_posts_from_a_transactional_producer_are_handled_once_committed_and_never_if_aborted(cluster, start_worker):
    worker = start_worker()
    writer = Writer(cluster, 10, {"transactional.id": cluster.topic("upstream")})
    writer.producer.init_transactions(30)
    for number in range(6):
        writer.producer.begin_transaction()
        writer.send(topics.POSTS, "one partition", json.dumps({"id": str(number), "text": CALL}).encode())
        writer.confirm()
        writer.producer.commit_transaction() if number % 2 else writer.producer.abort_transaction()
    wait_for(lambda: worker.metric("ghotona_posts_total") >= 3, "the posts")
    assert [alert["id"] for alert in by_id(values(cluster, "alerts.protesting"))] == ["1", "3", "5"]


def test_an_alert_left_by_a_worker_that_died_joins_an_event(cluster, start_worker, settle):
    topics.ensure_topics(cluster)
    [alert], writer = ghotona("detect", "--text", CALL), Writer(cluster)
    key = f"{alert['id']}:{alert['digest']}"
    writer.send("alerts.protesting", "foreign", b"not an alert")
    writer.send("alerts.protesting", key, json.dumps(alert).encode())
    writer.confirm()
    start_worker()
    settle()
    assert [membership["key"] for membership in values(cluster, topics.MEMBERSHIPS)] == [key]


def test_while_a_hanging_transaction_blocks_grouping_its_lag_grows(cluster, kafka_flags, tmp_path):
    topics.ensure_topics(cluster)
    hanging = Writer(cluster, 60, {"transactional.id": cluster.topic("hanging"), "transaction.timeout.ms": 600_000})
    hanging.producer.init_transactions(30)
    hanging.producer.begin_transaction()
    hanging.send(topics.GROUPING_STATE, "key", b"never committed")
    hanging.confirm()
    with WorkerProcess(kafka_flags, tmp_path) as worker:
        for count in (1, 2):
            send(cluster, {"id": str(count), "text": CALL})
            wait_for(lambda n=count: worker.metric("ghotona_consumer_lag_records", stage="grouping") == n, "the lag")
        assert (worker.get("/readyz"), worker.metric("ghotona_events_total")) == (None, 0)
        hanging.producer.abort_transaction()
        wait_for(lambda: worker.metric("ghotona_events_total"), "the event")


def test_a_record_that_is_no_dead_letter_is_passed_over_in_the_list(cluster, kafka_flags):
    topics.ensure_topics(cluster, [topics.DEAD_LETTERS])
    (writer := Writer(cluster)).send(topics.DEAD_LETTERS, "key", b"{not ours")
    writer.confirm()
    assert ghotona("dead-letters", "list", *kafka_flags) == []


def test_on_windows_the_worker_says_what_it_needs(monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Windows")
    result = CliRunner().invoke(main, ["worker", "--kafka", f"127.0.0.1:{free_port()}"])
    assert (result.exit_code, "needs Linux or macOS" in result.stderr) == (1, True)


def test_an_unreachable_broker_gives_one_line():
    address = f"127.0.0.1:{free_port()}"
    result = subprocess.run([*GHOTONA, "worker", "--kafka", address], capture_output=True, text=True, check=False)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert address in line and "make kafka" in line

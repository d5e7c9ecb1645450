"""`ghotona console` beside a real worker, on real Kafka."""

import json
import subprocess
from contextlib import closing
from dataclasses import replace

import msgspec
import pytest
from kafka import KafkaAdminClient

from deploy.kafka.broker import Broker, missing_programs
from deploy.kafka.rig import GHOTONA
from detectors.models import shipped_path
from detectors.records import Post
from stream.kafka import topics
from stream.kafka.models import publish_model
from stream.kafka.reading import read_all, read_latest
from stream.kafka.records import DeadLetter
from stream.kafka.writing import Writer
from stream.service.mirror import Mirror
from stream.store.database import Database, column
from tests.fixtures.service import MAHFIL, PROTEST, STRIKE, eventually, just_now, post

POSTS = [post(PROTEST, "p1"), post(PROTEST + "!", "p2"), post(f"{STRIKE} @karim_vai77", "s", url="https://a.example")]


def view(console):
    events = sorted(console.events(state="all"), key=lambda event: event["id"])
    texts = [sorted(one["text"] for one in console.get(f"events/{event['id']}")["posts"]) for event in events]
    return events, texts, console.get("triage"), console.get("corrections"), console.get("dead-letters")


def test_the_console_sends_posts_shows_events_shares_triage_and_is_rebuilt_from_the_topics(
    serve, start_worker, settle, cluster, kafka_flags, api
):
    start_worker()
    console = serve(*kafka_flags, command="console")
    assert console.http.post("/api/posts", json=[*POSTS, {"id": "no text"}]).json()["accepted"] == 3
    console.http.post("/api/uploads?name=more.jsonl", content=json.dumps(post(MAHFIL, "m"))).raise_for_status()
    eventually(lambda: console.get("status")["loads"][0]["state"] == "done")
    settle()
    sent = b"".join(record.value for record in read_all(cluster, topics.POSTS))
    assert (b"@user" in sent, b"karim" in sent, b"a.example" in sent) == (True, False, False)
    api.send(*POSTS, post(MAHFIL, "m"))
    eventually(lambda: view(console)[:2] == view(api)[:2])  # the same as the embedded runner
    assert console.get("status")["state"] == "live"

    protest, strike, mahfil = (console.event_of(name)["id"] for name in ("p1", "s", "m"))
    [second] = [one for one in console.get(f"events/{protest}")["posts"] if one["id"] == "p2"]
    console.triage("split", event=protest, posts=[f"p2:{second['digest']}"])
    console.triage("merge", event=strike, into=protest)
    console.triage("correct", event=mahfil, label="celebrating")
    console.triage("report", text="kal dekha hobe mathe", label="protesting")
    console.undo(console.triage("correct", event=protest, label="neutral"))
    assert len(read_latest(cluster, topics.TRIAGE)) == 4
    labels = [json.loads(record.value)["label"] for record in read_latest(cluster, topics.CORRECTIONS).values()]
    assert labels == ["celebrating", "protesting"]

    stranger = Writer(cluster)
    for topic in (topics.EVENTS, topics.TRIAGE, topics.ALERTS["protesting"]):
        stranger.send(topic, "junk", b"{not ours")
    stranger.confirm()
    rebuilt = serve(*kafka_flags, command="console", home="rebuilt")
    eventually(lambda: rebuilt.http.get("/readyz").is_success)
    assert (view(rebuilt), len(rebuilt.get("dead-letters")["dead_letters"])) == (view(console), 1)

    assert console.stop() == 0
    rebuilt.triage("acknowledge", event=mahfil, comment="While the first was away")
    restarted = serve(*kafka_flags, command="console")
    eventually(lambda: view(restarted) == view(rebuilt))

    publish_model(cluster, shipped_path("paper-dt").read_bytes())
    eventually(lambda: 'ghotona_model_info{model="paper-dt"}' in restarted.http.get("/metrics").text)


def test_a_console_whose_broker_is_away_says_so_refuses_posts_and_recovers(serve, tmp_path):
    if missing_programs():
        pytest.skip("The Kafka tests need Java and Maven.")
    with Broker(tmp_path / "kafka") as own:  # the shared one must not stop
        (file := tmp_path / "posts.jsonl").write_text(json.dumps(POSTS[0]))
        replay = subprocess.run([*GHOTONA, "replay", file, "--kafka", own.address], capture_output=True, check=True)
        assert b"GETPID" not in replay.stderr  # a new broker's first producer
        console = serve("--kafka", own.address, "--partitions", "1", command="console")
        eventually(lambda: console.http.get("/readyz").is_success)
        own.stop(kill=True)
        for _ in ("before the probe has noticed", "and after"):
            refusal = console.http.post("/api/posts", json=POSTS)
            assert (refusal.status_code, "Kafka does not answer" in refusal.text) == (503, True)
            eventually(lambda: console.http.get("/readyz").status_code == 503)
        status = console.get("status")
        assert (status["state"], "Kafka does not answer" in status["problems"][0]) == ("blocked", True)
        assert "Feed held up" in console.http.get("/").text
        own.start()
        eventually(lambda: console.http.get("/readyz").is_success)
        eventually(lambda: console.get("status")["problems"] == [])
        assert console.http.post("/api/posts", json=POSTS).json()["accepted"] == 3
        assert console.stop() == 0


def copied(cluster, pipeline, home, query):
    """What a console's database holds once it has read the topics."""
    with closing(Mirror(Database(home / "kafka.db"), lambda: pipeline, cluster, False)) as mirror:
        eventually(lambda: mirror.tend() or not mirror.problem)
        with mirror.database.read() as db:
            return column(db, query)


def write(cluster, topic, *records):
    topics.ensure_topics(cluster)
    writer = Writer(cluster)
    for record in records:
        writer.send(topic, record.key, msgspec.json.encode(record), 0)
    writer.confirm()


def letter(key):
    return DeadLetter(key, "bad_time", "", "its words", just_now())


def test_text_that_a_topic_keeps_past_its_time_is_not_copied(cluster, default_pipeline, tmp_path):
    write(cluster, topics.DEAD_LETTERS, letter("a"))
    write(cluster, topics.ALERTS["protesting"], *default_pipeline.detect([Post(PROTEST)]))
    query = "SELECT key FROM alerts UNION SELECT key FROM dead_letters"
    assert len(copied(cluster, default_pipeline, tmp_path / "usual", query)) == 2
    assert copied(replace(cluster, retention_days=1e-9), default_pipeline, tmp_path / "short", query) == []


def test_a_topic_that_was_made_again_is_read_from_its_beginning(cluster, default_pipeline, tmp_path):
    query = "SELECT key FROM dead_letters ORDER BY 1"
    write(cluster, topics.DEAD_LETTERS, letter("a"))
    assert copied(cluster, default_pipeline, tmp_path, query) == ["a"]
    with closing(KafkaAdminClient(**cluster.for_kafka_python())) as admin:
        admin.delete_topics([name := cluster.topic(topics.DEAD_LETTERS)])
        eventually(lambda: name not in admin.list_topics())
    write(cluster, topics.DEAD_LETTERS, letter("b"), letter("c"))
    assert copied(cluster, default_pipeline, tmp_path, query) == ["a", "b", "c"]

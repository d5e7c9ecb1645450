from contextlib import closing
from dataclasses import replace

import pytest
from kafka import KafkaAdminClient
from kafka.admin import ConfigResource

from lexicons.errors import GhotonaError
from stream.kafka import topics
from stream.kafka.reading import Reader, read_all, read_latest
from stream.kafka.topics import ensure_topics, prepare_topics
from stream.kafka.writing import MAX_RECORD_BYTES, Writer


def configs_of(cluster, name):
    with closing(KafkaAdminClient(**cluster.for_kafka_python())) as admin:
        described = admin.describe_configs([ConfigResource("topic", cluster.topic(name))])
    return {key: entry["value"] for key, entry in described["topic"][cluster.topic(name)].items()}


def test_topics_with_text_expire_and_topics_of_facts_are_compacted(cluster):
    ensure_topics(replace(cluster, retention_days=2))
    for name in ("posts", "alerts.protesting", "dead-letters", "grouping"):
        assert configs_of(cluster, name)["retention.ms"] == "172800000"
    for name in ("events", "memberships", "triage", "corrections", "models"):
        assert configs_of(cluster, name)["cleanup.policy"] == "compact"
    assert int(configs_of(cluster, "corrections")["delete.retention.ms"]) > 365 * 86_400_000


def test_an_existing_topic_that_would_lose_triage_or_keep_text_too_long_is_warned_of(cluster, caplog):
    ensure_topics(replace(cluster, retention_days=31), [topics.POSTS])
    with closing(KafkaAdminClient(**cluster.for_kafka_python())) as admin:
        admin.create_topics({cluster.topic(topics.TRIAGE): {"num_partitions": 1, "replication_factor": 1}})
        admin.wait_for_topics([cluster.topic(topics.TRIAGE)])
    prepare_topics(cluster)
    warned = {line.topic.removeprefix(cluster.prefix): line.message for line in caplog.records if "topic" in vars(line)}
    assert warned.keys() == {"posts", "triage"}
    assert "--retention-days" in warned["posts"] and "compact" in warned["triage"]


def test_an_existing_topic_is_left_as_it_is(cluster):
    ensure_topics(replace(cluster, partitions=3, retention_days=1), [topics.POSTS])
    found = ensure_topics(cluster, [topics.POSTS, topics.EVENTS])
    assert {name: topic.partitions for name, topic in found.items()} == {"posts": 3, "events": 2}
    assert configs_of(cluster, "posts")["retention.ms"] == "86400000"


def test_with_creation_off_the_missing_topics_are_named(cluster):
    ensure_topics(cluster, [topics.POSTS])
    with pytest.raises(GhotonaError, match=f"turned off: {cluster.prefix}events\\."):
        ensure_topics(replace(cluster, create_topics=False), [topics.POSTS, topics.EVENTS])


def test_a_compacted_topic_reads_as_its_last_values_without_deleted_keys(cluster):
    ensure_topics(cluster, [topics.EVENTS])
    writer = Writer(cluster)
    for key, value in [("a", b"1"), ("b", b"2"), ("a", b"3"), ("b", None)]:
        writer.send(topics.EVENTS, key, value)
    writer.confirm()
    assert {key: record.value for key, record in read_latest(cluster, topics.EVENTS).items()} == {b"a": b"3"}


def test_a_reader_goes_on_from_stored_positions(cluster):
    ensure_topics(cluster, [topics.TRIAGE])
    writer = Writer(cluster)
    for value in (b"1", b"2", b"3"):
        writer.send(topics.TRIAGE, "key", value)
    writer.confirm()
    with Reader(cluster, [topics.TRIAGE], {(topics.TRIAGE, 0): 2}) as reader:
        assert [record.value for record in reader.catch_up()] == [b"3"]


def test_records_committed_behind_an_open_transaction_are_waited_for(cluster):
    ensure_topics(cluster, [topics.TRIAGE])
    stalled = Writer(cluster, 2, {"transactional.id": cluster.topic("stalled"), "transaction.timeout.ms": 2000})
    stalled.producer.init_transactions(30)
    stalled.producer.begin_transaction()
    for writer, value in [(stalled, b"never committed"), (Writer(cluster), b"committed")]:
        writer.send(topics.TRIAGE, "key", value)
        writer.confirm()
    assert [record.value for record in read_all(cluster, topics.TRIAGE)] == [b"committed"]


def test_a_record_over_the_limit_is_refused_aloud(cluster):
    with pytest.raises(GhotonaError, match="did not take a record"):
        Writer(cluster).send(topics.POSTS, None, bytes(MAX_RECORD_BYTES + 1))

"""Reads the topics and accounts for every post. It shares no code with the product, nor its Kafka consumers.

python -m tests.chaos.verifier 127.0.0.1:9092 ghotona.
"""

import json
import sys
from collections import Counter, defaultdict

from kafka import KafkaConsumer, TopicPartition

EVENT_LABELS = ("celebrating", "protesting", "religious")


def read(servers, topic):
    consumer = KafkaConsumer(
        bootstrap_servers=servers, isolation_level="read_committed", max_poll_records=5000, fetch_max_wait_ms=20
    )
    partitions = [TopicPartition(topic, number) for number in consumer.partitions_for_topic(topic)]
    consumer.assign(partitions)
    consumer.seek_to_beginning()
    ends = consumer.end_offsets(partitions)
    while any(consumer.position(partition) < end for partition, end in ends.items()):
        for records in consumer.poll(50).values():
            yield from records
    consumer.close()


def parse_post(line):
    """The id and text, or None for a line that only a dead letter can account for."""
    try:
        post = json.loads(line)
        return str(post["id"]), post["text"].strip()
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None


def verify(servers, prefix, posts_sent=None):
    """Two tallies: what was seen, and the faults, every one of which must be zero."""
    counts, faults = Counter(), Counter()
    alerts = [
        (record.key.decode(), name, json.loads(record.value))
        for name in (*EVENT_LABELS, "neutral", "other")
        for record in read(servers, f"{prefix}alerts.{name}")
    ]
    check_posts(servers, prefix, alerts, counts, faults)
    check_events(servers, prefix, alerts, counts, faults)
    if posts_sent is not None:
        faults["posts sent but not on the topic"] = abs(posts_sent - counts["posts"])
    return counts, faults


def check_posts(servers, prefix, alerts, counts, faults):
    letters = {record.key.decode() for record in read(servers, f"{prefix}dead-letters")}
    texts, keys = defaultdict(set), defaultdict(set)
    faults["lost bad records"] = 0
    for record in read(servers, f"{prefix}posts"):
        for number, line in enumerate((record.value or b"").split(b"\n"), 1):
            if f"{record.topic}/{record.partition}/{record.offset}/{number}" in letters:
                continue
            if post := parse_post(line):
                texts[post[0]].add(post[1])
            else:
                faults["lost bad records"] += 1
    for key, _, alert in alerts:
        keys[alert["id"]].add(key)
    counts["posts"] = sum(map(len, texts.values()))
    counts["alerts"] = sum(map(len, keys.values()))
    counts["repeated alerts"] = len(alerts) - counts["alerts"]
    counts["dead letters"] = len(letters)
    counts["models"] = len({alert["model"] for _, _, alert in alerts})
    faults["lost posts"] = sum(max(0, len(texts[id_]) - len(keys[id_])) for id_ in texts)
    faults["repeats with a new key"] = sum(max(0, len(keys[id_]) - len(texts[id_])) for id_ in keys)
    faults["alerts on the wrong topic"] = sum((alert["label"] or "other") != name for _, name, alert in alerts)


def region_of(record):
    """An alert with no district may be in an event in Dhaka or abroad."""
    return None if record["district"] in ("Dhaka", "abroad") else record["district"]


def check_events(servers, prefix, alerts, counts, faults):
    events, members, homes = {}, defaultdict(set), defaultdict(set)
    faults["revisions out of order"] = 0
    for record in read(servers, f"{prefix}events"):
        event = json.loads(record.value)
        faults["revisions out of order"] += event["revision"] <= events.get(event["id"], {"revision": 0})["revision"]
        events[event["id"]] = event
    for record in read(servers, f"{prefix}memberships"):
        members[json.loads(record.value)["event"]].add(record.key.decode())
    for id_, event in events.items():
        for key in members[id_]:
            homes[key, event["label"], region_of(event)].add(id_)
    # A repeat that a newer model labels differently is another alert.
    event_alerts = {(key, name, region_of(alert)) for key, name, alert in alerts if name in EVENT_LABELS}
    counts["event alerts"] = len(event_alerts)
    counts["posts that two models labelled differently"] = len(event_alerts) - len({key for key, *_ in event_alerts})
    counts["events"] = len(events)
    faults["event alerts in no event"] = len(event_alerts - homes.keys())
    faults["event alerts in several events"] = sum(len(ids) > 1 for ids in homes.values())
    faults["members with no alert"] = len(homes.keys() - event_alerts)
    faults["events missing"] = len(members.keys() - events.keys())
    faults["events with a wrong count"] = sum(event["post_count"] != len(members[id_]) for id_, event in events.items())


def report(counts, faults):
    """Print the counts last, and give the exit status."""
    print("FAILED" if faults.total() else "Nothing lost")
    for name, count in (*counts.items(), *faults.items()):
        print(f"{count:>10,}  {name}")
    return int(faults.total() > 0)


if __name__ == "__main__":
    sys.exit(report(*verify(*sys.argv[1:3])))

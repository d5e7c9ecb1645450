"""How to reach Kafka, and how its topics are made."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ghotona.settings import Setting

if TYPE_CHECKING:
    from stream.kafka.cluster import Cluster

LOCAL_BROKER = "127.0.0.1:9092"
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_ADDRESS = re.compile(r"(?:[\w.-]+|\[[0-9A-Fa-f.]*:[0-9A-Fa-f:.]+(?:%[\w.-]+)?\]):(?P<port>[0-9]{1,5})")


def _brokers(value: object) -> str:
    """An empty value names none. A wrong one is not quoted, since a URL may hold a password."""
    addresses = [address.strip() for address in str(value).split(",")] if value else []
    if not all((found := _ADDRESS.fullmatch(one)) and 0 < int(found["port"]) < 65_536 for one in addresses):
        raise click.BadParameter(
            f"Give each broker as HOST:PORT, with no scheme and with commas between: {LOCAL_BROKER},[::1]:9093."
        )
    return ",".join(addresses)


KAFKA = Setting(
    "kafka", _brokers, None, f"Brokers, with commas between. `make kafka` gives {LOCAL_BROKER}.", "HOST:PORT"
)
TOPIC_PREFIX = Setting("topic_prefix", str, "ghotona.", "Begins the name of every topic and consumer group.", "TEXT")
KAFKA_TLS = Setting("kafka_tls", bool, False, "Reach Kafka over TLS. Naming a certificate also turns this on.")
KAFKA_CA = Setting("kafka_ca", _FILE, None, "The PEM certificate that signed the brokers', if the system lacks it.")
KAFKA_CERT = Setting("kafka_cert", _FILE, None, "This client's PEM certificate, for mutual TLS.")
KAFKA_KEY = Setting("kafka_key", _FILE, None, "The unencrypted PEM key of that certificate.")
KAFKA_SASL = Setting(
    "kafka_sasl", click.Choice(["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"]), None, "How to sign in to Kafka."
)
KAFKA_USERNAME = Setting("kafka_username", str, None, "The SASL user.", "NAME")
KAFKA_PASSWORD = Setting(
    "kafka_password", str, None, "The SASL password. Others can see a flag: use GHOTONA_KAFKA_PASSWORD.", "SECRET"
)
CREATE_TOPICS = Setting("create_topics", bool, True, "Create missing topics. Existing ones are never changed.")
PARTITIONS = Setting(
    "partitions", click.IntRange(1), 6, "Partitions of a new topic: the most workers that can share it.", "N"
)
REPLICAS = Setting("replicas", click.IntRange(1), None, "Copies of a new topic. By default the broker decides.", "N")
RETENTION_DAYS = Setting(
    "retention_days",
    click.FloatRange(0, 36_500, min_open=True),
    30,
    "Text, links and dead letters expire this long after arrival.",
    "DAYS",
)

CLUSTER = (
    *(KAFKA, TOPIC_PREFIX, KAFKA_TLS, KAFKA_CA, KAFKA_CERT, KAFKA_KEY, KAFKA_SASL, KAFKA_USERNAME, KAFKA_PASSWORD),
    *(CREATE_TOPICS, PARTITIONS, REPLICAS, RETENTION_DAYS),
)


def cluster_from(settings: Mapping[str, Any]) -> "Cluster":
    """The cluster that a command's `CLUSTER` settings describe; without `--kafka`, the local broker."""
    from stream.kafka.cluster import Cluster

    return Cluster(
        servers=settings["kafka"] or LOCAL_BROKER,
        prefix=settings["topic_prefix"],
        tls=settings["kafka_tls"],
        ca_file=settings["kafka_ca"],
        cert_file=settings["kafka_cert"],
        key_file=settings["kafka_key"],
        sasl=settings["kafka_sasl"],
        username=settings["kafka_username"],
        password=settings["kafka_password"],
        create_topics=settings["create_topics"],
        partitions=settings["partitions"],
        replicas=settings["replicas"],
        retention_days=settings["retention_days"],
    )

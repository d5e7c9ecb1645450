"""The topics, by their names without the prefix, and how missing ones are made."""

import logging
from collections.abc import Iterable
from contextlib import closing, suppress
from typing import Any, NamedTuple

from kafka import KafkaAdminClient
from kafka.admin import ConfigResource
from kafka.errors import KafkaError, TopicAlreadyExistsError

from detectors.records import LABELS, Label
from lexicons.errors import GhotonaError
from stream.kafka.cluster import Cluster

log = logging.getLogger(__name__)

POSTS = "posts"
ALERTS: dict[Label | None, str] = {label: f"alerts.{label}" for label in LABELS} | {None: "alerts.other"}
DEAD_LETTERS = "dead-letters"
EVENTS = "events"
MEMBERSHIPS = "memberships"
TRIAGE = "triage"
CORRECTIONS = "corrections"
MODELS = "models"
# The workers' own: event alerts keyed by label and district, and what grouping remembers of them.
GROUPING = "grouping"
GROUPING_STATE = "grouping-state"

EXPIRING = (POSTS, *ALERTS.values(), DEAD_LETTERS, GROUPING)
COMPACTED = (EVENTS, MEMBERSHIPS, TRIAGE, CORRECTIONS, MODELS, GROUPING_STATE)
_IN_ONE_ORDER = (DEAD_LETTERS, TRIAGE, CORRECTIONS, MODELS)

_DAY_MS = 86_400_000
_CONNECT_SECONDS = 5


class Topic(NamedTuple):
    partitions: int
    id: str  # changes if the topic is deleted and made again


def prepare_topics(cluster: Cluster) -> None:
    """`ensure_topics` for a service. It also warns of a topic that someone else made, and that would lose or leak."""
    found = ensure_topics(cluster)
    if found[GROUPING].partitions != found[GROUPING_STATE].partitions:
        raise GhotonaError("The topics grouping and grouping-state must have the same number of partitions.")
    with closing(_connect(cluster)) as admin, suppress(KafkaError):  # this user may lack the right to look
        resources = [ConfigResource("topic", cluster.topic(name)) for name in found]
        for topic, configs in admin.describe_configs(resources, config_filter="all")["topic"].items():
            if configs and (fault := _fault(cluster, topic.removeprefix(cluster.prefix), configs)):
                log.warning(fault, extra={"topic": topic})


def _fault(cluster: Cluster, name: str, configs: dict[str, Any]) -> str | None:
    expires = "delete" in configs["cleanup.policy"]["value"] and (kept := int(configs["retention.ms"]["value"])) >= 0
    if name in COMPACTED:
        return "This topic will lose records that must stay. Set its cleanup.policy to compact" if expires else None
    if not expires or kept > round(cluster.retention_days * _DAY_MS):
        return "This topic keeps text for longer than --retention-days. Set its cleanup.policy and retention.ms"
    return None


def ensure_topics(cluster: Cluster, names: Iterable[str] = (*EXPIRING, *COMPACTED)) -> dict[str, Topic]:
    """Create those that are missing, and change none that exists.

    Call this first: it is what turns an unreachable broker or a wrong password into one clear message.
    """
    wanted = {cluster.topic(name): name for name in names}
    with closing(_connect(cluster)) as admin:
        try:
            missing = sorted(wanted.keys() - set(admin.list_topics()))
            if missing and not cluster.create_topics:
                raise GhotonaError(
                    f"These topics are missing, and creating them is turned off: {', '.join(missing)}. "
                    "Create them as docs/operating.md lists, or use --create-topics."
                )
            if missing:
                _create(admin, {topic: _layout(cluster, wanted[topic]) for topic in missing})
            found = admin.describe_topics(list(wanted))
            return {wanted[one["name"]]: Topic(len(one["partitions"]), str(one.get("topic_id"))) for one in found}
        except (KafkaError, ValueError) as error:
            raise GhotonaError(
                f"Kafka would not list or create the topics ({type(error).__name__}). "
                "Check --topic-prefix, --replicas and this user's rights."
            ) from None


def _connect(cluster: Cluster) -> KafkaAdminClient:
    logging.getLogger("kafka").setLevel(logging.CRITICAL + 1)  # it logs every failed try, and we report the outcome
    try:
        return KafkaAdminClient(**cluster.for_kafka_python(), bootstrap_timeout_ms=_CONNECT_SECONDS * 1000)
    except (KafkaError, OSError, ValueError) as error:
        raise GhotonaError(
            f"Cannot connect to Kafka at {cluster.servers} over {cluster.protocol} ({error}). "
            "Check --kafka and the TLS and SASL settings, or start a local broker with `make kafka`."
        ) from None


def _create(admin: KafkaAdminClient, layouts: dict[str, dict[str, Any]]) -> None:
    for topic, layout in layouts.items():
        try:
            admin.create_topics({topic: layout})
        except TopicAlreadyExistsError:
            continue  # another worker was quicker
    admin.wait_for_topics(list(layouts))


def _layout(cluster: Cluster, name: str) -> dict[str, Any]:
    # Kafka deletes and compacts only closed segments, so a segment is closed each day.
    configs: dict[str, object] = {"segment.ms": _DAY_MS, "message.timestamp.type": "LogAppendTime"}
    if name in COMPACTED:
        configs |= {"cleanup.policy": "compact", "max.compaction.lag.ms": _DAY_MS, "segment.bytes": 64 << 20}
    else:
        configs |= {"cleanup.policy": "delete", "retention.ms": round(cluster.retention_days * _DAY_MS)}
    if name in (TRIAGE, CORRECTIONS):  # or a console that was away for a day never learns of a deletion
        configs["delete.retention.ms"] = 3650 * _DAY_MS
    return {
        "num_partitions": 1 if name in _IN_ONE_ORDER else cluster.partitions,
        "replication_factor": cluster.replicas or -1,
        "configs": {key: str(value) for key, value in configs.items()},
    }

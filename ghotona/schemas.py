"""JSON Schemas of the public records. `make schemas` writes them to docs/schemas."""

import sys
from pathlib import Path

import msgspec

from detectors.records import Alert, Event, LabelledPost, Post
from stream.kafka.records import DeadLetter, Membership
from stream.triage.records import Action, Card, Decision

RECORDS = {
    "post": Post,
    "alert": Alert,
    "event": Event,
    "card": Card,
    "membership": Membership,
    "dead-letter": DeadLetter,
    "action": Action,
    "decision": Decision,
    "correction": LabelledPost,
}


def schema_files() -> dict[str, bytes]:
    """Each file's content, by its name."""
    draft = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        f"{name}.json": msgspec.json.format(msgspec.json.encode(draft | msgspec.json.schema(record))) + b"\n"
        for name, record in RECORDS.items()
    }


if __name__ == "__main__":
    for name, content in schema_files().items():
        (Path(sys.argv[1]) / name).write_bytes(content)

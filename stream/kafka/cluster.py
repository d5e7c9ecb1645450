"""Where Kafka is and how to sign in, stated once and spelt for each client library."""

import logging
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lexicons.errors import GhotonaError


def _is_news(record: logging.LogRecord) -> bool:
    """A new broker makes its first producer wait a moment for an id, and the client asks again by itself."""
    message = record.getMessage()
    return not (message.startswith("GETPID") and "Coordinator load in progress" in message)


_client_log = logging.getLogger("librdkafka")
_client_log.addFilter(_is_news)


class KafkaTroubleError(GhotonaError):
    """Kafka did not do as asked, and may if it is asked again."""


@dataclass(frozen=True)
class Cluster:
    servers: str
    prefix: str = "ghotona."
    tls: bool = False
    ca_file: Path | None = None
    cert_file: Path | None = None
    key_file: Path | None = None
    sasl: str | None = None
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    create_topics: bool = True
    partitions: int = 6
    replicas: int | None = None
    retention_days: float = 30

    def __post_init__(self) -> None:
        if len({bool(self.sasl), bool(self.username), bool(self.password)}) > 1:
            raise GhotonaError("Signing in to Kafka takes all of --kafka-sasl, --kafka-username and --kafka-password.")
        if bool(self.cert_file) != bool(self.key_file):
            raise GhotonaError("A client certificate takes both --kafka-cert and --kafka-key.")

    def topic(self, name: str) -> str:
        return self.prefix + name

    @property
    def addresses(self) -> list[str]:
        return [address.strip() for address in self.servers.split(",")]

    @property
    def protocol(self) -> str:
        """Naming a certificate turns TLS on, so that forgetting the flag cannot send a password in the clear."""
        transport = "SSL" if self.tls or self.ca_file or self.cert_file else "PLAINTEXT"
        return f"SASL_{transport}" if self.sasl else transport

    def ssl_context(self) -> ssl.SSLContext | None:
        if not self.protocol.endswith("SSL"):
            return None
        try:
            context = ssl.create_default_context(cafile=self.ca_file)
            if self.cert_file:
                context.load_cert_chain(self.cert_file, self.key_file)
        except OSError as error:
            raise GhotonaError(f"Cannot load Kafka's certificates ({error}). They must be PEM files.") from None
        return context

    def for_kafka_python(self) -> dict[str, Any]:
        return {
            "bootstrap_servers": self.addresses,
            "client_id": "ghotona",
            "security_protocol": self.protocol,
            "ssl_context": self.ssl_context(),
            "sasl_mechanism": self.sasl,
            "sasl_plain_username": self.username,
            "sasl_plain_password": self.password,
        }

    def for_confluent(self) -> dict[str, Any]:
        files = {
            "ssl.ca.location": self.ca_file,
            "ssl.certificate.location": self.cert_file,
            "ssl.key.location": self.key_file,
        }
        sign_in = {"sasl.mechanism": self.sasl, "sasl.username": self.username, "sasl.password": self.password}
        return {name: str(value) for name, value in (files | sign_in).items() if value} | {
            "bootstrap.servers": self.servers,
            "client.id": "ghotona",
            "security.protocol": self.protocol,
            "reconnect.backoff.max.ms": 2000,
            "allow.auto.create.topics": False,
            "enable.metrics.push": False,
            "logger": _client_log,
        }

import asyncio
from dataclasses import replace

import aiohttp
import pytest
from click.testing import CliRunner

from ghotona.cli import main
from lexicons.errors import GhotonaError
from stream.kafka.topics import ensure_topics
from stream.probes import Address, serve_probes
from tests.fixtures.kafka import KAFKA_PASSWORD, KAFKA_USER


@pytest.mark.parametrize("sign_in", ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "certificate"])
def test_replay_and_worker_run_over_tls(sign_in, broker, certificate, kafka_flags, start_worker, settle):
    cert, key = certificate
    if sign_in == "certificate":
        flags = [f"--kafka=127.0.0.1:{broker.ports['SSL']}", f"--kafka-cert={cert}", f"--kafka-key={key}"]
    else:
        flags = [f"--kafka=127.0.0.1:{broker.ports['SASL_SSL']}", f"--kafka-sasl={sign_in}"]
        flags += [f"--kafka-username={KAFKA_USER}", f"--kafka-password={KAFKA_PASSWORD}"]
    flags.append(f"--kafka-ca={cert}")
    post = '{"text": "আগামীকাল বিকেলে শাহবাগে শিক্ষকদের বিক্ষোভ সমাবেশ হবে"}\n'
    assert CliRunner().invoke(main, ["replay", "-", *kafka_flags, *flags], input=post).exit_code == 0
    worker = start_worker(*flags, "--log-level=debug")
    settle()
    assert worker.metric("ghotona_alerts_total", label="protesting") == 1
    assert KAFKA_PASSWORD not in worker.log.read_text()


def test_a_wrong_password_is_reported_without_being_shown(broker, certificate, cluster):
    servers = f"127.0.0.1:{broker.ports['SASL_SSL']}"
    wrong = replace(cluster, servers=servers, ca_file=certificate[0], sasl="PLAIN", username="x", password="mistyped")
    with pytest.raises(GhotonaError, match="Cannot connect") as refusal:
        ensure_topics(wrong)
    assert "mistyped" not in f"{refusal.value} {wrong}"


def test_a_broker_whose_certificate_is_not_trusted_is_refused(broker, cluster):
    servers = f"127.0.0.1:{broker.ports['SASL_SSL']}"
    untrusting = replace(cluster, servers=servers, tls=True, sasl="PLAIN", username=KAFKA_USER, password=KAFKA_PASSWORD)
    with pytest.raises(GhotonaError, match="Cannot connect"):
        ensure_topics(untrusting)


def test_metrics_on_another_address_need_a_token():
    with pytest.raises(GhotonaError, match="GHOTONA_METRICS_TOKEN"):
        Address("0.0.0.0")


def test_the_token_guards_metrics_but_not_the_probes():
    async def not_ready():
        return False

    async def statuses():
        async with serve_probes(Address(port=0, token="a-long-enough-word"), bytes, not_ready) as port:
            asked = [("/metrics", "other"), ("/metrics", "a-long-enough-word"), ("/healthz", ""), ("/readyz", "")]
            async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as client:
                return [(await client.get(path, headers={"Authorization": f"Bearer {t}"})).status for path, t in asked]

    assert asyncio.run(statuses()) == [401, 200, 200, 503]

"""A real Prometheus scrapes the running product, and is asked what each panel asks."""

import json
import math
import time
from string import Template

import httpx

from deploy.kafka.rig import WorkerProcess
from stream.kafka import topics
from stream.kafka.writing import Writer
from tests.fixtures.deploy import DEPLOY, TOKENS
from tests.fixtures.service import MAHFIL, NEUTRAL, PROTEST, eventually, just_now, post

QUERIES = [
    (panel["title"], target)
    for path in (DEPLOY / "grafana" / "dashboards").glob("*.json")
    for panel in json.loads(path.read_text())["panels"]
    for target in panel["targets"]
]
OF_THE_TRAINER = {"Since the trainer looked", "Latest model refused", "Trainer's runs"}


def ask(prometheus, target, window="10m"):
    """The values that Grafana would show at the right-hand edge."""
    query = Template(target["expr"]).substitute(__range=window, __interval=window, __rate_interval=window)
    answer = prometheus.get("/api/v1/query", params={"query": query}).raise_for_status().json()
    return [value for series in answer["data"]["result"] if math.isfinite(value := float(series["value"][1]))]


def with_data(prometheus, window="10m"):
    return [title for title, target in QUERIES if ask(prometheus, target, window)]


def shows(prometheus, expected):
    """Waits until these panels' series add up to these figures."""
    deadline = time.monotonic() + 60
    while True:
        answers = {title: ask(prometheus, target) for title, target in QUERIES if title in expected}
        shown = {title: sum(values) for title, values in answers.items() if values}
        if shown == expected or time.monotonic() > deadline:
            assert shown == expected
            return
        time.sleep(0.5)


def send(cluster, partition, posts):
    writer = Writer(cluster)
    for start in range(0, len(posts), 500):
        writer.send(topics.POSTS, None, "\n".join(map(json.dumps, posts[start : start + 500])).encode(), partition)
    writer.confirm()


def test_every_panel_has_data_counts_are_exact_over_a_restart_and_dead_workers_show_as_no_data(
    cluster, kafka_flags, start_worker, start_trainer, settle, serve, start_prometheus, stack_alertmanager, tmp_path
):
    flags = ["--metrics-token", TOKENS["metrics-token"]]
    workers = [start_worker(*flags), start_worker(*flags)]
    trainer = start_trainer(*flags)  # not on Kafka, where it would learn the correction and change the model
    notify = ["--alertmanager", stack_alertmanager.base_url]
    console = serve(*kafka_flags, *notify, command="console", GHOTONA_TOKEN=TOKENS["token"])
    console.http.headers["Authorization"] = f"Bearer {TOKENS['token']}"

    # All this is counted before the first scrape.
    eventually(lambda: all(worker.get("/readyz") for worker in workers))
    send(cluster, 0, [post(NEUTRAL, f"n{number}") for number in range(5000)])
    send(cluster, 1, [post(PROTEST, "p", just_now()), post(MAHFIL, "m", just_now()), {"id": "no text"}])
    console.http.post("/api/posts", json=[{"id": "refused by the console"}])
    console.triage("report", text="kal dekha hobe mathe", label="protesting")
    settle()
    ports = {"ghotona-worker": [worker.port for worker in workers], "ghotona-console": [httpx.URL(console.url).port]}
    prometheus = start_prometheus(ports | {"ghotona-trainer": [trainer.base_url.port]})
    expected = {
        **{"Workers": 2, "Workers on each model": 2, "Partitions being read": 6, "Lag, in records": 0},
        **{"Posts read": 5002, "Posts by language": 5002, "Posts about gatherings": 2, "New events": 2},
        **{"Dead letters in this range": 2, "Dead letters by reason": 2, "Corrections": 1},
    }
    shows(prometheus, expected)

    send(cluster, 1, [post(NEUTRAL, "while it is scraped")])
    expected |= {"Posts read": 5003, "Posts by language": 5003}
    shows(prometheus, expected)
    eventually(lambda: len(with_data(prometheus)) == len(QUERIES))

    def routed():
        alerts = stack_alertmanager.get("/api/v2/alerts").json()
        return {(alert["labels"]["alertname"], alert["receivers"][0]["name"]) for alert in alerts}

    eventually(lambda: routed() == {("GhotonaDeadLetters", "operators"), ("Gathering", "analysts")})

    settle()
    for worker in workers:
        worker.kill()
    known_without_workers = {
        "Since the last post",
        "Rules firing",
        "CPU",
        "Memory",
        "Corrections",
        "Corrections by label",
        *OF_THE_TRAINER,
    }
    an_hour_back = {"Unsure, over the hour before"}
    eventually(lambda: set(with_data(prometheus, "3s")) == known_without_workers | an_hour_back)

    send(cluster, 0, [post(NEUTRAL, f"backlog{number}") for number in range(6000)])
    # On a dead worker's port, so that the old series go on.
    again = [*kafka_flags, *flags, "--metrics-port", str(workers[0].port)]
    with WorkerProcess(again, tmp_path):
        expected |= {"Workers": 1, "Workers on each model": 1, "Posts read": 11003, "Posts by language": 11003}
        shows(prometheus, expected)


def test_the_embedded_runner_fills_every_panel_but_those_of_kafka_and_the_trainer(serve, start_prometheus):
    service = serve()
    service.send(post(PROTEST), *(post(NEUTRAL, f"n{number}") for number in range(5000)))
    service.triage("report", text="kal dekha hobe mathe", label="protesting")
    prometheus = start_prometheus({"ghotona": [httpx.URL(service.url).port]})
    expected = {"Workers": 1, "Posts read": 5001, "New events": 1, "Corrections": 1, "Dead letters in this range": 0}
    shows(prometheus, expected)
    service.send(post(MAHFIL))
    of_kafka = {"Lag, in records", "Lag by stage, in records", "Partitions being read"}
    eventually(lambda: {title for title, _ in QUERIES} - set(with_data(prometheus)) == of_kafka | OF_THE_TRAINER)

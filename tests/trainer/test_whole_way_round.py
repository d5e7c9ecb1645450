"""A wrong alert is corrected through the API, the trainer promotes a model, and what is running takes it up."""

import msgspec

from stream.kafka import topics
from stream.kafka.reading import read_all
from tests.fixtures.service import eventually, post

WRONG = "আগামীকাল সকালে পৌরসভার সামনে কবুতর পালকদের মানববন্ধন ও বিক্ষোভ"
NEXT = "শুক্রবার সকালে পৌরসভার সামনে কবুতর পালকদের মানববন্ধন ও বিক্ষোভ হবে"


def stop_after_a_promotion(trainer):
    eventually(lambda: 'ghotona_trainer_runs_total{outcome="promoted"} 1.0' in trainer.get("/metrics").text)
    trainer.process.terminate()
    assert trainer.process.wait(60) == 0
    assert "Promoted a version" in trainer.log.read_text() and "কবুতর" not in trainer.log.read_text()


def test_on_kafka_the_running_worker_labels_the_next_such_post_rightly(
    cluster, kafka_flags, start_worker, start_trainer, serve, ghotona_at_home, tmp_path
):
    def alert_for(text, id_):
        console.http.post("/api/posts", json=[post(text, id_)]).raise_for_status()
        return eventually(lambda: next((one for one in published() if one["id"] == id_), None))

    def published():
        names = (topics.ALERTS["protesting"], topics.ALERTS["neutral"])
        return [msgspec.json.decode(record.value) for name in names for record in read_all(cluster, name)]

    worker = start_worker("--home", tmp_path / "another machine")
    console = serve(*kafka_flags, command="console", home="console")
    trainer = start_trainer(*kafka_flags)
    assert alert_for(WRONG, "wrong")["label"] == "protesting"
    [event] = eventually(lambda: [one for one in console.events(state="all") if one["post_ids"]])
    eventually(lambda: console.get(f"events/{event['id']}")["posts"])
    console.triage("correct", event=event["id"], label="neutral")
    eventually(lambda: 'model="v1"' in (worker.get("/metrics") or ""), 180)
    stop_after_a_promotion(trainer)
    alert = alert_for(NEXT, "next")
    assert (alert["label"], alert["model"]) == ("neutral", "v1")

    ghotona_at_home("models", "rollback", *kafka_flags)
    eventually(lambda: "default" in worker.log.read_text().partition('"v1"')[2])
    assert alert_for(NEXT, "after the rollback")["label"] == "protesting"


def test_the_embedded_service_takes_up_the_promoted_model_without_a_restart(serve, start_trainer):
    service, trainer = serve(), start_trainer()
    assert service.send(post(WRONG, "wrong"))[0]["label"] == "protesting"
    service.triage("correct", event=service.event_of("wrong")["id"], label="neutral")
    eventually(lambda: service.get("status")["model"] == "v1", 180)
    stop_after_a_promotion(trainer)
    [alert] = service.send(post(NEXT, "next"))
    assert (alert["label"], alert["model"]) == ("neutral", "v1")

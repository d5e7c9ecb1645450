import gzip
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from detectors.grouping import Grouper
from detectors.models import load_model, shipped_path
from detectors.pipeline import Pipeline
from ghotona.cli.run import SAMPLE
from ghotona.console import ingest
from stream.archives import read_posts
from stream.service.embedded import Embedded
from stream.store.database import Database
from tests.chaos import faulty
from tests.fixtures.service import MAHFIL, NEUTRAL, PROTEST, STRIKE, eventually, post

THREE = [post(PROTEST, "p"), post(NEUTRAL, "n"), post(MAHFIL, "m")]


def upload(api, content, **params):
    started = api.http.post("/api/uploads", content=content, params=params)
    assert started.status_code == 202
    eventually(lambda: api.http.get(started.headers["location"]).json()["state"] in ("done", "failed"))
    return api.http.get(started.headers["location"]).json()


@pytest.mark.parametrize(
    ("body", "ids"),
    [
        (json.dumps(THREE[0]), ["p"]),
        (json.dumps(THREE), ["p", "n", "m"]),
        ("\n".join(map(json.dumps, THREE)), list("pnm")),
    ],
    ids=["one", "array", "lines"],
)
def test_posts_in_any_shape_are_stored_and_answered_with_their_alerts(api, body, ids):
    receipt = api.http.post("/api/posts", content=body).json()
    assert (receipt["accepted"], [alert["id"] for alert in receipt["alerts"]]) == (len(ids), ids)
    assert api.get("alerts")["alerts"] == receipt["alerts"]
    assert api.event_of("p")["district"] == "Dhaka"


def test_a_repeated_delivery_changes_nothing(api):
    api.send(*THREE, *THREE)
    before = api.get("alerts"), api.events()
    api.send(*THREE)
    assert (api.get("alerts"), api.events()) == before
    assert len(before[0]["alerts"]) == 3


def test_two_posts_that_share_an_id_are_both_kept(api):
    api.send(post(PROTEST, "1"), post(STRIKE, "1"))
    assert {event["district"] for event in api.events()} == {"Dhaka", "Khulna"}


def test_a_bad_line_becomes_a_dead_letter_and_the_others_go_on(api):
    receipt = api.http.post("/api/posts", content=f'{json.dumps(THREE[0])}\n{{"text": "cut sho\n{{"id": 3}}').json()
    assert receipt["accepted"] == 1
    assert [(one["line"], one["reason"]) for one in receipt["rejections"]] == [(2, "bad_json"), (3, "no_text")]
    assert {letter["reason"] for letter in api.get("dead-letters")["dead_letters"]} == {"bad_json", "no_text"}
    assert 'ghotona_dead_letters_total{reason="no_text"} 1.0' in api.http.get("/metrics").text


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b"\xff\xfe", 400),
        (b"[" * 100_000, 400),
        (json.dumps({"text": "k" * 100_001}), 413),
        (b" " * (17 << 20), 413),
    ],
    ids=["empty", "bytes", "nested", "long post", "large request"],
)
def test_a_request_with_no_usable_post_is_refused_with_a_reason(api, body, status):
    response = api.http.post("/api/posts", content=body)
    assert (response.status_code, response.json()["error"][-1]) == (status, ".")


def test_a_body_of_unstated_length_is_cut_off_at_the_limit(api):
    assert api.http.post("/api/posts", content=(b" " * (1 << 20) for _ in range(17))).status_code == 413


def test_the_longest_facebook_post_gets_a_card(api):
    api.send(post(((PROTEST + "। ") * 800)[:60_000], "long"))
    assert "<mark>" in api.http.get("/", params={"event": api.event_of("long")["id"]}).text


def test_past_the_backlog_limit_a_request_gets_429_and_later_succeeds(api, default_pipeline, monkeypatch):
    monkeypatch.setattr(ingest, "MAX_WAITING_BYTES", len(json.dumps(THREE[0])) + 10)
    busy, release = threading.Event(), threading.Event()
    monkeypatch.setattr(api.service.runner, "pipeline", lambda: (busy.set(), release.wait(60), default_pipeline)[-1])
    with ThreadPoolExecutor() as pool:
        first = pool.submit(api.http.post, "/api/posts", content=json.dumps(THREE[0]))
        busy.wait(60)
        refused = api.http.post("/api/posts", content=json.dumps(THREE[1]))
        release.set()
    assert (first.result().status_code, refused.status_code, refused.headers["retry-after"]) == (200, 429, "1")
    assert [alert["id"] for alert in api.get("alerts")["alerts"]] == ["p"]
    assert api.http.post("/api/posts", content=json.dumps(THREE[1])).status_code == 200


def test_requests_that_share_a_batch_each_get_their_own_alerts(api):
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda n: api.send(*(post(NEUTRAL, f"{n}-{i}") for i in range(n))), range(1, 25)))
    assert [[alert["id"] for alert in alerts] for alerts in answers] == [
        [f"{n}-{i}" for i in range(n)] for n in range(1, 25)
    ]


def test_the_service_finds_the_events_that_the_grouper_finds_alone(api, default_pipeline):
    posts = [one for batch in read_posts(SAMPLE) for one in batch.posts]
    for start in range(0, len(posts), 7):
        api.service.runner.submit(posts[start : start + 7]).result()
    alone = Grouper().add(default_pipeline.detect(posts))
    stored = {(event["id"], post_id) for event in api.events() for post_id in event["post_ids"]}
    assert stored == {(event, key.rpartition(":")[0]) for key, event in alone.memberships.items()}
    assert len(stored) > 30


def test_an_upload_is_read_and_accounted_for(api):
    rows = f"id,message,date\n1,{PROTEST},2026-03-10 10:00\n2,{NEUTRAL},2026-03-09 10:00\n3,{STRIKE},nonsense\n"
    load = upload(api, gzip.compress(rows.encode()), name="march.csv.gz")
    assert (load["state"], load["account"]["accepted"], load["last_day"]) == ("done", 2, "2026-03-10")
    assert load["problems"][0].startswith("march.csv.gz, line 4")
    assert api.event_of("1")["date"] == "2026-03-11"


def test_an_upload_is_in_no_named_file_even_while_it_waits(api, tmp_path, default_pipeline, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(api.service.runner, "pipeline", lambda: release.wait(60) and default_pipeline)
    started = api.http.post("/api/uploads", content=f"{PROTEST} @karim_vai77\n" * 1000)
    on_disk = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    release.set()
    assert (started.status_code, b"karim" in on_disk) == (202, False)
    eventually(api.events)


def test_a_post_on_which_the_detector_fails_is_a_dead_letter_and_the_others_go_on(api, monkeypatch):
    monkeypatch.setattr(Pipeline, "detect", Pipeline.detect)  # so that the fault is undone
    faulty.fail_on_a_word()
    first, failed = api.send(post(PROTEST, "p"), post("unlucky 01712345678", "u"))
    [letter] = api.get("dead-letters")["dead_letters"]
    assert (first["id"], failed, letter["reason"]) == ("p", None, "detector_failed")
    assert json.loads(letter["excerpt"])["text"] == "unlucky <phone>"
    account = upload(api, f"unlucky again\n{STRIKE}\n")["account"]
    assert (account["accepted"], account["events"], account["rejected"]) == (1, 1, {"detector_failed": 1})


def test_the_metrics_name_a_new_model_before_any_post_meets_it(tmp_path, default_pipeline):
    pipelines = [default_pipeline]
    with closing(Embedded(Database(tmp_path / "a.db"), lambda: pipelines[-1])) as runner:
        pipelines.append(Pipeline(load_model(shipped_path("paper-dt"))))
        assert b'ghotona_model_info{model="paper-dt"} 1' in runner.metrics.exposition()


def test_an_upload_with_unclear_columns_lists_them_and_takes_an_answer(api):
    rows = f"alpha,beta\n{PROTEST},{MAHFIL}\n".replace(", ", " ")
    assert "alpha, beta" in upload(api, rows, name="a.csv")["error"].replace('"', "").replace("'", "")
    assert upload(api, rows, name="a.csv", text_column="beta")["state"] == "done"
    assert [event["label"] for event in api.events()] == ["religious"]


def test_a_file_sent_as_a_form_is_refused_and_not_read_as_lines_of_text(api):
    answer = api.http.post("/api/uploads", files={"file": ("a.csv", f"author,text\nSomebody,{PROTEST}\n")})
    assert (answer.status_code, "--data-binary" in answer.text, api.get("status")["loads"]) == (415, True, [])


def test_an_upload_over_the_limit_is_refused(api, monkeypatch):
    monkeypatch.setattr(ingest, "MAX_UPLOAD_BYTES", 1000)
    assert api.http.post("/api/uploads", content=(b"a" * 600 for _ in range(2))).status_code == 413
    assert api.get("status")["loads"] == []


def test_trying_a_post_stores_nothing(api):
    assert api.http.post("/api/try", json={"text": PROTEST}).json()["alert"]["date"]
    assert api.get("alerts")["alerts"] == []

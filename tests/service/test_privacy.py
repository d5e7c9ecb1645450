"""Gatherings, not people: each rule, on the real database file."""

import json
import random
import time

import pytest

from stream.store.corrections import corrections
from stream.store.expiry import expire, scrub
from stream.store.words import words_of
from tests.fixtures.service import MAHFIL, NEUTRAL, PROTEST, eventually, just_now, post

PRIVATE = ("karim_vai77", "01712345678", "karim@example.org")
SIGNED = f"{PROTEST} @karim_vai77 01712345678 karim@example.org"


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def found_in(content, *needles):
    return [needle for needle in needles if needle.encode() in content]


def test_authors_links_and_contacts_are_never_stored(api, tmp_path):
    author = {"author": "Author Name", "user": {"name": "Author Name"}, "url": "https://example.org/author.page"}
    api.send(post(SIGNED, "p", **author))
    api.http.post("/api/posts", json=post(SIGNED, "bad", "no time", **author))
    api.triage("acknowledge", event=api.event_of("p")["id"], comment="ask @karim_vai77 on 01712345678")
    api.triage("report", text=SIGNED, label="protesting", place="karim@example.org")
    assert len(api.get("dead-letters")["dead_letters"]) == 1
    assert found_in(on_disk(tmp_path), PROTEST, "Author Name", "author.page", *PRIVATE) == [PROTEST]


@pytest.mark.parametrize("search", [*PRIVATE, "@karim_vai77", "karim", "@user", "user", "phone", "<email>", "0171"])
def test_search_cannot_find_what_was_masked(sampling_api, search):
    sampling_api.send(post(SIGNED, "p"), post(f"{NEUTRAL} @karim_vai77", "n", url="https://example.org/karim"))
    assert sampling_api.events(q="michil")
    assert sampling_api.events(q=search) == sampling_api.get("review", queue="sample", q=search)["alerts"] == []


def test_a_link_is_shown_only_if_links_are_kept_and_it_leads_to_the_web(sampling_api):
    sampling_api.send(post(PROTEST, "p", url="https://example.org/1"), post(PROTEST, "q", url="javascript:alert(1)"))
    page = sampling_api.http.get("/", params={"event": sampling_api.event_of("q")["id"]}).text
    assert ('href="https://example.org/1"' in page, "javascript:" in page) == (True, False)


def test_a_confidently_neutral_post_keeps_no_text(api, tmp_path):
    [alert] = api.send(post(NEUTRAL, "n"))
    assert (alert["label"], alert["text"], found_in(on_disk(tmp_path), "চালের", "bajare")) == ("neutral", None, [])


def test_a_private_chat_in_an_upload_is_skipped_and_counted(api):
    message = {"id": 1, "type": "message", "date": "2026-03-10T10:00:00", "from": "Somebody", "text": PROTEST}
    chat = {"name": "Somebody", "type": "personal_chat", "id": 7, "messages": [message]}
    api.http.post("/api/uploads?name=result.json", content=json.dumps(chat))
    load = eventually(lambda: [load for load in api.get("status")["loads"] if load["state"] == "done"])[0]
    assert (sum(load["account"]["skipped"].values()), api.get("alerts")["alerts"]) == (1, [])


def test_expired_text_leaves_the_file_its_log_and_the_index_while_facts_stay(sampling_api, tmp_path):
    api, chance = sampling_api, random.Random(1)
    # Enough posts, of varied length, for SQLite to move rows between pages.
    marks = ["zq" + "".join(chance.choices("bdfgjklmnprt", k=12)) for _ in range(600)]
    texts = [f"{chance.choice([PROTEST, NEUTRAL])} {mark} {'.' * chance.randrange(900)}" for mark in marks]
    alerts = []
    for start in range(0, len(texts), 50):
        alerts += api.send(*(post(text, url="https://example.org/old-link") for text in texts[start : start + 50]))
    api.http.post("/api/posts", json=post("a dead letter's words", "bad", "no time"))
    event, cutoff = api.events()[0], time.time()
    api.send(post(MAHFIL, "young"))
    evidence = {piece for alert in alerts for piece in alert["evidence"] if piece not in MAHFIL}
    # The index stores only the end of a word whose start is that of the word before.
    sound_ends = [sound[-7:] for sound in words_of(marks) if len(sound) > 10]
    traces = [*marks, *sound_ends, *evidence, "old-link", "a dead letter's words"]
    assert evidence and found_in(on_disk(tmp_path), *traces) == traces

    expire(api.database, cutoff)
    assert scrub(api.database)

    assert found_in(on_disk(tmp_path), *traces, MAHFIL) == [MAHFIL]
    assert api.events(q="michil") == api.get("dead-letters")["dead_letters"] == []
    assert api.event_of(event["post_ids"][0]) == event | {"unsure": False}
    assert event["id"] in [found["id"] for found in api.events(q="Shahbag")]
    assert "has expired" in api.http.get("/", params={"event": event["id"]}).text


def test_a_post_sent_again_after_it_expired_is_not_counted_twice(api):
    api.send(post(PROTEST, "p"))
    before = api.events()
    expire(api.database, time.time())
    api.send(post(PROTEST, "p"))
    assert api.events() == before


def test_a_correction_stays_until_an_analyst_deletes_it(api, tmp_path):
    api.send(post(PROTEST, "p/1"))
    api.triage("correct", event=api.event_of("p/1")["id"], label="celebrating")
    expire(api.database, time.time())
    scrub(api.database)
    assert [one.text for one in corrections(api.database.path)] == [PROTEST]
    [correction_id] = api.get("corrections")["corrections"]
    api.http.delete(f"/api/corrections/{correction_id}").raise_for_status()
    scrub(api.database)
    assert (found_in(on_disk(tmp_path), PROTEST), api.event_of("p/1")["label"]) == ([], "celebrating")


def test_the_running_service_expires_text_by_itself_and_logs_and_counts_none(serve, tmp_path):
    served = serve("--retention-days", 2 / 86_400, "--log-level", "debug")
    assert served.send(post(f"{PROTEST} zqmarker", "p"))[0]["text"]
    served.http.post("/api/posts", content='{"text": "zqmarker')
    served.events(q="zqmarker")
    metrics = served.http.get("/metrics").text
    eventually(lambda: not found_in(on_disk(tmp_path / "home"), "zqmarker"))
    assert (served.event_of("p")["district"], served.stop()) == ("Dhaka", 0)
    assert 'ghotona_alerts_total{label="protesting"} 1.0' in metrics
    assert found_in((metrics + served.log.read_text()).encode(), "zqmarker", "শাহবাগ") == []


def test_unless_told_otherwise_it_listens_on_loopback_and_connects_to_nothing(serve, tmp_path):
    hook = "lambda event, given: event in ('socket.connect', 'socket.sendto') and print('CONNECTS', file=sys.stderr)"
    (tmp_path / "sitecustomize.py").write_text(
        f"import sys; sys.addaudithook({hook}); print('HOOKED', file=sys.stderr)"
    )
    served = serve(PYTHONPATH=str(tmp_path))
    served.send(post(PROTEST, "p", just_now()), post("kal Shahbag e michil"), post("Good morning to you all, friends"))
    served.http.post("/api/try", json=post("kal Shahbag e michil")).raise_for_status()
    assert (served.url.startswith("http://127.0.0.1:"), served.stop()) == (True, 0)
    assert found_in(served.log.read_bytes(), "HOOKED", "CONNECTS") == ["HOOKED"]


def test_only_its_owner_can_read_the_database(api):
    api.send(post(PROTEST))
    assert {path.stat().st_mode & 0o077 for path in api.database.path.parent.glob("ghotona.db*")} == {0}

import datetime as dt
import time
from contextlib import closing

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from detectors.records import Event
from stream.store.cards import refresh_cards
from stream.store.corrections import corrections
from stream.store.events import add_events
from stream.store.expiry import expire
from tests.fixtures.service import MAHFIL, NEUTRAL, PROTEST, STRIKE, InProcess, post

POSTS = [post(PROTEST, "p1"), post(PROTEST + "!", "p2"), post(STRIKE, "s"), post(MAHFIL, "m")]
SAME_PROTEST = "শাহবাগে কোটা সংস্কারের দাবিতে শিক্ষার্থীদের বিক্ষোভ মিছিল ও সমাবেশ"
CALLED_OFF = f"আগামীকাল {SAME_PROTEST} বাতিল করা হয়েছে"


@pytest.fixture
def ids(api):
    """Each post's key, and the id of each event by its first post."""
    keys = {f"{alert['id']} key": f"{alert['id']}:{alert['digest']}" for alert in api.send(*POSTS)}
    return keys | {name: api.event_of(name)["id"] for name in ("p1", "s", "m")}


def revise(api, post_id, **facts):
    """A later revision from the detector."""
    event = msgspec.convert(api.event_of(post_id), Event)
    with api.database.write() as db:
        add_events(db, [replace(event, revision=event.revision + 1, **facts)], 0)
        refresh_cards(db, [event.id])


def actions(ids):
    return {
        "acknowledge": {"event": ids["p1"], "comment": "Told the office"},
        "dismiss": {"event": ids["p1"]},
        "silence": {"event": ids["s"]},
        "correct": {"event": ids["s"], "label": "celebrating", "district": "Bogura", "date": "2026-04-01"},
        "merge": {"event": ids["s"], "into": ids["p1"]},
        "split": {"event": ids["p1"], "posts": [ids["p2 key"]]},
        "review": {"post": ids["m key"], "label": "celebrating"},
        "report": {"text": "kal dekha hobe mathe", "label": "protesting", "district": "Feni"},
    }


ACTIONS = ["acknowledge", "dismiss", "silence", "correct", "merge", "split", "review", "report"]


def everything(api):
    return sorted(api.events(state="all"), key=lambda event: event["id"]), api.get("corrections")


@pytest.mark.parametrize("action", ACTIONS)
def test_a_decision_survives_a_restart_and_can_then_be_undone(api, ids, action, tmp_path, default_pipeline):
    before = everything(api)
    decision = api.triage(action, **actions(ids)[action])
    after = everything(api)
    assert after != before
    api.close()
    with closing(InProcess(tmp_path, default_pipeline)) as again:
        assert everything(again) == after
        assert again.http.get("/activity").text.count(f"/api/triage/{decision['id']}") == 1
        again.undo(decision)
        assert everything(again) == before


def test_any_run_of_decisions_keeps_each_post_on_one_card_and_undoes_to_the_start(api, ids):
    before = everything(api)

    @settings(max_examples=25)
    @given(st.lists(st.sampled_from(ACTIONS), max_size=6))
    def check(names):
        answers = [api.http.post("/api/triage", json={"action": name} | actions(ids)[name]) for name in names]
        assert {answer.status_code for answer in answers} <= {200, 400}
        shown = [post_id for event in api.events(state="all") for post_id in event["post_ids"]]
        assert sorted(post_id for post_id in shown if not post_id.startswith("reported")) == ["m", "p1", "p2", "s"]
        for answer in reversed(answers):
            if answer.is_success:
                api.undo(answer.json())
        assert everything(api) == before

    check()


def test_a_correction_outlasts_later_revisions_which_still_change_the_rest(api, ids):
    api.triage("correct", event=ids["p1"], place="Paltan", date=None)
    revise(api, "p1", place="Shahbag", date=dt.date(2026, 3, 12), status="cancelled")
    event = api.event_of("p1")
    assert (event["place"], event["date"], event["status"]) == ("Paltan", None, "cancelled")
    assert "Paltan" in event["title"]
    assert [found["id"] for found in api.events(q="paltan")] == [ids["p1"]]


def test_a_cancellation_after_a_status_correction_counts_and_a_repeated_invitation_does_not(api, ids):
    api.triage("correct", event=ids["p1"], status="ongoing", place="Paltan")
    api.triage("acknowledge", event=ids["p1"])
    api.send(post(PROTEST + " হবে", "again"))
    assert api.event_of("again")["status"] == "ongoing"
    api.send(post(CALLED_OFF, "off"))
    assert [api.event_of("p1")[name] for name in ("status", "place", "state")] == ["cancelled", "Paltan", "changed"]


def test_a_corrected_cancellation_stays_corrected_for_its_copies_but_not_for_a_new_one(api, ids):
    api.send(post(CALLED_OFF, "off"))
    api.triage("correct", event=ids["p1"], status="announced")
    api.send(post(CALLED_OFF, "a copy"))
    assert api.event_of("a copy")["status"] == "announced"
    api.send(post(CALLED_OFF.replace("বাতিল", "স্থগিত"), "new"))
    assert api.event_of("p1")["status"] == "cancelled"
    expire(api.database, time.time() + 1)
    assert api.event_of("p1")["status"] == "cancelled"


def test_an_event_wrongly_past_and_corrected_is_past_again_by_a_new_report_but_not_by_a_copy(api):
    report = f"আজ সকালে {SAME_PROTEST} অনুষ্ঠিত হয়েছে"
    api.send(post(report, "first"))
    api.triage("correct", event=api.event_of("first")["id"], status="announced")
    api.send(post(report, "a copy"))
    assert api.event_of("a copy")["status"] == "announced"
    api.send(post(f"আজ {SAME_PROTEST} করেছেন তারা", "new"))
    assert api.event_of("first")["status"] == "past"


def test_a_card_that_learns_its_district_is_found_by_it_and_asks_for_attention(api):
    api.send(post(PROTEST.replace("শাহবাগে ", ""), "nowhere"))
    card = api.event_of("nowhere")
    api.triage("acknowledge", event=card["id"])
    assert (card["district"], api.events(district="Dhaka")) == (None, [])
    api.send(post(PROTEST, "placed"))
    for found in (api.events(district="Dhaka"), api.events(q="dhaka")):
        assert [(it["id"], it["state"], it["place"]) for it in found] == [(card["id"], "changed", "Shahbag")]


def test_a_cancellation_that_is_merged_in_after_a_status_correction_counts(api, ids):
    api.triage("correct", event=ids["s"], status="ongoing")
    api.send(post(CALLED_OFF, "off"))
    api.triage("merge", event=ids["p1"], into=ids["s"])
    assert api.event_of("s")["status"] == "cancelled"


def test_a_postponement_after_a_date_correction_counts(api, ids):
    api.triage("correct", event=ids["p1"], date="2026-03-12", time="17:00")
    api.send(post(f"{SAME_PROTEST} স্থগিত, নতুন তারিখ ১৫ মার্চ", "moved"))
    assert (api.event_of("p1")["date"], api.event_of("p1")["time"]) == ("2026-03-15", None)


def test_an_ongoing_event_stays_on_the_day_of_its_latest_post_when_it_is_corrected(api, ids):
    revise(api, "p1", status="ongoing", date=dt.date(2026, 3, 1))
    revision = api.event_of("p1")["revision"]
    api.triage("correct", event=ids["p1"], place="Paltan")
    assert (api.event_of("p1")["day"], api.event_of("p1")["revision"]) == ("2026-03-10", revision + 1)


def test_an_acknowledged_event_asks_for_attention_only_when_its_facts_change(api, ids):
    api.triage("acknowledge", event=ids["p1"], comment="Seen")
    api.triage("correct", event=ids["p1"], time="17:00")
    api.send(post(PROTEST + "!!", "p3"))
    assert (api.event_of("p3")["state"], api.event_of("p3")["comment"]) == ("acknowledged", "Seen")
    revise(api, "p1", status="cancelled")
    assert api.event_of("p1")["state"] == "changed"
    assert ids["p1"] in [event["id"] for event in api.events(state="new")]
    assert [revision["status"] for revision in api.get(f"events/{ids['p1']}")["revisions"]] == [
        "announced",
        "cancelled",
    ]


def test_a_dismissed_event_stays_hidden_when_more_posts_come(api, ids):
    api.triage("dismiss", event=ids["p1"])
    api.send(post(PROTEST + "!!", "p3"))
    assert {event["id"] for event in api.events()} == {ids["s"], ids["m"]}
    assert api.events(state="dismissed")[0]["post_count"] == 3
    assert corrections(api.database.path) == []


def test_later_posts_on_a_merged_event_join_the_card_that_it_went_into(api, ids):
    api.triage("merge", event=ids["s"], into=ids["p1"])
    api.send(post(STRIKE + "!", "s2"))
    card = api.get(f"events/{ids['s']}")
    assert (card["id"], card["post_ids"], card["district"]) == (ids["p1"], ["p1", "p2", "s", "s2"], "Dhaka")
    assert [event["id"] for event in api.events(q="patkol")] == [ids["p1"]]


def test_a_post_that_was_split_off_stays_apart_when_it_is_delivered_again(api, ids):
    made = api.triage("split", event=ids["p1"], posts=[ids["p2 key"]])
    api.send(*POSTS, post(PROTEST + "!!", "p3"))
    assert (api.event_of("p2")["id"], api.event_of("p2")["district"]) == (made["event"], "Dhaka")
    assert api.event_of("p1")["post_ids"] == ["p1", "p3"]


def test_a_split_that_was_worked_on_is_undone_only_after_that_work(api, ids):
    split = api.triage("split", event=ids["p1"], posts=[ids["p2 key"]])
    later = api.triage("acknowledge", event=split["event"])
    assert api.http.delete(f"/api/triage/{split['id']}").status_code == 400
    api.undo(later)
    api.undo(split)
    assert api.event_of("p2")["id"] == ids["p1"]


def test_the_trainer_gets_the_latest_word_on_each_post(api, ids):
    api.triage("correct", event=ids["s"], label="religious", district=None)
    last = api.triage("correct", event=ids["s"], label="neutral")
    assert [(one.text, one.label, one.id) for one in corrections(api.database.path)] == [(STRIKE, "neutral", "s")]
    assert api.event_of("s")["state"] == "dismissed"
    api.undo(last)
    assert [(one.label, one.district, one.date) for one in corrections(api.database.path)] == [("religious", "", None)]


def test_a_missed_post_in_the_sample_gets_a_card_and_leaves_the_queue(sampling_api):
    [alert] = sampling_api.send(post(NEUTRAL, "n"))
    assert sampling_api.get("review", queue="sample", q="chaler dam")["alerts"] == [alert]
    assert sampling_api.get("review", queue="sample", q="michil")["alerts"] == []
    sampling_api.triage("review", post=f"n:{alert['digest']}", label="protesting")
    assert sampling_api.event_of("n")["label"] == "protesting"
    assert sampling_api.get("review", queue="sample")["alerts"] == []


def test_an_unsure_post_waits_in_the_queue_until_it_is_confirmed_or_turned_down(api, default_pipeline, monkeypatch):
    detect = default_pipeline.detect
    monkeypatch.setattr(default_pipeline, "detect", lambda posts: [replace(one, unsure=True) for one in detect(posts)])
    protest, strike = api.send(post(PROTEST, "p"), post(STRIKE, "s"))
    before = api.event_of("p")
    assert (api.get("review")["alerts"], before["unsure"]) == ([strike, protest], True)
    api.triage("review", post=f"p:{protest['digest']}", label="protesting")
    api.triage("review", post=f"s:{strike['digest']}", label="neutral")
    assert (api.get("review")["alerts"], api.events(state="all")) == ([], [before | {"unsure": False}])
    assert [one.label for one in corrections(api.database.path)] == ["protesting", "neutral"]


def test_labelling_a_card_takes_its_unsure_posts_out_of_the_queue(api, default_pipeline, monkeypatch):
    detect = default_pipeline.detect
    monkeypatch.setattr(default_pipeline, "detect", lambda posts: [replace(one, unsure=True) for one in detect(posts)])
    _, strike = api.send(post(PROTEST, "p/1"), post(STRIKE, "s"))
    api.triage("correct", event=api.event_of("p/1")["id"], label="neutral")
    assert api.get("review")["alerts"] == [strike]


def test_a_reported_event_shows_its_post_and_its_decision_holds_no_text(api):
    decision = api.triage("report", text="kal dekha hobe mathe", label="religious", district="Feni", date="2026-03-11")
    card = api.get(f"events/{decision['event']}")
    assert (card["district"], card["day"], card["posts"][0]["text"]) == ("Feni", "2026-03-11", "kal dekha hobe mathe")
    assert "mathe" not in str(decision)


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"action": "dismiss", "event": "nothing"}, 404),
        ({"action": "burn"}, 400),
        ({"action": "correct"}, 400),
        ({"action": "correct", "district": "Gotham"}, 400),
        ({"action": "correct", "date": "9999-12-31"}, 400),
        ({"action": "correct", "place": "  "}, 400),
        ({"action": "dismiss", "comment": "@abc " * 400}, 400),
        ({"action": "correct", "lable": "neutral"}, 400),
        ({"action": "split", "posts": ["nothing"]}, 400),
        ({"action": "merge", "into": "nothing"}, 404),
    ],
)
def test_a_bad_action_is_refused_and_stores_nothing(api, ids, fields, status):
    response = api.http.post("/api/triage", json={"event": ids["p1"]} | fields)
    assert (response.status_code, api.get("triage")["decisions"]) == (status, [])

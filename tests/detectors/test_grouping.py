import csv
import datetime as dt
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import trainer
from detectors import grouping, ledger
from detectors.grouping import Grouper, StateRecord, grouping_key, key_of
from detectors.records import DHAKA, STATUSES, Alert
from lexicons.errors import GhotonaError
from trainer.scores.bcubed import bcubed

NOW = dt.datetime(2026, 3, 9, 9, tzinfo=DHAKA)
CALL = "বকেয়া বেতনের দাবিতে কাল টঙ্গীতে শ্রমিকদের মানববন্ধন"
TEXTS = [CALL, "Tongi te beton er jonno human chain", "নদী দখলের প্রতিবাদে জেলেদের মিছিল", "মিছিল পিছিয়ে গেছে", "🔥"]


def alert(id_, text=CALL, **changes):
    facts = {"status": "announced", "district": "Gazipur", "place": "Tongi", "date": dt.date(2026, 3, 10)}
    made = Alert(str(id_), "digest", "bengali", "protesting", 0.8, False, 0.0, NOW, "test", text=text, **facts)
    return msgspec.structs.replace(made, **changes)


def events_of(*alerts):
    return Grouper().add(alerts).events


class Runner:
    """Keeps what a runner would."""

    def __init__(self):
        self.grouper, self.events, self.memberships, self.state = Grouper(), {}, {}, {}

    def add(self, alerts):
        changes = self.grouper.add(alerts)
        self.events |= {event.id: msgspec.json.encode(event) for event in changes.events}
        self.memberships |= changes.memberships
        self.state |= {record.id: record for record in changes.state}
        for record_id in changes.evicted:
            self.state.pop(record_id, None)
        return self

    def restart(self):
        self.grouper = Grouper()
        self.grouper.restore(sorted(self.state.values(), key=lambda record: record.id))
        return self

    def outcome(self):
        return self.events, self.memberships, self.state


def test_posts_in_both_scripts_find_their_events(read_facts):
    lines = (Path(trainer.__file__).parent / "data/groups/written.tsv").read_text(encoding="utf-8").splitlines()
    rows = sorted(csv.DictReader(lines, delimiter="\t"), key=lambda row: row["created_at"])
    alerts = []
    for number, row in enumerate(rows):
        posted = dt.datetime.fromisoformat(row["created_at"])
        facts = read_facts(row["text"], row["status"], posted)._asdict()
        alerts.append(alert(number, row["text"], label=row["label"], created_at=posted, **facts))
    memberships = Grouper().add(alerts).memberships
    assert bcubed([row["event"] for row in rows], [memberships[it.key] for it in alerts]).f1 > 0.95


@pytest.mark.parametrize(
    "difference",
    [{"district": "Dhaka"}, {"label": "religious"}, {"date": dt.date(2026, 3, 17)}, {"place": "Kapasia"}],
)
def test_the_same_call_for_another_place_day_or_label_is_another_event(difference):
    assert len(events_of(alert(1), alert(2, CALL + " হবে", **difference))) == 2


def test_a_post_with_no_district_joins_dhaka_or_abroad_but_never_joins_the_two():
    posts = [alert(district, district=district, place=None) for district in (None, "Dhaka", "abroad")]
    assert [(event.district, event.post_count) for event in events_of(*posts)] == [("Dhaka", 2), ("abroad", 1)]


def test_like_reports_on_every_day_do_not_keep_one_event_open():
    sites = ("কলেজের", "বাজারের", "কারখানার", "হাসপাতালের", "স্টেশনের", "মাদ্রাসার", "ব্যাংকের", "আদালতের")
    causes = ("ভাড়া", "চাঁদা", "ইজারা", "পোস্টার", "জমি", "কমিটি", "ঠিকাদারি", "মনোনয়ন")
    facts = {"status": "past", "district": None, "place": None, "date": None}
    reports = [
        alert(day, f"{site} {cause} নিয়ে দুই পক্ষের সংঘর্ষ", created_at=NOW + dt.timedelta(day), **facts)
        for day, (site, cause) in enumerate(zip(sites, causes, strict=True))
    ]
    assert max(event.last_seen - event.first_seen for event in events_of(*reports)).days < 7


def test_a_word_after_the_opening_of_another_phrase_is_still_read():
    [event] = events_of(alert(1, "আজ গাজীপুরে বিজয় মেলা", label="celebrating"))
    assert event.title.startswith("Fair")


def test_an_event_keeps_its_id_and_has_a_title_made_of_facts():
    grouper = Grouper()
    [first], [second] = grouper.add([alert(1)]).events, grouper.add([alert(2, TEXTS[1], time="16:00")]).events
    assert (first.revision, first.post_count, first.time) == (1, 1, None)
    assert (second.id, second.revision, second.post_count, second.time) == (first.id, 2, 2, "16:00")
    assert second.title == "Human chain at Tongi, Gazipur"


def test_a_cancellation_updates_its_event_and_a_late_invitation_does_not_undo_it():
    later = [NOW + dt.timedelta(hours=hours) for hours in (1, 2)]
    [event] = events_of(
        alert(1),
        alert(2, "Tongi r manobbondhon sthogito", status="cancelled", date=None, created_at=later[0]),
        alert(3, TEXTS[1], created_at=later[1]),
    )
    assert (event.status, event.date, event.post_count) == ("cancelled", dt.date(2026, 3, 10), 3)


def test_a_postponed_event_takes_its_new_date_and_can_be_announced_again():
    new = dt.date(2026, 3, 20)
    moved = [alert(1), alert(2, "শ্রমিকদের মানববন্ধন পিছিয়ে ২০ মার্চ", status="cancelled", date=new)]
    assert [(event.status, event.date) for event in events_of(*moved)] == [("cancelled", new)]
    assert [event.status for event in events_of(*moved, alert(3, TEXTS[1], date=new))] == ["announced"]


@pytest.mark.parametrize(("times", "shown"), [(["11:00", "11:00", "10:30"], "11:00"), (["11:00", "12:00"], "12:00")])
def test_an_events_time_is_the_most_named_and_of_equals_the_latest(times, shown):
    wordings = (CALL, f"{CALL} হবে সবাই আসুন", f"ভাইয়েরা, {CALL}, আগেই পৌঁছাবেন")
    [event] = events_of(*(alert(text, text, time=time) for text, time in zip(wordings, times, strict=False)))
    assert event.time == shown


def test_copies_raise_the_count_but_only_other_wordings_raise_the_confidence():
    copies = [alert(1), alert(2), alert(3, CALL + " ✊✊ https://example.org/a"), alert(4, "ভাই " + CALL)]
    [copied], [confirmed] = events_of(*copies), events_of(alert(1), alert(2, "টঙ্গীর কারখানার গেটে মজুরি চেয়ে মানববন্ধন"))
    assert (copied.post_count, copied.confidence) == (4, 0.8)
    assert confirmed.confidence > 0.8


def test_posts_with_far_dates_neither_stretch_nor_close_an_event():
    years = (1, 1970, 1995, 2150, 9999)
    far = [alert(year, created_at=dt.datetime(year, 1, 1, tzinfo=dt.UTC), date=None) for year in years]
    runner = Runner().add([alert("first"), *far, alert("last", TEXTS[1])])
    assert runner.memberships["first:digest"] == runner.memberships["last:digest"] != runner.memberships["2150:digest"]
    event = msgspec.json.decode(runner.events[runner.memberships["last:digest"]])
    assert event["first_seen"] == event["last_seen"] == NOW.isoformat()


def test_state_stays_bounded_and_small_and_holds_no_text(monkeypatch):
    monkeypatch.setattr(ledger, "MAX_PAGES", 3)
    viral = [alert(f"v{number}", f"{CALL} {number}") for number in range(600)]
    days = [dt.date(2027, 1, 1) + dt.timedelta(10 * number) for number in range(200)]
    runner = Runner().add([*viral, *(alert(day, date=day) for day in days)])
    assert len(runner.events) == 201
    assert len(runner.state) == grouping.MAX_OPEN_EVENTS + 3
    assert max(len(record.data) for record in runner.state.values()) < 4096
    assert not any("বেতন".encode() in record.data or b"betn" in record.data for record in runner.state.values())
    assert {key_of(record_id) for record_id in runner.state} == {grouping_key(viral[0])}
    assert runner.restart().grouper.add(viral[-50:]).events == []  # though their event was evicted


def test_a_dropped_key_is_forgotten_and_the_others_are_not():
    grouper, alerts = Grouper(), [alert(1), alert(2, district="Dhaka")]
    grouper.add(alerts)
    grouper.drop(grouping_key(alerts[0]))
    assert [event.district for event in grouper.add(alerts).events] == ["Gazipur"]


@pytest.mark.parametrize(("record", "problem"), [((b"\x01",), "damaged"), ((b"", 99), "newer")])
def test_unreadable_state_is_refused(record, problem):
    with pytest.raises(GhotonaError, match=problem):
        Grouper().restore([StateRecord("key", "key/id", *record)])


FIELDS = st.fixed_dictionaries(
    {
        "text": st.sampled_from(TEXTS) | st.text(max_size=20) | st.none(),
        "label": st.sampled_from(["protesting", "protesting", "neutral"]),
        "district": st.sampled_from(["Gazipur", "Gazipur", "Dhaka", "abroad", None]),
        "place": st.sampled_from(["Tongi", "Kapasia", None]),
        "status": st.sampled_from(STATUSES),
        "date": st.none() | st.dates(dt.date(2026, 3, 9), dt.date(2026, 3, 11)) | st.dates(),
        "created_at": st.sampled_from([None, NOW, NOW - dt.timedelta(hours=8)])
        | st.datetimes(timezones=st.timezones()),
    }
)
ALERTS = st.lists(FIELDS, max_size=25).map(lambda rows: [alert(number, **row) for number, row in enumerate(rows)])


@settings(max_examples=60)
@given(ALERTS, st.integers(1, 5), st.booleans())
def test_batching_restarts_and_repeats_change_nothing(alerts, size, restarts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grouping, "MAX_OPEN_EVENTS", 3)
        patch.setattr(ledger, "PAGE_ENTRIES", 4)
        runner = Runner()
        for start in range(0, len(alerts), size):
            runner.add(alerts[max(0, start - 2) : start + size])
            if restarts:
                runner.restart()
        assert runner.outcome() == Runner().add(alerts).outcome()
        repeated = runner.grouper.add(alerts)
    assert (repeated.events, repeated.state, repeated.memberships) == ([], [], runner.memberships)


@settings(max_examples=60)
@given(ALERTS)
def test_each_event_alert_is_counted_once_whatever_other_keys_hold(alerts):
    changes = Grouper().add(alerts)
    assert changes.memberships.keys() == {it.key for it in alerts if it.is_event}
    members = list(changes.memberships.values())
    assert {event.id: event.post_count for event in changes.events} == {id_: members.count(id_) for id_ in members}
    alone = events_of(*(it for it in alerts if it.district == "Gazipur"))
    assert alone == [event for event in changes.events if event.district == "Gazipur"]


def test_a_cancellation_that_names_a_second_day_moves_its_event_and_one_for_another_day_does_not():
    off = {"status": "cancelled", "date": dt.date(2026, 3, 17)}
    [event] = events_of(alert(1), alert(2, f"{CALL} স্থগিত। সেটি হবে ১৭ মার্চ", **off))
    assert (event.status, event.date) == ("cancelled", off["date"])
    assert len(events_of(alert(1), alert(2, CALL.replace("কাল", "১৭ মার্চ") + " স্থগিত", **off))) == 2

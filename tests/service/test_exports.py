import csv
import datetime as dt
import io
import json
from pathlib import Path
from xml.etree import ElementTree

import icalendar
import jsonschema
import msgspec
import pytest
from click.testing import CliRunner

from ghotona.cli import main
from ghotona.schemas import schema_files
from stream.service.cap import NAMESPACE
from stream.service.exports import FORMATS
from stream.triage.records import Card
from tests.fixtures.service import MAHFIL, PROTEST, STRIKE, post

SCHEMAS = Path(__file__).parents[2] / "docs/schemas"
PLACE = '=1+1, "পল্টন" <&>;'
CAP = {"": NAMESPACE}


@pytest.fixture
def loaded(api):
    api.send(post(PROTEST, "p"), post(STRIKE, "s"), post(MAHFIL, "m"))
    api.triage("correct", event=api.event_of("p")["id"], place=PLACE, time="16:30", comment="+cmd\x00|\n")
    api.triage("correct", event=api.event_of("s")["id"], status="cancelled", time=None, date="2026-03-12")
    api.triage("correct", event=api.event_of("m")["id"], district=None, place=None, date=None)
    return api


def exported(api, name, **filters):
    return api.http.get("/api/export", params={"format": name} | filters).raise_for_status().content


def test_csv_has_the_mark_that_excel_needs_and_runs_no_formula(loaded):
    content = exported(loaded, "csv", district="Dhaka")
    [row] = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert content.startswith(b"\xef\xbb\xbfid,")
    assert (row["place"], row["comment"], row["first_seen"]) == (f"'{PLACE}", "'+cmd |", "2026-03-10 10:00:00")


@pytest.mark.parametrize("event_id", ["1234567890123456", "12345678901234e5"])
def test_csv_keeps_an_id_that_looks_like_a_number_as_text(loaded, event_id):
    card = msgspec.convert(loaded.event_of("p") | {"id": event_id}, Card)
    assert list(FORMATS["csv"].write([card], dt.datetime.now(dt.UTC)))[1].startswith(f"'{event_id},".encode())


def test_json_lines_are_the_events_of_the_api(loaded):
    assert [json.loads(line) for line in exported(loaded, "jsonl").splitlines()] == loaded.events()


def test_geojson_puts_longitude_first_and_guesses_no_point(loaded):
    points = {
        one["properties"]["district"]: one["geometry"] for one in json.loads(exported(loaded, "geojson"))["features"]
    }
    assert (points["Dhaka"]["coordinates"], points[None]) == (pytest.approx([90.4, 23.75], abs=0.15), None)


def test_the_calendar_has_dated_events_with_their_times_and_cancellations(loaded):
    protest, strike = icalendar.Calendar.from_ical(exported(loaded, "ics", **{"from": "2026-01-01"})).walk("VEVENT")
    assert (protest.start, protest["location"]) == (dt.datetime(2026, 3, 11, 10, 30, tzinfo=dt.UTC), f"{PLACE}, Dhaka")
    assert (strike["dtstart"].dt, strike["status"]) == (dt.date(2026, 3, 12), "CANCELLED")


def test_cap_has_the_elements_of_the_standard_in_its_order(loaded):
    alert = ElementTree.fromstring(exported(loaded, "cap", district="Dhaka"))
    assert " ".join(element.tag.removeprefix(f"{{{NAMESPACE}}}") for element in alert.iter()) == (
        "alert identifier sender sent status msgType scope restriction info category event responseType urgency "
        "severity certainty onset headline description parameter valueName value area areaDesc circle"
    )
    assert alert.findtext("info/onset", namespaces=CAP) == "2026-03-11T16:30:00+06:00"
    assert alert.findtext("info/area/areaDesc", namespaces=CAP) == f"{PLACE}, Dhaka"
    assert len(alert.findtext("sent", namespaces=CAP)) == len("2026-03-11T16:30:00+06:00")


@pytest.mark.parametrize("name", FORMATS)
def test_no_format_holds_a_post_or_a_dismissed_event(loaded, name):
    loaded.triage("dismiss", event=loaded.event_of("s")["id"])
    content = exported(loaded, name).decode()
    assert ("Dhaka" in content, "Khulna" in content, "শিক্ষার্থী" in content) == (True, False, False)


def test_the_command_gives_the_same_file_as_the_console(loaded, tmp_path):
    arguments = ["export", "--home", str(tmp_path), "--label", "protesting", "--to", "2026-03-11"]
    assert CliRunner().invoke(main, [*arguments, "-o", str(tmp_path / "out.csv")]).exit_code == 0
    assert (tmp_path / "out.csv").read_bytes() == exported(loaded, "csv", label="protesting", to="2026-03-11")
    assert json.loads(CliRunner().invoke(main, arguments).stdout)["post_ids"] == ["p"]


def test_the_command_says_when_there_is_no_database_and_makes_none(tmp_path):
    result = CliRunner().invoke(main, ["export", "--home", str(tmp_path)])
    assert (result.exit_code, "ghotona run" in result.output, list(tmp_path.iterdir())) == (1, True, [])


def test_the_published_schemas_are_current():
    assert {path.name: path.read_bytes() for path in SCHEMAS.iterdir()} == schema_files(), "Run `make schemas`."


def test_what_the_api_answers_fits_the_schemas(loaded):
    loaded.http.post("/api/posts", content="{")
    records = {
        "alert": loaded.get("alerts")["alerts"],
        "card": loaded.events(),
        "event": loaded.events(),
        "decision": loaded.get("triage")["decisions"],
        "correction": list(loaded.get("corrections")["corrections"].values()),
        "dead-letter": loaded.get("dead-letters")["dead_letters"],
    }
    for name, some in records.items():
        validator = jsonschema.Draft202012Validator(json.loads(schema_files()[f"{name}.json"]))
        assert {validator.is_valid(record) for record in some} == {True}
        assert not validator.is_valid({})

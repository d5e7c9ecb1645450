import pytest
from hypothesis import given
from hypothesis import strategies as st

from ghotona.console.showing import excerpt, marked
from tests.fixtures.service import MAHFIL, PROTEST, STRIKE, just_now, post


@pytest.fixture
def loaded(api):
    api.send(post(PROTEST, "p"), post(STRIKE, "s", "2026-03-01T10:00:00+06:00"), post(MAHFIL, "m"))
    return api


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"q": "michil"}, "p"),
        ({"q": "মিছিল"}, "p"),
        ({"q": "bikkhobh"}, "ps"),
        ({"q": "bikkhobh KHULNA"}, "s"),
        ({"q": "ঢাকা"}, "p"),
        ({"q": "shromik"}, "s"),
        ({"q": "manabbandhan"}, "s"),
        ({"q": '" OR * NEAR('}, ""),
        ({"label": "religious"}, "m"),
        ({"district": "Khulna"}, "s"),
        ({"district": "unknown"}, ""),
        ({"status": "cancelled"}, ""),
        ({"from": "2026-03-11"}, "mp"),
        ({"to": "2026-03-02"}, "s"),
        ({"from": "2026-03-03", "status": "current", "label": ""}, "mp"),
    ],
)
def test_filters_and_search_in_either_script_find_the_right_events(loaded, filters, found):
    answer = loaded.get("events", **filters)
    assert "".join(sorted(event["post_ids"][0] for event in answer["events"])) == found
    assert answer["total"] == len(found)


def test_no_search_text_breaks_the_query(loaded):
    @given(st.text(max_size=30))
    def check(text):
        assert loaded.get("events", q=text)["total"] <= 3

    check()


@pytest.mark.parametrize(
    "query", ["from=soon", "limit=0", "offset=-1", "label=riot", "district=Gotham", f"q={'a' * 201}"]
)
def test_a_bad_parameter_is_named(api, query):
    response = api.http.get(f"/api/events?{query}")
    assert (response.status_code, query.partition("=")[0] in response.json()["error"]) == (400, True)


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
def test_the_ends_of_the_calendar_still_give_a_page(loaded, day):
    assert loaded.http.get("/", params={"from": day}).status_code == 200


def test_an_old_archive_opens_on_its_own_days_whatever_a_stray_date_or_a_report_says(loaded):
    loaded.send(post(STRIKE, "stray", "2199-01-01T10:00:00+06:00"))
    loaded.triage("report", text="kal dekha hobe mathe", label="protesting", date="2026-03-11")
    page = loaded.http.get("/").text
    assert "as of Tue 10 Mar 2026" in page
    assert loaded.event_of("p")["id"] in page
    assert loaded.event_of("s")["id"] not in page


def test_a_live_feed_opens_on_today(loaded):
    loaded.send(post(STRIKE, "now", just_now()))
    page = loaded.http.get("/").text
    assert ("Tomorrow, " in page, "as of" in page, page.count('class="item')) == (True, False, 1)


def test_evidence_is_marked_as_whole_words_and_everything_is_escaped():
    assert marked("মেলা ঝামেলা <b> a&b", ["মেলা", "a&b"]) == "<mark>মেলা</mark> ঝামেলা &lt;b&gt; <mark>a&amp;b</mark>"


def test_the_excerpt_of_a_long_post_is_the_part_with_its_evidence():
    shown = excerpt("onek kotha " * 100 + "kal michil hobe " + "aro kotha " * 100, ["michil"])
    assert (shown[0], "kal michil hobe" in shown, shown[-1], len(shown) < 180) == ("…", True, "…", True)


@pytest.mark.parametrize(
    ("typed", "district"),
    [("Chittagong", "Chattogram"), ("comilla", "Cumilla"), ("বগুড়া", "Bogura"), ("coxs bazar", "Cox's Bazar")],
)
def test_any_name_of_a_district_works_in_corrections_filters_and_search(loaded, typed, district):
    loaded.triage("correct", event=loaded.event_of("s")["id"], district=typed)
    for filters in ({"district": typed}, {"district": district.upper()}, {"q": typed}):
        assert [event["district"] for event in loaded.events(**filters)] == [district]

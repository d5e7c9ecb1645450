"""The console's main paths, in Chromium, against the real command."""

import shutil
import time
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from ghotona.console.pages import PAGE_SIZE
from stream.service.runner import LAST_ARRIVAL
from stream.store.database import Database, set_note
from tests.fixtures.service import MAHFIL, NEUTRAL, PROTEST, STRIKE, post

HTML = '<img src=x onerror="document.title=1"><script>document.title=1</script> "><b>'
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("The browser tests need Chromium.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture
def served(serve):
    served = serve("--neutral-sample", 1)
    served.send(
        post(PROTEST, "p1"), post(PROTEST + "!", "p2"), post(STRIKE, "s"), post(MAHFIL, "m"), post(NEUTRAL, "n")
    )
    return served


@pytest.fixture
def page(browser, served):
    """Fails its test on a script's error, a breach of the content policy, or a request to another host."""
    faults = []
    with browser.new_context(base_url=served.url) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(served.url) or faults.append(request.url))
        page.goto("/")
        yield page
    assert faults == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_search_and_filters_stay_in_the_address_and_new_posts_appear_by_themselves(page, served):
    cards = page.locator(".card")
    expect(cards).to_have_count(3)
    press(page, "/")
    expect(page.get_by_label("Search")).to_be_focused()
    page.keyboard.type("bikkhobh")
    expect(page).to_have_url("/?q=bikkhobh")
    expect(cards).to_have_count(2)
    page.locator(".chips").get_by_text("Khulna").click()
    expect(cards).to_have_count(1)
    page.reload()
    expect(page.get_by_label("Search")).to_have_value("bikkhobh")
    expect(cards).to_contain_text(["1 post"])
    served.send(post(STRIKE + "!", "s2"))
    expect(cards).to_contain_text(["2 posts"])
    with page.expect_download() as download:
        page.get_by_text("Export").click()
        page.get_by_text("CSV for Excel").click()
    assert [row.count("Khulna") > 0 for row in download.value.path().read_text().splitlines()] == [False, True]
    page.go_back()
    expect(cards).to_have_count(2)
    served.stop()
    expect(page.get_by_text("The service does not answer.")).to_be_visible()


def test_every_triage_action_works_by_keyboard_and_is_undone(page, served):
    before, cards = served.events(), page.locator(".card")
    press(page, "j", "s")
    expect(page.locator("#split")).to_be_visible()
    press(page, "Space", "Enter")
    expect(cards).to_have_count(4)
    press(page, "u")
    expect(cards).to_have_count(3)

    press(page, "a")
    expect(page.locator("#acknowledge input")).to_be_focused()
    served.send(post(NEUTRAL, "a post that comes while the dialog is open"))
    page.keyboard.type("Told the desk")
    press(page, "Enter")
    expect(cards.first).to_contain_text("Told the desk")
    expect(cards.nth(1)).to_have_attribute("aria-current", "true")

    press(page, "z", "c")
    page.locator("#correct").get_by_label("Place").fill("Town Hall")
    press(page, "Enter")
    expect(cards.nth(1)).to_contain_text("Town Hall")
    expect(cards.nth(1)).to_contain_text("silenced")
    assert served.get("triage")["decisions"][0]["request"] == {
        "action": "correct", "event": before[1]["id"], "place": "Town Hall", "comment": ""
    }  # fmt: skip

    press(page, "m", "j", "m", "Escape")
    expect(cards).to_have_count(2)
    press(page, "d", "n")
    expect(cards).to_have_count(0)
    press(page, *"uuuuuu")
    expect(page.locator(".card.new")).to_have_count(3)
    assert served.events() == before


def test_deciding_on_a_pages_last_card_goes_on_to_the_next_page(page, served):
    for number in range(PAGE_SIZE - 1):
        served.triage("report", text=f"report {number}", label="protesting", date="2026-03-11")
    ids = [event["id"] for event in served.events(**{"from": "2026-03-11"})]
    page.goto(f"/?from=2026-03-11&event={ids[PAGE_SIZE - 1]}")
    press(page, "d")
    expect(page.locator(".detail")).to_have_attribute("data-event", ids[PAGE_SIZE])
    press(page, "a")
    expect(page.locator("#acknowledge input")).to_be_focused()
    press(page, "Enter")
    expect(page.locator(".detail")).to_have_attribute("data-event", ids[PAGE_SIZE + 1])


def test_html_in_a_post_or_a_comment_stays_text_on_every_page(page, served):
    served.send(post(f"{PROTEST} {HTML}".replace("শাহবাগে", "বরিশালে"), HTML), post(f"{NEUTRAL} {HTML}"))
    served.http.post("/api/posts", json=post(HTML, created_at="never"))
    event = served.event_of(HTML)["id"]
    served.triage("correct", event=event, place=HTML, comment=HTML)
    for path in (f"/?event={event}", "/activity", "/review?queue=sample", "/add"):
        page.goto(path)
        if path == "/add":
            page.locator("#try textarea").fill(f"{PROTEST} {HTML}")
            page.get_by_role("button", name="Try").click()
            expect(page.locator("#tried mark").first).to_be_visible()
        expect(page.locator("main")).to_contain_text(HTML)
        expect(page.locator("img, body script")).to_have_count(0)


def test_an_analyst_reviews_a_post_reports_another_and_uploads_an_archive(page, served):
    page.goto("/review?queue=sample")
    press(page, "j", "2")
    expect(page.get_by_text("There is nothing to review.")).to_be_visible()
    assert served.event_of("n")["label"] == "protesting"

    page.get_by_role("link", name="Add posts").click()
    page.locator("#report textarea").fill("kal dekha hobe mathe")
    page.locator("#report").get_by_label("District").select_option("Feni")
    page.get_by_role("button", name="Report").click()
    page.get_by_role("link", name="Open").click()
    expect(page.locator(".detail")).to_contain_text("kal dekha hobe mathe")

    page.goto("/add")
    rows = f"text;date\n{STRIKE};2024-07-14 09:00\n".encode()
    page.locator("[type=file]").set_input_files({"name": "july.csv", "mimeType": "text/csv", "buffer": rows})
    page.get_by_role("button", name="Upload").click()
    page.get_by_role("link", name="Open at its last day").click()
    expect(page.locator(".card")).to_contain_text(["15 Jul 2024"])


def test_a_failed_upload_opens_the_fields_that_help_and_names_them(page):
    page.goto("/add")
    expect(page.get_by_label("Text column")).to_be_hidden()
    page.locator("[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b"n,kotha\n1,ek\n"})
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("#loads .error")).to_contain_text("Name the text column in “Text column”")
    expect(page.get_by_label("Text column")).to_be_visible()


def test_on_a_phone_nothing_overflows(page):
    page.set_viewport_size({"width": 360, "height": 740})
    for path in ("/add", "/activity", "/review?queue=sample", "/"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator(".card").first.click()
    expect(page.locator(".detail mark").first).to_be_in_viewport()
    page.get_by_role("link", name="Close").click()
    expect(page.locator(".card").first).to_be_in_viewport()


def test_another_site_in_the_same_browser_can_neither_read_nor_post(browser, served, serve):
    other = serve(home="other")
    with browser.new_context(bypass_csp=True) as context:
        page = context.new_page()
        page.goto(f"{other.url}/healthz")
        send = "([url, body]) => fetch(url, {method: 'POST', mode: 'no-cors', body}).then(() => 'sent', () => 'sent')"
        for url in (served.url, other.url):
            page.evaluate(send, [f"{url}/api/posts", '{"id": "planted", "text": "kal michil"}'])
        assert (
            page.evaluate("(url) => fetch(url).then(() => 'read', () => 'refused')", f"{served.url}/api/events")
            == "refused"
        )
    assert ["planted" in str(one.get("alerts")) for one in (served, other)] == [False, True]


def test_it_says_when_the_feed_has_stopped_and_when_it_is_back(browser, serve, tmp_path):
    served = serve()
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(served.url)
        expect(page.get_by_text("There are no events yet.")).to_be_visible()
        with closing(Database(tmp_path / "home" / "ghotona.db")) as database, database.write() as db:
            set_note(db, LAST_ARRIVAL, time.time() - 16 * 60)
        expect(page.get_by_text("The feed has stopped.")).to_be_visible()
        served.send(post(STRIKE))
        expect(page.get_by_text("Feed is live")).to_be_visible()

from contextlib import closing

import pytest
from click.testing import CliRunner

from ghotona.cli import main
from tests.fixtures.service import PROTEST, InProcess, post

TOKEN = "a-token-for-tests"
FOREIGN = {
    "rebound name": {"Host": "site.example:8000"},
    "name that begins alike": {"Host": "localhost.site.example"},
    "other origin": {"Origin": "https://site.example"},
    "other local port": {"Origin": "http://localhost:3000"},
    "hidden origin": {"Origin": "null"},
    "cross-site fetch": {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    "same-site fetch": {"Sec-Fetch-Site": "same-site"},
}


@pytest.fixture
def guarded(tmp_path, default_pipeline):
    with closing(InProcess(tmp_path, default_pipeline, token=TOKEN, public_url="https://events.example")) as running:
        yield running.http


@pytest.mark.parametrize("headers", FOREIGN.values(), ids=FOREIGN)
def test_another_site_can_neither_read_nor_write(api, headers):
    assert api.http.get("/api/events", headers=headers).status_code == 403
    assert api.http.post("/api/posts", json=post(PROTEST), headers=headers).status_code == 403
    assert api.events() == []


@pytest.mark.parametrize(
    "headers",
    [
        {"Content-Type": "application/x-www-form-urlencoded"},  # as `curl -d` sends
        {"Host": "[::1]:8000"},
        {"Host": "127.0.0.1:8000", "Origin": "http://127.0.0.1:8000", "Sec-Fetch-Site": "same-origin"},
    ],
)
def test_programs_and_our_own_page_can_post(api, headers):
    assert api.http.post("/api/posts", content='{"text": "kal michil"}', headers=headers).status_code == 200


def test_a_link_from_another_site_opens_the_page_which_cannot_be_framed_or_cached(api):
    response = api.http.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    policy = response.headers["content-security-policy"]
    assert (response.status_code, response.headers["cache-control"]) == (200, "no-store")
    assert ("default-src 'none'" in policy, "frame-ancestors 'none'" in policy, "unsafe" in policy) == (
        True,
        True,
        False,
    )


@pytest.mark.parametrize("path", ["/", "/api/events", "/api/export", "/metrics", "/static/base.css"])
def test_with_a_token_everything_needs_it_as_bearer_or_password(guarded, path):
    wrong = [{}, {"Authorization": "Bearer wrong"}, {"Authorization": "Basic !"}, {"Authorization": TOKEN}]
    assert [guarded.get(path, headers=headers).status_code for headers in wrong] == [401] * 4
    assert guarded.get(path, headers={"Authorization": f"Bearer {TOKEN}", "Host": "any.example"}).status_code == 200
    assert guarded.get(path, auth=("anyone", TOKEN)).status_code == 200


def test_a_browser_that_holds_the_token_still_serves_no_other_site(guarded):
    def status(origin):
        return guarded.post("/api/posts", json=post(PROTEST), auth=("", TOKEN), headers={"Origin": origin}).status_code

    assert (status("https://site.example"), status("https://events.example")) == (403, 200)


def test_probes_need_no_token(guarded):
    assert [guarded.get(path).text for path in ("/healthz", "/readyz")] == ["alive\n", "ready\n"]


@pytest.mark.parametrize("command", ["run", "console"])
def test_off_loopback_it_refuses_to_start_without_a_token(command, tmp_path):
    result = CliRunner().invoke(main, [command, "--host", "0.0.0.0", "--port", "0", "--home", str(tmp_path)])
    assert (result.exit_code, "GHOTONA_TOKEN" in result.output) == (1, True)

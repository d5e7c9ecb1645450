import datetime as dt
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lexicons.errors import GhotonaError
from stream.service.notification import Alertmanager, Webhook
from tests.fixtures.deploy import program
from tests.fixtures.service import MAHFIL, PROTEST, STRIKE, eventually, just_now, post

LINK = "http://localhost/?event="


@pytest.fixture
def hook():
    """A webhook that keeps what it gets in `.bodies`, and answers `.status`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if server.status == 200:
                server.bodies.append(body)
            self.send_response(server.status)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies, server.status, server.url = [], 200, f"http://127.0.0.1:{server.server_port}/secret"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def alertmanager(start_server, tmp_path, hook):
    """A real one, which passes protests on to the webhook at once."""
    protests = {"receiver": "hook", "matchers": ['label="protesting"']}
    route = {"receiver": "nobody", "group_wait": "0s", "group_interval": "1s", "routes": [protests]}
    receivers = [{"name": "nobody"}, {"name": "hook", "webhook_configs": [{"url": hook.url}]}]
    (config := tmp_path / "alertmanager.yml").write_text(json.dumps({"route": route, "receivers": receivers}))
    flags = [f"--config.file={config}", f"--storage.path={tmp_path}", "--cluster.listen-address="]
    return start_server(program("alertmanager", "prometheus-alertmanager"), *flags)


def now():
    return dt.datetime.now(dt.UTC)


def firing(alertmanager):
    return {(one["labels"]["district"], one["labels"]["status"]) for one in alertmanager.get("/api/v2/alerts").json()}


def test_the_service_pages_through_alertmanagers_routing_with_no_text(serve, alertmanager, hook):
    served = serve("--alertmanager", alertmanager.base_url, "--public-url", "https://events.example/")
    served.send(post(STRIKE, "old"), post(PROTEST, "p", just_now()), post(MAHFIL, "m", just_now()))
    [alert], event = eventually(lambda: hook.bodies)[0]["alerts"], served.event_of("p")
    assert (alert["labels"]["event"], alert["annotations"]["summary"]) == (event["id"], event["title"])
    assert alert["generatorURL"] == f"https://events.example/?event={event['id']}"
    assert firing(alertmanager) == {("Dhaka", "announced"), ("Sylhet", "announced")}
    assert "শিক্ষার্থী" not in str(alertmanager.get("/api/v2/alerts").json())


def test_triage_resolves_an_alert_undo_brings_it_back_and_a_change_replaces_it(api, alertmanager):
    receiver = Alertmanager(str(alertmanager.base_url), api.database, LINK)
    api.send(post(PROTEST, "p", just_now()))

    def synced():
        receiver.sync(now())
        return firing(alertmanager)

    for action in ("silence", "dismiss", "acknowledge"):
        assert synced() == {("Dhaka", "announced")}
        decision = api.triage(action, event=api.event_of("p")["id"])
        assert synced() == set()
        api.undo(decision)
    synced()
    api.triage("correct", event=api.event_of("p")["id"], status="cancelled")
    assert synced() == {("Dhaka", "cancelled")}


def test_the_webhook_hears_once_of_an_event_and_again_when_its_facts_change(api, hook):
    def sync():
        Webhook(hook.url, api.database, LINK).sync(now())  # a new one each time, as after a restart

    api.send(post(PROTEST, "p", just_now()))
    sync()
    api.send(post(PROTEST + "!", "p2", just_now()))
    sync()
    api.triage("correct", event=api.event_of("p")["id"], status="cancelled", comment="private remark")
    sync()
    assert [(body["status"], body["post_count"]) for body in hook.bodies] == [("announced", 1), ("cancelled", 2)]
    assert hook.bodies[0]["link"] == LINK + api.event_of("p")["id"]
    assert "private remark" not in str(hook.bodies)


def test_a_failed_send_is_tried_again_and_its_message_hides_the_address(api, hook):
    receiver, hook.status = Webhook(hook.url, api.database, LINK), 500
    api.send(post(PROTEST, "p", just_now()))
    with pytest.raises(GhotonaError, match="answered 500") as failure:
        receiver.tend()
    hook.status = 200
    receiver.tend()
    assert (len(hook.bodies), "secret" in str(failure.value)) == (1, False)


@pytest.mark.parametrize("days_ago", [2, 300, -300, None])
def test_a_post_that_is_old_undated_or_from_the_future_pages_nobody(api, hook, days_ago):
    api.send(post(PROTEST, "p", days_ago and (now() - dt.timedelta(days_ago)).isoformat()))
    api.triage("correct", event=api.event_of("p")["id"], date=str(now().date() + dt.timedelta(5)))
    Webhook(hook.url, api.database, LINK).sync(now())
    assert hook.bodies == []

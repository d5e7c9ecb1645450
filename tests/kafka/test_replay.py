import datetime as dt
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from deploy.kafka.broker import free_port
from deploy.kafka.rig import GHOTONA, wait_for
from detectors.records import Post
from ghotona.cli import main
from lexicons.errors import GhotonaError
from stream.destinations import Service
from stream.kafka.reading import read_all
from stream.replay import paced

START = dt.datetime(2026, 3, 1, tzinfo=dt.UTC)


def sent_at(seconds, speed):
    """When each post leaves, on a clock that only sleeping moves."""
    now = [0]
    posts = [Post("x", str(n), None if s is None else START + dt.timedelta(seconds=s)) for n, s in enumerate(seconds)]
    batches = paced([posts[:2], posts[2:]], speed, lambda: now[0], lambda wait: now.append(now.pop() + wait))
    return {post.id: now[0] for batch in batches for post in batch}


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [
        ([0, 10, None, 30], [0, 1, 1, 3]),
        ([30, 20, 0], [0, 1, 3]),
        ([0, 10**9, 10, 20], [0, 60, 60, 61]),
    ],
    ids=["forwards", "newest first", "a stray date"],
)
def test_paced_posts_keep_their_gaps(seconds, expected):
    assert list(sent_at(seconds, speed=10).values()) == expected


@given(st.lists(st.none() | st.integers(0, 10**6)))
def test_pacing_keeps_every_post_in_order(seconds):
    assert list(sent_at(seconds, speed=100)) == [str(number) for number in range(len(seconds))]


@pytest.mark.parametrize(("flags", "records"), [([], 1), (["--posts-per-record=1"], 3)])
def test_replay_masks_and_drops_authors_and_links_before_kafka(cluster, kafka_flags, flags, records):
    post = {"text": "call 01712345678", "author": "Some Name", "url": "https://example.org/some.name"}
    lines = "".join(json.dumps(post | {"id": number}) + "\n" for number in range(3))
    assert CliRunner().invoke(main, ["replay", "-", *kafka_flags, *flags], input=lines).exit_code == 0
    values = [record.value for record in read_all(cluster, "posts")]
    assert len(values) == records
    assert sorted(b"\n".join(values).splitlines()) == [b'{"text":"call <phone>","id":"%d"}' % n for n in range(3)]


def test_a_busy_service_is_asked_again_and_a_refusal_is_reported():
    answers = [429, 503, 200, 401]

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(answers.pop(0))
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with pytest.raises(GhotonaError, match=r"401.*GHOTONA_TOKEN"):
            Service(f"127.0.0.1:{server.server_port}", None).send([b"first", b"second"])
        server.shutdown()
    assert answers == []


def test_a_running_service_takes_a_replay_and_its_own_dead_letters_again(tmp_path):
    port = free_port()
    url, home = f"http://127.0.0.1:{port}", ["--home", str(tmp_path)]
    with subprocess.Popen([*GHOTONA, "run", f"--port={port}", *home]) as service:
        try:
            replay = ["replay", "-", "--to", url]
            wait_for(lambda: CliRunner().invoke(main, replay, input='{"text": "one"}').exit_code == 0, "the service")
            httpx.post(f"{url}/api/posts", json={"text": "two", "created_at": "some day"})
            listed = CliRunner().invoke(main, ["dead-letters", "list", *home])
            assert json.loads(listed.stdout)["reason"] == "bad_time"
            resent = CliRunner().invoke(main, ["dead-letters", "resend", "--to", url, *home])
            assert (resent.exit_code, "stay listed until they expire" in resent.stderr) == (0, True)
            assert "ghotona_delay_seconds_count 2.0" in httpx.get(f"{url}/metrics").text
        finally:
            service.terminate()

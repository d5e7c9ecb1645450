"""The embedded service over HTTP: pages with 100,000 events stored, and ingest. `python -m benchmarks.service DATA`"""

import datetime as dt
import http.client
import itertools
import math
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import quote

import msgspec

from benchmarks.posts import distinct_posts
from detectors.grouping import Grouper
from detectors.records import Alert, Event, Post
from ghotona.loading import open_pipeline
from stream.store import events
from stream.store.alerts import add_alerts
from stream.store.cards import refresh_cards
from stream.store.database import FILE_NAMES, Database

EVENTS = 100_000
LIMIT_MS = 200
_TRIES = 9
_LAST_DAY = dt.datetime(2026, 6, 30, 6, tzinfo=dt.UTC)
_DAYS = 240
PAGES = {
    "first view": "/",
    "a card with its posts": "/?event=0000000000000007",
    "one day": "/?from=2026-03-08&to=2026-03-08",
    "all days": "/?from=2020-01-01",
    "the last page of all days": f"/?from=2020-01-01&offset={EVENTS - 60}",
    "label, district and status": "/?label=protesting&district=Dhaka&status=past",
    "search: a common word": f"/?q={quote('বিক্ষোভ')}",
    "search: Banglish, two words": "/?q=manabbandhan+dabite",
    "search: a rare word": "/?q=rohinga",
    "search: two letters": "/?q=bi",
    "search: nothing found": "/?q=zzqqzz",
    "unsure queue": "/review",
    "unsure queue, searched": "/review?q=zzqqzz",
    "API, 100 events": "/api/events?q=michil",
}


def fill(path: Path, alerts: Sequence[Alert]) -> None:
    """Real events with their posts, repeated under new ids and spread over eight months until there are enough."""
    found = Grouper().add(alerts)
    posts_of: dict[str, list[Alert]] = {event.id: [] for event in found.events}
    for alert in alerts:
        if alert.key in found.memberships:
            posts_of[found.memberships[alert.key]].append(alert)
    originals = itertools.cycle(found.events)
    with closing(Database(path)) as database:
        for start in range(0, EVENTS, 5_000):
            made: list[Event] = []
            posts: dict[str, list[Alert]] = {}
            for number, event in zip(range(start, start + 5_000), originals, strict=False):
                seen, id_ = _LAST_DAY - dt.timedelta(number % _DAYS), f"{number:016x}"
                date = event.date and seen.date() + dt.timedelta(3 * (event.status == "announced"))
                made.append(msgspec.structs.replace(event, id=id_, date=date, first_seen=seen, last_seen=seen))
                posts[id_] = [msgspec.structs.replace(post, id=f"{number}-{post.id}") for post in posts_of[event.id]]
            with database.write() as db:
                add_alerts(db, [post for some in posts.values() for post in some], time.time())
                events.add_events(db, made, time.time())
                events.add_memberships(db, {post.key: id_ for id_, some in posts.items() for post in some})
                refresh_cards(db, posts)


@contextmanager
def service(home: Path) -> Iterator[int]:
    command = [sys.executable, "-m", "ghotona", "run", "--port", "0", "--home", str(home)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = process.stderr.readline() if process.stderr else ""
            if not (port := re.search(r"127.0.0.1:(\d+)", line)):
                raise SystemExit(line)
            yield int(port[1])
        finally:
            process.terminate()


def timed(port: int, path: str, bodies: Sequence[bytes | None]) -> list[float]:
    """Milliseconds for each request, one after another on one connection."""
    times = []
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        for body in bodies:
            started = time.perf_counter()
            connection.request("POST" if body else "GET", path, body)
            content = (response := connection.getresponse()).read()
            if response.status != 200:
                raise SystemExit(f"{path} answered {response.status}: {content[:200]!r}")
            times.append(1000 * (time.perf_counter() - started))
    return times


def measure_pages(home: Path) -> bool:
    print(f"\n| with {EVENTS:,} events | median ms | slowest of {_TRIES} |\n| --- | --- | --- |")
    medians = []
    with service(home) as port:
        for name, path in PAGES.items():
            times = timed(port, path, [None] * _TRIES)
            medians.append(statistics.median(times))
            print(f"| {name} | {medians[-1]:.0f} | {max(times):.0f} |", flush=True)
    return max(medians) < LIMIT_MS


def cpu_seconds(port: int) -> float:
    """The service's own, which other work on the machine disturbs less than the clock. Only Linux reports it."""
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/metrics")
        found = re.search(rb"^process_cpu_seconds_total (\S+)", connection.getresponse().read(), re.MULTILINE)
    return float(found[1]) if found else math.nan


def measure_ingest(home: Path, posts: Sequence[Post]) -> None:
    print("\n| posts a request | clients | posts/s | posts a CPU second | median ms | 99% ms |\n" + "| --- " * 6 + "|")
    fresh, encode = iter(posts), msgspec.json.Encoder().encode_lines
    with service(home) as port:
        for size, clients, requests in ((1, 1, 1_000), (1, 16, 200), (100, 1, 200), (2_000, 1, 40), (20_000, 1, 4)):
            work = [[encode(itertools.islice(fresh, size)) for _ in range(requests)] for _ in range(clients)]
            cpu, started = cpu_seconds(port), time.perf_counter()
            with ThreadPoolExecutor(clients) as pool:
                times = sorted(itertools.chain(*pool.map(partial(timed, port, "/api/posts"), work)))
            spent = (time.perf_counter() - started, cpu_seconds(port) - cpu)
            rates = " | ".join(f"{size * len(times) / seconds:,.0f}" for seconds in spent)
            median, slow = statistics.median(times), times[len(times) * 99 // 100]
            print(f"| {size:,} | {clients} | {rates} | {median:.1f} | {slow:.1f} |", flush=True)


def main(data: Path) -> None:
    posts = sorted(distinct_posts(data, 200_000), key=lambda post: post.created_at or _LAST_DAY)
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        fill(home / FILE_NAMES["embedded"], open_pipeline(home, "default", None, False, 0.01).detect(posts))
        quick = measure_pages(home)
        measure_ingest(home / "empty", posts)
    if not quick:
        raise SystemExit(f"A page took {LIMIT_MS} ms or more.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

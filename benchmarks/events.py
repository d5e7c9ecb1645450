"""Times `ghotona events` on one month of news and on all, and scores grouping on the posts that it was tuned on.

python -m benchmarks.events DATA
"""

import csv
import gzip
import os
import subprocess
import sys
from pathlib import Path

import msgspec

import trainer
from detectors.archive_events import group_archive
from detectors.models import load_model, shipped_path
from detectors.pipeline import Pipeline
from detectors.records import Post
from trainer.scores.bcubed import bcubed

_TUNING = Path(trainer.__file__).parent / "data" / "groups" / "news.tsv"


def _measure(files: list[Path]) -> None:
    process = subprocess.Popen([sys.executable, "-m", "ghotona", "events", *files], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"ghotona events ended with status {process.returncode}.")
    posts, seconds = 0, usage.ru_utime + usage.ru_stime
    for path in files:
        with gzip.open(path) as lines:
            posts += sum(1 for _ in lines)
    print(f"{posts:,} posts: {seconds:.1f} CPU s, {seconds / posts * 1e6:.0f} µs a post, {usage.ru_maxrss // 1024} MB")


def _score(files: list[Path]) -> None:
    rows = csv.DictReader(_TUNING.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    truth, decoder = {row["id"]: row["event"] for row in rows}, msgspec.json.Decoder(Post)
    posts = [it for path in files for it in decoder.decode_lines(gzip.decompress(path.read_bytes())) if it.id in truth]
    events = group_archive(Pipeline(load_model(shipped_path("default"))).detect(posts))
    found = {post_id: event.id for event in events for post_id in event.post_ids}
    told = {id_: event for id_, event in truth.items() if event}  # as `ghotona evaluate` scores it
    print(f"{len(told)} tuning posts: {bcubed(list(told.values()), list(map(found.get, told)))}")


if __name__ == "__main__":
    months = sorted((Path(sys.argv[1]) / "archive").glob("news_*.jsonl.gz"))
    _measure(months[:1])
    _measure(months)
    _score(months)

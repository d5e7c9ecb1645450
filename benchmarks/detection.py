"""The library and the command beside their peers, in one run on one core: `python -m benchmarks.detection DATA`.

Times are CPU times. Each of ours is a new detector, so its caches are cold.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from benchmarks.literal_paper import LiteralPaper
from benchmarks.peers import train_fasttext, train_tfidf
from benchmarks.posts import distinct_posts
from detectors.records import Post
from ghotona import Detector
from trainer.fitting.event_corpus import event_set

MIX = 400_000
_REPEATS = 3
_GHOTONA = str(Path(sys.executable).with_name("ghotona"))


def rate(job: Callable[[Any], object], items: Sequence[object]) -> float:
    started = time.process_time()
    job(items)
    return len(items) / (time.process_time() - started)


def run(*command: str) -> tuple[float, float]:
    """A command's CPU seconds and peak megabytes. A small parent starts it, since a child inherits the peak."""
    report = "import os,sys;u=os.wait4(os.posix_spawn(sys.argv[1],sys.argv[1:],os.environ),0);"
    report += "print(u[1],u[2].ru_utime+u[2].ru_stime,u[2].ru_maxrss,file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", report, *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    status, seconds, kilobytes = done.stderr.split()[-3:]
    if int(status):
        sys.exit(done.stderr.decode())
    return float(seconds), int(kilobytes) / 1024


def beside_fasttext(name: str, posts: list[Post], fasttext: Any) -> float:
    lines = [" ".join(post.text.split()) for post in posts]
    pairs = [(rate(Detector().detect, posts), rate(fasttext.predict, lines)) for _ in range(_REPEATS)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    print(f"{name}, {len(posts):,} posts: {ours:,.0f} posts/s; fastText {theirs:,.0f}; {ours / theirs:.2f} times")
    return ours


def library(data: Path, everything: list[Post]) -> float:
    fasttext, texts = train_fasttext(data), [post.text for post in everything]
    ours = beside_fasttext("The archive's mix", everything[:MIX], fasttext)
    for name, files in (("News", "news_*"), ("Bengali comments", "*_bengali"), ("Banglish comments", "*_banglish")):
        beside_fasttext(name, distinct_posts(data, 130_000, files), fasttext)
    beside_fasttext("Long notices", [Post("। ".join(texts[at : at + 30])) for at in range(0, 150_000, 30)], fasttext)

    given = event_set(data, "train")[:300]
    paper = LiteralPaper([post.text for post in given], [post.label for post in given])
    detector = Detector()
    for name, theirs in {
        "TF-IDF and SVM": rate(train_tfidf(data).predict, texts[:30_000]),
        "The paper's pipeline written literally": rate(lambda some: list(map(paper.detect, some)), texts[:1000]),
        "Our paper-bnb": rate(Detector("paper-bnb").detect, everything[:100_000]),
        "Ours, one post a call": rate(lambda some: list(map(detector.detect, some)), texts[:2000]),
    }.items():
        print(f"{name}: {theirs:,.0f} posts/s; our batches are {ours / theirs:,.1f} times that")
    return ours


def command(everything: list[Post], library_rate: float) -> None:
    # The archive has fewer than a million, so the rest are its posts with their words in reverse order.
    backwards = (msgspec.structs.replace(post, text=" ".join(reversed(post.text.split()))) for post in everything)
    million = [*everything, *backwards][:1_000_000]
    junk = [Post(" ".join(_junk_word(10 * post + word) for word in range(10))) for post in range(100_000)]
    with tempfile.TemporaryDirectory() as folder:
        for name, posts in (("a million posts", million), ("a tenth of them", million[:100_000]), ("junk", junk)):
            path = Path(folder, "posts.jsonl")
            path.write_bytes(msgspec.json.Encoder().encode_lines(posts))
            seconds, megabytes = run(_GHOTONA, "detect", str(path))
            speed = len(posts) / seconds
            print(
                f"detect, {name}: {speed:,.0f} posts/s, {speed / library_rate:.0%} of the library; {megabytes:.0f} MB"
            )

    ours, theirs = (
        statistics.median(run(*arguments)[0] for _ in range(9))
        for arguments in (
            (_GHOTONA, "detect", "--text", "kal bikale Shahbag e manobbondhon, sobai ashun"),
            (sys.executable, "-c", "import sklearn.svm"),
        )
    )
    print(f"detect --text: {ours:.3f} s; import sklearn.svm {theirs:.3f} s; {ours / theirs:.2f} of its time")


def _junk_word(number: int) -> str:
    """A different Bengali word for each number."""
    return "".join("কগচজটদনপবম"[int(digit)] + "াি"[place % 2] for place, digit in enumerate(f"{number:06}"))


if __name__ == "__main__":
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    data_folder = Path(sys.argv[1])
    archive = distinct_posts(data_folder, 1_000_000)
    command(archive, library(data_folder, archive))

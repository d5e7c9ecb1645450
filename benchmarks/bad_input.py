"""Bad input through a file, HTTP and Kafka, under caps on memory and CPU time. `python -m benchmarks.bad_input`

It needs Linux, and Java and Maven for Kafka. Each input meets a fresh `detect`, and one running service and worker.
"""

import gzip
import io
import json
import os
import random
import re
import resource
import string
import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import httpx
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from deploy.kafka.broker import Broker, free_port
from deploy.kafka.rig import GHOTONA, WorkerProcess, is_idle, wait_for
from ghotona.cli.run import SAMPLE
from stream.kafka import topics
from stream.kafka.cluster import Cluster
from stream.kafka.reading import Reader
from stream.kafka.writing import Writer
from stream.refusals import MIB

MOST_MEGABYTES = 500
MOST_CPU_SECONDS = 30
# The kernel enforces this much, so that a failure cannot take the machine with it.
_HARD_CAP = 3072 * MIB
_CALL = "আগামীকাল বিকেলে শাহবাগে বেতন বৃদ্ধির দাবিতে শিক্ষকদের বিক্ষোভ সমাবেশ হবে। "


def _line(text: str) -> bytes:
    return json.dumps({"text": text}, ensure_ascii=False).encode() + b"\n"


def _junk() -> bytes:
    """Each post also calls a gathering, so that its tokens reach every stage."""
    chance = random.Random(6)
    words = ["".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(1_000_000)]
    return b"".join(_line(_CALL * 2 + " ".join(words[at : at + 50])) for at in range(0, len(words), 50))


def _workbook_bomb() -> bytes:
    openpyxl.Workbook().save(saved := io.BytesIO())
    with zipfile.ZipFile(saved, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/filler.xml", bytes(200 * MIB))
    return saved.getvalue()


def _parquet_bomb() -> bytes:
    """One text, stored once and named by every row."""
    texts = pa.DictionaryArray.from_arrays([0] * 4000, ["a" * 2 * MIB])
    pq.write_table(pa.table({"text": texts}), saved := io.BytesIO(), store_schema=False)
    return saved.getvalue()


class Case(NamedTuple):
    name: str
    make: Callable[[], bytes]
    answer: str  # a pattern that what the user is told must match
    ending: str = "jsonl"  # any other is no record, and goes as a file and an upload only


CASES = [
    Case("a 60,000-character post", lambda: _line((_CALL * 1000)[:60_000]), "protesting"),
    Case("a post over the limit", lambda: _line("a " * 4 * MIB), "over the limit"),
    Case("a record, request or line over the limit", lambda: _line("a" * 17 * MIB), "over the limit"),
    Case("deep nesting", lambda: b'{"text": "a", "b": ' + b"[" * 500_000 + b"\n", "nested"),
    Case("five million empty objects", lambda: b"[" + b"{}," * 5 * MIB + b"{}]\n", "brackets"),
    Case("a million junk tokens", _junk, "protesting|neutral"),
    Case("a wide header over short rows", lambda: b"text" + b",c" * 3000 + b"\nek" * 40_000, "40,000|40000", "csv"),
    Case("a gzip bomb", lambda: gzip.compress(b"a\n" * 100 * MIB), "unpacks to", "txt.gz"),
    Case("a workbook bomb", _workbook_bomb, "unpacks to", "xlsx"),
    Case("a Parquet bomb", _parquet_bomb, "cells hold", "parquet"),
]


class Result(NamedTuple):
    way: str
    told: str
    seconds: float
    megabytes: float


def _cap(pid: int) -> None:
    resource.prlimit(pid, resource.RLIMIT_DATA, (_HARD_CAP, _HARD_CAP))
    resource.prlimit(pid, resource.RLIMIT_CPU, (MOST_CPU_SECONDS * len(CASES),) * 2)


def _usage(pid: int) -> tuple[float, float]:
    """CPU seconds and peak megabytes so far."""
    process = Path(f"/proc/{pid}")
    ticks = sum(map(int, (process / "stat").read_text().rpartition(")")[2].split()[11:13]))
    return ticks / os.sysconf("SC_CLK_TCK"), int((process / "status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def _watched(way: str, pid: int, send: Callable[[bytes], str], data: bytes) -> Result:
    before, told = _usage(pid)[0], send(data)
    after, megabytes = _usage(pid)
    return Result(way, told, after - before, megabytes)


def _as_file(path: Path, data: bytes) -> Result:
    """A process starts with its parent's peak memory, so a small one starts `detect` and reports on it."""
    path.write_bytes(data)
    script = (
        "import os, sys; _, _, used = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0); "
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)"
    )
    command = [GHOTONA[0], "-c", script, *GHOTONA, "detect", str(path)]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=lambda: _cap(0))
    seconds, megabytes = map(float, done.stdout.splitlines()[-1].split())
    return Result("file", done.stderr + done.stdout, seconds, megabytes)


def _records(data: bytes) -> Iterator[bytes]:
    lines = data.splitlines(keepends=True)
    return (b"".join(lines[at : at + 500]) for at in range(0, len(lines), 500))


class Ways:
    def __init__(self, stack: ExitStack, folder: Path) -> None:
        self._folder, port = folder, free_port()
        self._service = stack.enter_context(subprocess.Popen([*GHOTONA, "run", f"--home={folder}", f"--port={port}"]))
        stack.callback(self._service.kill)
        self._http = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False)
        self._cluster = Cluster(stack.enter_context(Broker(folder / "kafka")).address, partitions=1)
        worker = WorkerProcess(["--kafka", self._cluster.servers, "--partitions=1"], folder)
        self._worker = stack.enter_context(worker).wait_until_ready().process
        self._writer = Writer(self._cluster, options={"message.max.bytes": 32 * MIB, "compression.type": "zstd"})
        _cap(self._service.pid)
        _cap(self._worker.pid)

    def attempt(self, case: Case) -> Iterator[Result]:
        data = case.make()
        yield _as_file(self._folder / f"input.{case.ending}", data)
        if case.ending == "jsonl":
            yield _watched("request", self._service.pid, self._request, data)
            yield _watched("Kafka", self._worker.pid, self._produce, data)
        else:
            yield _watched("upload", self._service.pid, self._upload, data)

    def usual_seconds(self) -> float:
        """The worker's CPU time on ordinary posts."""
        return _watched("Kafka", self._worker.pid, self._produce, SAMPLE.read_bytes() * 100).seconds

    def huge_upload(self) -> Result:
        def send(piece: bytes) -> str:
            return self._http.post("/api/uploads", content=(piece for _ in range(1025))).text

        return _watched("upload", self._service.pid, send, bytes(MIB))

    def _request(self, data: bytes) -> str:
        return [self._http.post("/api/posts", content=record).text for record in _records(data)][-1]

    def _upload(self, data: bytes) -> str:
        location = self._http.post("/api/uploads", content=data).headers["location"]
        wait_for(lambda: self._http.get(location).json()["state"] in ("done", "failed"), "the upload", 300)
        return self._http.get(location).text

    def _produce(self, data: bytes) -> str:
        with Reader(self._cluster, [*topics.ALERTS.values(), topics.DEAD_LETTERS], from_end=True) as reader:
            for record in _records(data):
                self._writer.send(topics.POSTS, None, record)
                self._writer.confirm()
            wait_for(lambda: is_idle(self._cluster.servers, self._cluster.prefix), "the worker", 300)
            return str(wait_for(reader.poll, "an alert or a dead letter"))


def _report(name: str, answer: str, result: Result) -> bool:
    good = bool(re.search(answer, result.told)) and "Traceback" not in result.told
    good = good and result.seconds <= MOST_CPU_SECONDS and result.megabytes <= MOST_MEGABYTES
    verdict = "ok" if good else f"FAILED: {result.told[:200]!r}"
    print(f"| {name} | {result.way} | {result.seconds:.1f} | {result.megabytes:.0f} | {verdict} |", flush=True)
    return good


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        ways = Ways(stack, Path(folder))
        before = min(ways.usual_seconds(), ways.usual_seconds())
        print("| input | way in | CPU seconds | peak MB so far | |\n" + "| --- " * 5 + "|")
        good = [_report(case.name, case.answer, result) for case in CASES for result in ways.attempt(case)]
        good.append(_report("an upload over the limit", "over the limit", ways.huge_upload()))
        after = min(ways.usual_seconds(), ways.usual_seconds())
        print(f"\nThe worker's CPU seconds on ordinary posts: {before:.2f} before, {after:.2f} after.")
    if not all(good) or after > 2 * before:
        raise SystemExit("An input broke a cap, got no clear answer, or left the worker slow.")


if __name__ == "__main__":
    main()

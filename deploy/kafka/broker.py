"""A real single-node Apache Kafka on loopback, from its Maven artifacts: `python -m deploy.kafka.broker`."""

import argparse
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

HERE = Path(__file__).parent
HOME = HERE.parents[1] / ".kafka"
_COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
_CLUSTER_ID = "Z2hvdG9uYS1sb2NhbC0wMQ"
_JAVA = ("java", "-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")
_START_SECONDS = 180


def missing_programs() -> list[str]:
    return [program for program in ("java", "mvn") if not shutil.which(program)]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Broker:
    """Keeps its data in `folder`, so it can be stopped and started again."""

    def __init__(
        self,
        folder: Path,
        port: int | None = None,
        more_listeners: Mapping[str, int] | None = None,
        properties: Mapping[str, object] | None = None,
        format_arguments: Sequence[str] = (),
    ) -> None:
        self.ports = {"PLAINTEXT": port or free_port(), **(more_listeners or {})}
        self.address = f"127.0.0.1:{self.ports['PLAINTEXT']}"
        self.log = folder / "broker.log"
        self._config = folder / "server.properties"
        self._format_arguments = format_arguments
        listeners = ",".join(f"{name}://127.0.0.1:{number}" for name, number in self.ports.items())
        controller = f"127.0.0.1:{free_port()}"
        own = {
            "listeners": f"{listeners},CONTROLLER://{controller}",
            "advertised.listeners": listeners,
            "listener.security.protocol.map": ",".join([*(f"{n}:{n}" for n in self.ports), "CONTROLLER:PLAINTEXT"]),
            "controller.quorum.voters": f"1@{controller}",
            "log.dirs": (folder / "data").resolve().as_posix(),
            **(properties or {}),
        }
        folder.mkdir(parents=True, exist_ok=True)
        lines = "".join(f"{name}={value}\n" for name, value in own.items())
        self._config.write_text((HERE / "server.properties").read_text() + lines)

    def start(self) -> None:
        java = [*_JAVA, "-cp", f"{fetch_jars()}/*"]
        if not (self._config.parent / "data" / "meta.properties").exists():
            arguments = ["format", "-t", _CLUSTER_ID, "-c", str(self._config), *self._format_arguments]
            subprocess.run([*java, "kafka.tools.StorageTool", *arguments], check=True, capture_output=True)
        with self.log.open("a") as log:
            earlier = log.tell()
            self.process = subprocess.Popen([*java, "kafka.Kafka", str(self._config)], stdout=log, stderr=log)
        deadline = time.monotonic() + _START_SECONDS
        while b"Kafka Server started" not in self.log.read_bytes()[earlier:]:
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop(kill=True)
                raise RuntimeError(f"Kafka did not start. Is {self.address} in use? See {self.log}.")
            time.sleep(0.1)

    def stop(self, kill: bool = False) -> None:
        self.process.kill() if kill else self.process.terminate()
        self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self.stop(kill=True)


def fetch_jars() -> Path:
    jars, pom = HOME / "jars", HERE / "pom.xml"
    fetched_for = jars / "pom.xml"
    if not fetched_for.exists() or fetched_for.read_bytes() != pom.read_bytes():
        shutil.rmtree(jars, ignore_errors=True)
        subprocess.run(["mvn", "-q", "-B", "-f", pom, _COPY_JARS, f"-DoutputDirectory={jars.resolve()}"], check=True)
        shutil.copy(pom, fetched_for)
    return jars


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=9092)
    if missing := missing_programs():
        sys.exit(f"Kafka needs Java 17 and Maven. Install {' and '.join(missing)}, then try again.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    broker = Broker(HOME, parser.parse_args().port)
    try:
        with broker, suppress(KeyboardInterrupt):
            print(f"Kafka is at {broker.address}, with its data in {HOME}. Ctrl-C stops it.", flush=True)
            try:
                broker.process.wait()
            finally:
                broker.stop()
    except RuntimeError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()

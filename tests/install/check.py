"""Installs Ghotona as a user would and runs it with no checkout and no network: `make check-install`. Linux only."""

import argparse
import json
import subprocess
import sys
import tempfile
import urllib.request
from contextlib import suppress
from pathlib import Path

from deploy.kafka.broker import Broker, fetch_jars, free_port
from deploy.kafka.rig import WorkerProcess, wait_for

ROOT = Path(__file__).parents[2]
POST = "kal bikale Shahbag e manobbondhon, sobai ashun"


def install(python, source, newest, folder):
    subprocess.run([python, "-m", "venv", folder / "venv"], check=True)
    pip = [folder / "venv/bin/python", "-m", "pip", "--quiet"]
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
        [package] = folder.glob("*.whl")
    subprocess.run([*pip, "install", *([] if newest else ["-c", ROOT / "constraints.txt"]), package], check=True)


def fetch(url):
    with suppress(OSError), urllib.request.urlopen(url, timeout=5) as response:
        return response.read()


def exercise(folder):
    ghotona = str(folder / "venv/bin/ghotona")
    explained = json.loads(subprocess.check_output([ghotona, "detect", "--explain", "--text", POST], cwd=folder))
    assert (explained["alert"]["label"], explained["alert"]["district"]) == ("protesting", "Dhaka")

    port = free_port()
    with subprocess.Popen([ghotona, "run", "--sample", "--port", str(port)], cwd=folder) as service:
        try:
            assert b"Shahbag" in wait_for(lambda: fetch(f"http://127.0.0.1:{port}/"), "the console")
        finally:
            service.terminate()
    assert service.returncode == 0

    with Broker(folder / "kafka") as broker:
        flags = ["--kafka", broker.address]
        with WorkerProcess(flags, folder, program=["env", "--chdir", str(folder), ghotona]) as worker:
            worker.wait_until_ready()
            subprocess.run([ghotona, "replay", "-", *flags], input=POST.encode(), cwd=folder, check=True)
            wait_for(lambda: worker.metric("ghotona_events_total", label="protesting") == 1, "the event")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--source", choices=["wheel", "git"], default="wheel")
    parser.add_argument("--newest", action="store_true", help="take the newest dependencies, not the pinned ones")
    parser.add_argument("--installed", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.installed:
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        exercise(arguments.installed)
        return
    fetch_jars()
    with tempfile.TemporaryDirectory() as folder:
        install(arguments.python, arguments.source, arguments.newest, Path(folder))
        offline = ["unshare", "--map-root-user", "--net"]
        subprocess.run([*offline, sys.executable, "-m", __spec__.name, "--installed", folder], check=True)
    print(f"detect, run and worker work offline from a {arguments.source} install on {arguments.python}")


if __name__ == "__main__":
    main()

"""Serving a runner until Ctrl-C or SIGTERM."""

import signal
import socket
from collections.abc import Mapping
from functools import partial
from typing import Any

import uvicorn

from ghotona.cli.output import note
from ghotona.console.app import make_app
from ghotona.console.service import TENDING, Service
from lexicons.errors import GhotonaError
from stream.exposure import check_exposure
from stream.service.chores import Expiry
from stream.service.notification import Alertmanager, Receiver, Webhook


def listen(host: str, port: int, token: str | None) -> socket.socket:
    """Call this first: it is what fails quickly on a taken port or a missing token."""
    check_exposure(host, token, "GHOTONA_TOKEN")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise GhotonaError(f"Cannot listen on {host}:{port} ({error.strerror}). Choose another --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def start_chores(service: Service, settings: Mapping[str, Any], url: str) -> None:
    runner, base = service.runner, (settings["public_url"] or url).rstrip("/")
    kinds = () if service.sample else (Alertmanager, Webhook)  # a made-up gathering pages nobody
    receivers = [kind(settings[kind.name], runner.database, f"{base}/?event=") for kind in kinds if settings[kind.name]]

    def notify(receiver: Receiver) -> None:
        if not service.blockage:  # a console that is catching up has not read all the triage yet
            receiver.tend()

    expiry = Expiry(runner.database, settings["retention_days"])
    service.chores.repeat("expiry", expiry, expiry.pause)
    service.chores.repeat(TENDING, runner.tend, 0)
    for receiver in receivers:
        service.chores.repeat(receiver.name, partial(notify, receiver), 1)


def serve(service: Service, listener: socket.socket, settings: Mapping[str, Any]) -> None:
    """Requests in hand are answered before it returns."""
    config = uvicorn.Config(
        make_app(service, settings["token"], settings["public_url"]),
        lifespan="off",
        http="h11",  # which limits the size of headers
        ws="none",
        log_config=None,
        access_log=False,  # an address can hold a search
        server_header=False,
        proxy_headers=False,
        timeout_graceful_shutdown=20,
    )
    server = uvicorn.Server(config)
    # Uvicorn raises the signal again when it has stopped, which must not cut our own closing short.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: setattr(server, "should_exit", True))
    start_chores(service, settings, url_of(listener))
    note(f"The console is at {url_of(listener)} and its data in {service.runner.database.path}. Ctrl-C stops it.")
    server.run([listener])

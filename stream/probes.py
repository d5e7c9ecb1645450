"""A worker's small web server: `/metrics`, `/healthz` and `/readyz`."""

import hmac
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from aiohttp import web

from lexicons.errors import GhotonaError
from stream.exposure import check_exposure
from stream.metrics import CONTENT_TYPE

# With no port given, workers on one machine take these in turn.
USUAL_PORTS = range(9108, 9172)


@dataclass(frozen=True)
class Address:
    host: str = "127.0.0.1"
    port: int | None = None
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        check_exposure(self.host, self.token, "GHOTONA_METRICS_TOKEN")


@asynccontextmanager
async def serve_probes(
    address: Address, exposition: Callable[[], bytes], is_ready: Callable[[], Awaitable[bool]]
) -> AsyncIterator[int]:
    """Gives the port. The token guards only `/metrics`: the other two tell nothing, and probes carry none."""

    async def metrics(request: web.Request) -> web.Response:
        given = request.headers.get("Authorization", "").encode(errors="replace")
        if address.token and not hmac.compare_digest(given, f"Bearer {address.token}".encode()):
            return web.Response(status=401, text="Send the token as a Bearer credential.\n")
        return web.Response(body=exposition(), headers={"Content-Type": CONTENT_TYPE})

    async def health(_request: web.Request) -> web.Response:
        return web.Response(text="alive\n")

    async def readiness(_request: web.Request) -> web.Response:
        return web.Response(text="ready\n") if await is_ready() else web.Response(status=503, text="not ready\n")

    app = web.Application()
    app.add_routes([web.get("/metrics", metrics), web.get("/healthz", health), web.get("/readyz", readiness)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        yield await _listen(runner, address)
    finally:
        await runner.cleanup()


async def _listen(runner: web.AppRunner, address: Address) -> int:
    for port in USUAL_PORTS if address.port is None else [address.port]:
        try:
            await web.TCPSite(runner, address.host, port).start()
            return runner.addresses[0][1]
        except OSError as error:
            cause = error.strerror
    raise GhotonaError(f"Cannot serve metrics on {address.host}:{port} ({cause}). Choose another --metrics-port.")

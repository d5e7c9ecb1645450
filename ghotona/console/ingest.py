"""Posts in, by request and by upload. Past the limits the answer is 429, and nothing is kept."""

import asyncio
import dataclasses
import datetime as dt
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Annotated

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from xxhash import xxh3_64_hexdigest

from detectors.records import DHAKA
from ghotona.console.service import service_of
from ghotona.console.web import from_query, json_response, pieces
from stream.intake import read_record
from stream.kafka.records import DeadLetter
from stream.refusals import MAX_RECORD_BYTES, MIB
from stream.service.runner import UnavailableError
from stream.times import DateOrder

MAX_WAITING_BYTES = 2 * MAX_RECORD_BYTES
MAX_WAITING_REQUESTS = 1_000
MAX_UPLOAD_BYTES = 1024 * MIB
MAX_WAITING_UPLOADS = 4
_REJECTIONS_LISTED = 1_000
_BYTES_READ_IN_PLACE = 1 << 16  # a thread costs more than reading this much
_BUSY = "The service cannot keep up, and has kept none of this request. Send it again in a moment."


class Upload(msgspec.Struct):
    name: Annotated[str, msgspec.Meta(max_length=255)] = "upload"
    text_column: str | None = None
    id_column: str | None = None
    time_column: str | None = None
    date_order: DateOrder | None = None


class Ingest:
    """Its counts need no lock: only the event loop touches them."""

    def __init__(self) -> None:
        self._bytes = self._requests = self._uploads = 0

    async def posts(self, request: Request) -> Response:
        if request.headers.get("content-encoding", "identity") != "identity":
            raise HTTPException(415, "Send the posts uncompressed, or the compressed file to /api/uploads.")
        body = bytearray()
        self._requests += 1
        try:
            async for piece in pieces(request, MAX_RECORD_BYTES):
                if self._bytes + len(piece) > MAX_WAITING_BYTES or self._requests > MAX_WAITING_REQUESTS:
                    raise HTTPException(429, _BUSY)
                self._bytes += len(piece)
                body += piece
            return await _accept(request, bytes(body))
        finally:
            self._bytes -= len(body)
            self._requests -= 1

    async def upload(self, request: Request) -> Response:
        # A form would be read as lines of text, and a table's authors stored with its posts.
        if request.headers.get("content-type", "").lower().startswith("multipart/"):
            raise HTTPException(415, "Send the file itself as the body, not a form: with curl, --data-binary @FILE.")
        service, settings = service_of(request), msgspec.structs.asdict(from_query(request, Upload))
        if self._uploads + sum(load.busy for load in service.loader.loads) >= MAX_WAITING_UPLOADS:
            raise HTTPException(429, f"{MAX_WAITING_UPLOADS} files are loading already. Upload this when one is done.")
        self._uploads += 1
        try:
            file = await _saved(request, service.runner.database.path.parent)
        except OSError as error:
            raise UnavailableError(f"Cannot save the upload ({error.strerror}). Free some disk space.") from None
        finally:
            self._uploads -= 1
        name = settings.pop("name")
        options = dataclasses.replace(service.options, **{key: value for key, value in settings.items() if value})
        load, finished = service.loader.start(file, name, options)
        finished.add_done_callback(lambda _: file.close())
        return json_response(load, 202, {"Location": f"/api/uploads/{load.id}"})


async def _saved(request: Request, folder: Path) -> IO[bytes]:
    """An upload is not masked yet, so its file has no name: no crash leaves it behind, and no backup finds it."""
    with ExitStack() as on_failure:
        file = on_failure.enter_context(tempfile.TemporaryFile(dir=folder))
        async for piece in pieces(request, MAX_UPLOAD_BYTES):
            await run_in_threadpool(file.write, piece)
        file.seek(0)
        on_failure.pop_all()
    return file


async def _accept(request: Request, body: bytes) -> Response:
    service = service_of(request)
    zone = service.options.timezone or DHAKA
    small = len(body) <= _BYTES_READ_IN_PLACE
    posts, rejections = read_record(body, zone) if small else await run_in_threadpool(read_record, body, zone)
    source, now = xxh3_64_hexdigest(body), dt.datetime.now(dt.UTC)
    letters = [DeadLetter(f"http/{source}/{one.line}", one.reason, one.message, one.excerpt, now) for one in rejections]
    alerts = await asyncio.wrap_future(service.runner.submit(posts, letters))
    listed = [
        {"line": one.line, "reason": one.reason, "message": one.message} for one in rejections[:_REJECTIONS_LISTED]
    ]
    receipt = {"accepted": len(posts), "rejected": len(rejections), "rejections": listed, "alerts": alerts}
    if posts or not rejections:
        return json_response(receipt)
    first = rejections[0]
    return json_response({"error": first.message} | receipt, 413 if first.reason in ("too_large", "too_long") else 400)

"""Reading requests within limits, and writing JSON answers."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from typing import Annotated, Any, TypeVar

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from lexicons.errors import GhotonaError
from stream.refusals import MIB

Parsed = TypeVar("Parsed")
Offset = Annotated[int, msgspec.Meta(ge=0, le=10**15)]
_MAX_JSON_BYTES = MIB
_SECONDS_BETWEEN_PIECES = 30


def json_response(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(value), status, headers, "application/json")


def error_response(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return json_response({"error": message}, status, {"Retry-After": "1"} if status in (429, 503) else headers)


def from_query(request: Request, kind: type[Parsed]) -> Parsed:
    """A blank value, which a form sends for "any", counts as none."""
    given = {name: value for name, value in request.query_params.items() if value}
    try:
        return msgspec.convert(given, kind, strict=False)
    except msgspec.ValidationError as error:
        raise GhotonaError(f"The address has a bad parameter: {error}. See docs/api.md.") from None


async def from_body(request: Request, kind: Any) -> Any:
    body = b"".join([piece async for piece in pieces(request, _MAX_JSON_BYTES)])
    try:
        return msgspec.json.decode(body, type=kind)
    except (ValueError, RecursionError) as error:
        raise GhotonaError(f"The request is not valid: {error}. See docs/api.md.") from None


async def pieces(request: Request, limit: int) -> AsyncIterator[bytes]:
    """The body as it comes. One that says it is too large is refused before any of it is read."""
    too_large = f"The request is over the limit of {limit // MIB:,} MiB. Split it."
    if int(request.headers.get("content-length", 0)) > limit:
        raise HTTPException(413, too_large)
    stream, size = request.stream(), 0
    while True:
        try:
            async with asyncio.timeout(_SECONDS_BETWEEN_PIECES):
                piece = await anext(stream, None)
        except TimeoutError:
            raise HTTPException(408, "The request's body stopped coming. Send it again.") from None
        if piece is None:
            return
        if (size := size + len(piece)) > limit:
            raise HTTPException(413, too_large)
        yield piece

"""The JSON API. docs/api.md describes it."""

import asyncio
import datetime as dt
from collections.abc import Callable
from typing import Annotated, Any

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from detectors.explanation import Explanation
from ghotona.console.ingest import Ingest
from ghotona.console.service import service_of
from ghotona.console.web import Offset, from_body, from_query, json_response
from lexicons.errors import GhotonaError
from stream.metrics import CONTENT_TYPE
from stream.posts import make_post
from stream.service.exports import FORMATS, export
from stream.store import alerts, cards, decisions, search
from stream.store.corrections import stored_corrections
from stream.store.database import Connection
from stream.store.dead_letters import dead_letters
from stream.triage.deciding import NotFoundError, need_card
from stream.triage.records import Action


class Slice(msgspec.Struct):
    limit: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 100
    offset: Offset = 0
    after: Offset = 0
    queue: alerts.Queue = "unsure"


def _get(path: str, answer: Callable[[Connection, Request, Slice], object]) -> Route:
    def endpoint(request: Request) -> Response:
        with service_of(request).runner.database.read() as db:
            return json_response(answer(db, request, from_query(request, Slice)))

    return Route(path, endpoint)


def _events(db: Connection, request: Request, part: Slice) -> object:
    wanted = from_query(request, search.Filter)
    found = [search.with_post_ids(db, card) for card, _ in search.find_cards(db, wanted, part.limit, part.offset)]
    return {"events": found, "total": sum(search.count_by_district(db, wanted).values())}


def _event(db: Connection, request: Request, part: Slice) -> object:
    card = search.with_post_ids(db, need_card(db, request.path_params["id"]))
    return msgspec.structs.asdict(card) | {
        "posts": cards.posts_of(db, card.id, part.limit, part.offset),
        "revisions": [event for _, event in decisions.revisions_of(db, card.id)],
        "decisions": decisions.decisions_on(db, card.id),
    }


def _alerts(db: Connection, _request: Request, part: Slice) -> object:
    return dict(zip(("alerts", "next"), alerts.alerts_after(db, part.after, part.limit), strict=True))


def _review(db: Connection, request: Request, part: Slice) -> object:
    return {"alerts": alerts.to_review(db, part.queue, from_query(request, search.Filter).q, part.limit, part.offset)}


def _upload(_db: Connection, request: Request, _part: Slice) -> object:
    for load in list(service_of(request).loader.loads):
        if load.id == request.path_params["id"]:
            return load
    raise NotFoundError("There is no such upload. If the service has restarted, upload the file again.")


async def _triage(request: Request) -> Response:
    action = await from_body(request, Action)
    return json_response(await run_in_threadpool(service_of(request).runner.decide, action))


def _undo(request: Request) -> Response:
    service_of(request).runner.undo(request.path_params["id"])
    return Response(status_code=204)


def _delete_correction(request: Request) -> Response:
    service_of(request).runner.delete_correction(request.path_params["id"])
    return Response(status_code=204)


async def explained(request: Request) -> Explanation:
    """Nothing is stored. A post with no time is taken as written now, so that "tomorrow" has a meaning."""
    post = make_post({"created_at": dt.datetime.now(dt.UTC).isoformat()} | await from_body(request, dict[str, Any]))
    return await asyncio.wrap_future(service_of(request).runner.explain(post))


async def _try(request: Request) -> Response:
    return json_response(await explained(request))


def _export(request: Request) -> Response:
    format_ = FORMATS.get(request.query_params.get("format", "jsonl"))
    if format_ is None:
        raise GhotonaError(f"There is no such format. Use one of: {', '.join(FORMATS)}.")
    content = export(service_of(request).runner.database, from_query(request, search.Filter), format_)
    name = "made-up-sample-events" if service_of(request).sample else "events"
    headers = {"Content-Disposition": f'attachment; filename="{name}{format_.suffix}"'}
    return StreamingResponse(content, headers=headers, media_type=format_.media_type)


def _metrics(request: Request) -> Response:
    return Response(service_of(request).runner.metrics.exposition(), media_type=CONTENT_TYPE)


async def _health(_request: Request) -> Response:
    return PlainTextResponse("alive\n")


async def _readiness(request: Request) -> Response:
    return PlainTextResponse(*("not ready\n", 503) if service_of(request).blockage else ("ready\n", 200))


def routes() -> list[Route]:
    ingest = Ingest()
    return [
        Route("/api/posts", ingest.posts, methods=["POST"]),
        Route("/api/uploads", ingest.upload, methods=["POST"]),
        _get("/api/uploads/{id}", _upload),
        _get("/api/status", lambda db, request, _: service_of(request).feed(db)),
        _get("/api/events", _events),
        _get("/api/events/{id}", _event),
        _get("/api/alerts", _alerts),
        _get("/api/review", _review),
        Route("/api/export", _export),
        Route("/api/try", _try, methods=["POST"]),
        Route("/api/triage", _triage, methods=["POST"]),
        _get("/api/triage", lambda db, _, at: {"decisions": decisions.latest_decisions(db, at.limit, at.offset)}),
        Route("/api/triage/{id}", _undo, methods=["DELETE"]),
        _get("/api/corrections", lambda db, _, at: {"corrections": stored_corrections(db, at.limit, at.offset)}),
        Route("/api/corrections/{id:path}", _delete_correction, methods=["DELETE"]),
        _get("/api/dead-letters", lambda db, _, at: {"dead_letters": dead_letters(db, at.limit, at.offset)}),
        Route("/metrics", _metrics),
        Route("/healthz", _health),
        Route("/readyz", _readiness),
    ]

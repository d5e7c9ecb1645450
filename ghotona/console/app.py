"""The web application: routes, files, and what each kind of failure answers."""

from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from ghotona.console import api, pages
from ghotona.console.guard import Guard
from ghotona.console.service import Service
from ghotona.console.web import error_response
from lexicons.errors import GhotonaError
from stream.service.runner import UnavailableError
from stream.store.database import StorageError
from stream.triage.deciding import NotFoundError

_STATUS = {NotFoundError: 404, UnavailableError: 503, StorageError: 503, GhotonaError: 400, ClientDisconnect: 400}


def make_app(service: Service, token: str | None = None, public_url: str | None = None) -> ASGIApp:
    app = Starlette(
        routes=[
            *api.routes(),
            *pages.ROUTES,
            Mount("/static", StaticFiles(directory=Path(__file__).parent / "static")),
        ],
        exception_handlers=dict.fromkeys((*_STATUS, HTTPException, Exception), _explain),
    )
    app.state.service = service
    return Guard(app, token, public_url)


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    else:
        status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 500)
        message = "An internal error stopped this request. The log has the details." if status == 500 else str(error)
    if request.headers.get("accept", "").startswith("text/html"):
        return pages.error_page(status, message)
    return error_response(status, message)

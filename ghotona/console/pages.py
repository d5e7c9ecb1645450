"""The analysts' pages. Each is whole HTML for its address; the script swaps in the parts that changed."""

import datetime as dt
from collections.abc import Callable
from itertools import groupby
from typing import Any, get_args
from urllib.parse import urlencode

import jinja2
import msgspec
from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route

from detectors.records import EVENT_LABELS, STATUSES
from ghotona.console import showing
from ghotona.console.advice import for_form
from ghotona.console.api import explained
from ghotona.console.service import service_of
from ghotona.console.web import Offset, from_query
from lexicons.districts import ABROAD, districts
from stream.service.exports import FORMATS
from stream.store import alerts, cards, decisions, search
from stream.store.corrections import stored_corrections
from stream.store.database import Connection
from stream.store.dead_letters import dead_letters
from stream.store.search import Filter
from stream.times import DateOrder
from stream.triage.records import Card, percent, stated

PAGE_SIZE = 60
Context = dict[str, Any]

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("ghotona.console"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_FILTERS = (showing.day, showing.near, showing.moment, showing.marked, showing.excerpt, showing.web_link)
_templates.filters |= {function.__name__: function for function in (*_FILTERS, percent, stated, for_form)}
_templates.filters |= {"number": "{:,}".format, "action": lambda action: action.__struct_config__.tag}
_templates.globals |= {"LABELS": EVENT_LABELS, "STATUSES": STATUSES, "FORMATS": FORMATS, "PAGE_SIZE": PAGE_SIZE}
_templates.globals |= {"DISTRICTS": [*districts(), ABROAD], "DATE_ORDERS": get_args(DateOrder)}


class View(msgspec.Struct):
    """What an address holds beside its filter. `posts` is the offset in the open card's posts."""

    event: str | None = None
    offset: Offset = 0
    posts: Offset = 0
    queue: alerts.Queue = "unsure"


def _page(path: str, name: str, context: Callable[[Connection, Filter, View], Context]) -> Route:
    template = _templates.get_template(f"{name}.html")

    def endpoint(request: Request) -> HTMLResponse:
        service, wanted, view = service_of(request), from_query(request, Filter), from_query(request, View)

        def href(**changes: object) -> str:
            kept = {**request.query_params, "event": None, "offset": None, "posts": None, **changes}
            return f"{path}?{urlencode({key: value for key, value in kept.items() if value})}".rstrip("?")

        with service.runner.database.read() as db:
            shared = {"feed": service.feed(db), "unsure": alerts.count_to_review(db, "unsure")}
            values = shared | context(db, wanted, view)
        return HTMLResponse(template.render(values, page=name, wanted=wanted, view=view, href=href))

    return Route(path, endpoint)


def _events(db: Connection, wanted: Filter, view: View) -> Context:
    today = search.opening_day(db, dt.datetime.now(dt.UTC))
    shown = wanted
    if not (wanted.start or wanted.end or wanted.q.strip() or wanted.status == "past"):
        coming = replace(wanted, start=today, status=wanted.status or "current")
        shown = coming if search.find_cards(db, coming, 1) else wanted  # with nothing to come, the latest
    found = search.find_cards(db, shown, PAGE_SIZE, view.offset)
    by_district = search.count_by_district(db, replace(shown, district=None))
    days = showing.days_around(wanted.start or wanted.end or today)
    by_day = search.count_by_day(db, replace(wanted, start=days[0], end=days[-1]))

    def section(pair: tuple[Card, object]) -> dt.date | None:
        """None for what is going on now."""
        return None if shown.start and shown.status == "current" and pair[0].status == "ongoing" else pair[0].day

    return {
        "today": today,
        "coming": shown is not wanted,
        "sections": [(key, list(group)) for key, group in groupby(found, section)],
        "total": by_district.get(shown.district, 0) if shown.district else sum(by_district.values()),
        "by_district": by_district,
        "dots": showing.map_dots(by_district),
        "bars": showing.timeline_bars(days, by_day),
        "exported": urlencode({key: value for key, value in msgspec.to_builtins(shown).items() if value}),
        "detail": _detail(db, view),
    }


def _detail(db: Connection, view: View) -> Context | None:
    card = cards.find_card(db, view.event) if view.event else None
    if card is None:
        return None
    return {
        "card": card,
        "posts": cards.posts_of(db, card.id, PAGE_SIZE, view.posts),
        "revisions": decisions.revisions_of(db, card.id)[-PAGE_SIZE:],
        "decisions": decisions.decisions_on(db, card.id),
    }


def _review(db: Connection, wanted: Filter, view: View) -> Context:
    return {"posts": alerts.to_review(db, view.queue, wanted.q, PAGE_SIZE, view.offset)}


def _activity(db: Connection, _wanted: Filter, view: View) -> Context:
    latest = decisions.latest_decisions(db, PAGE_SIZE, view.offset)
    return {
        "decisions": [(one, cards.find_card(db, one.event or one.source or "")) for one in latest],
        "corrections": stored_corrections(db, PAGE_SIZE, view.offset),
        "letters": dead_letters(db, PAGE_SIZE, view.offset),
    }


async def _tried(request: Request) -> HTMLResponse:
    return HTMLResponse(_templates.get_template("tried.html").render(explanation=await explained(request)))


def error_page(status: int, message: str) -> HTMLResponse:
    return HTMLResponse(_templates.get_template("error.html").render(message=message), status)


ROUTES = [
    _page("/", "events", _events),
    _page("/review", "review", _review),
    _page("/add", "add", lambda *_: {}),
    _page("/activity", "activity", _activity),
    Route("/tried", _tried, methods=["POST"]),
]

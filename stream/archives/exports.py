"""The exports that are known, as data. Column names are patterns, matched in any case and spacing."""

import datetime as dt
import html
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from detectors.records import DHAKA

_HTML_TAG = re.compile(r"</?(?:a|b|i|s|del|span)(?: [^<>]*)?>")
_HTML_BREAK = re.compile(r"<br ?/?>")
_POST_IN_QUERY = re.compile(r"[?&](?:story_fbid|fbid|v)=(\w+)")


def _without_html(text: Any) -> Any:
    return html.unescape(_HTML_TAG.sub("", _HTML_BREAK.sub("\n", text))) if isinstance(text, str) else text


def _joined_pieces(text: Any) -> str:
    """Telegram cuts a text into strings and objects wherever its style changes."""
    if isinstance(text, list):
        return "".join(map(_joined_pieces, text))
    if isinstance(text, dict):
        if text.get("type") == "mention_name":  # a handle in all but its spelling
            return "@user"
        inner = [value for value in text.values() if isinstance(value, list | dict)]
        return _joined_pieces(text["text"]) if "text" in text else "\n".join(map(_joined_pieces, inner))
    return text if isinstance(text, str) else ""


def _id_in_link(url: Any) -> str | None:
    if not isinstance(url, str):
        return None
    match = _POST_IN_QUERY.search(url)
    return match[1] if match else url.partition("?")[0].strip().rstrip("/").rpartition("/")[2]


@dataclass(frozen=True)
class Export:
    """A file is this export if it has all the `marks`. A role that it does not name goes by the usual names.

    A row's text and time are those of the first of their columns that it fills. Its id joins all of `id`.
    """

    name: str
    marks: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    id: tuple[str, ...] = ()
    time: tuple[str, ...] = ()
    url: tuple[str, ...] = ()
    zone: dt.tzinfo = DHAKA
    # A row is a post only if these columns have one of these values.
    posts_have: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    clean_text: Callable[[Any], Any] | None = None
    clean_id: Callable[[Any], Any] | None = None


def _crowdtangle(mark: str, time: str, *text: str) -> Export:
    return Export("CrowdTangle", (mark, time, "URL"), text, ("URL",), (time,), clean_id=_id_in_link)


ANY_TABLE = Export("")
EXPORTS = (
    _crowdtangle("Facebook Id", "Post Created", "Message", "Image Text", "Link Text", "Description"),
    _crowdtangle("Facebook Id", "Created", "Message", "Image Text", "Link Text", "Description"),
    _crowdtangle("Account", "Post Created", "Description", "Image Text"),
    Export("Meta Content Library", ("mcl_url",), time=("creation_time",), url=("mcl_url",)),
    Export("Meta Content Library", ("post_owner.id", "creation_time"), time=("creation_time",)),
    Export(
        "Telegram Desktop",
        ("chat.id", "chat.type"),
        text=("text", "rich_message"),
        id=("chat.id", "id"),
        time=("date_unixtime", "date"),
        posts_have={"type": ("message",)},
        clean_text=_joined_pieces,
    ),
    Export("YouTube Data Tools", ("isReplyTo", "authorName"), zone=dt.UTC, clean_text=_without_html),
    Export("4CAT", ("body", "unix_timestamp"), ("body",), time=("unix_timestamp", "timestamp"), zone=dt.UTC),
    Export("4CAT", ("body", "thread_id", "timestamp"), ("body",), zone=dt.UTC),
    Export(
        "4CAT, Facebook",
        ("post_id", "comet_sections.*"),
        text=("comet_sections.content.story.message.text",),
        id=("post_id",),
        time=("*creation_time",),
    ),
    Export("4CAT, Threads", ("code", "taken_at"), ("caption.text",), ("code",), ("taken_at",)),
    Export(
        "Facepager",
        ("object_id", "object_type", "query_status"),
        text=("message", "lvl_?_message"),
        id=("object_id",),
        time=("created_time", "lvl_?_created_time"),
        posts_have={"object_type": ("data", "unpacked")},
    ),
    Export("Graph API", ("feed.page", "created_time"), ("message",), time=("created_time",)),
)

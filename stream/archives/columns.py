"""The usual names of columns, and finding a header or a column by them."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from lexicons.errors import GhotonaError
from stream.archives.blocks import Origin, cell_text
from stream.archives.exports import EXPORTS

MAX_TITLE_ROWS = 30
_MAX_COLUMNS_LISTED = 60
IN_UTC = re.compile(r"(?<=.)\(?(?:utc|gmt)\)?$", re.IGNORECASE)
_NOT_IN_A_NAME = re.compile(rf"[\s_.\-\ufeff\u200b-\u200d]+|{IN_UTC.pattern}")
_WITHOUT_A_HEADER: dict[Origin | None, str] = {
    "delimited": " If the file has no header, give --input-format text.",
    "sheet": " If the sheet has no header, add a first row with `text` above the posts.",
}

_POSTING = "post posted posting created creation published publish publication comment sent"
_WHEN_POSTED = "{0}_at {0}_on {0}_date_time {0}_timestamp {0}_date date_{0} date_of_{0} {0}_time time_{0}"

# For each role, ranks of names. The best rank present wins; two texts or labels of one rank are unclear.
_USUAL = {
    "text": (
        "full_text",
        "text text_original",
        "message body content post_text post_content post_message message_text comment_text tweet_text raw_content "
        "caption caption.text selftext টেক্সট লেখা বার্তা",
        "post comment tweet sentence review text_display পোস্ট মন্তব্য",
        "description headline title posts comments tweets texts messages data শিরোনাম",
    ),
    "id": ("id_str id comment_id message_id post_id tweet_id status_id আইডি",),
    "time": (
        "created_at created_time creation_time post_created published_at posted_at unix_timestamp "
        "date_unixtime timestamp timestamp_ms date_time taken_at created published posted publish_time post_time "
        "post_date created_date date_posted date_created published_date publish_date pub_date date",
        " ".join(form.format(word) for form in _WHEN_POSTED.split() for word in _POSTING.split()),
        "date_and_time date/time date&time time তারিখ সময়",
    ),
    "url": ("url post_url permalink_url permalink post_link link",),
    "label": ("label", "polarity sentiment", "class labels event_type", "category"),
}


def plain(name: str) -> str:
    """The same for `created_at`, `createdAt` and `Created At (UTC)`."""
    return _NOT_IN_A_NAME.sub("", unicodedata.normalize("NFC", name[:200]).lower())


USUAL = {role: [[plain(name) for name in rank.split()] for rank in ranks] for role, ranks in _USUAL.items()}
_ANY_USUAL = {name for ranks in USUAL.values() for rank in ranks for name in rank}
_ANY_USUAL |= {plain(mark) for export in EXPORTS for mark in export.marks}
# Names that are hardly ever a post of one word.
SURE_TEXT = ("text", "fulltext", "message", "body", "content")
_ANY_TEXT = {name for rank in USUAL["text"] for name in rank}


class UnclearColumn(GhotonaError):
    def __init__(self, fault: str, role: str, columns: Sequence[str], origin: Origin | None = None) -> None:
        self.fault = fault
        listed = ", ".join(repr(name[:40]) for name in columns[:_MAX_COLUMNS_LISTED] if name) or "none"
        hint = _WITHOUT_A_HEADER.get(origin, "")
        super().__init__(f"{fault} Name the {role} column with --{role}-column. The columns are: {listed}.{hint}")


def find_column(columns: Sequence[str], role: str, chosen: str | None = None) -> str | None:
    """The column that the user chose for a role (text, id, time, url or label), or else the one with a usual name."""
    by_name = {plain(name): name for name in reversed(columns)}
    if chosen:
        if plain(chosen) not in by_name:
            raise UnclearColumn(f"There is no column {chosen!r}.", role, columns)
        return chosen if chosen in columns else by_name[plain(chosen)]
    for rank in USUAL[role]:
        found = [by_name[name] for name in rank if name in by_name]
        if len(found) > 1 and role in ("text", "label"):
            raise UnclearColumn(f"The {role} could be in {' or '.join(map(repr, found))}.", role, columns)
        if found:
            return found[0]
    return None


def need_column(columns: Sequence[str], role: str, chosen: str | None = None) -> str:
    """`find_column`, or an error that lists the columns."""
    found = find_column(columns, role, chosen)
    if found is None:
        raise UnclearColumn(f"No column has a usual name for the {role}.", role, columns)
    return found


def has_unknown(columns: Sequence[str], chosen: Sequence[str]) -> bool:
    """Whether any column has a name that is neither usual nor chosen."""
    return bool(set(map(plain, columns)) - _ANY_USUAL - {"", *map(plain, chosen)})


def header_score(row: Sequence[Any], chosen: Sequence[str]) -> tuple[int, bool]:
    """How many of a row's cells are usual or chosen names of columns, and whether one of them could be the text's."""
    names = {plain(cell) for cell in row if isinstance(cell, str)}
    named = set(map(plain, chosen))
    return len(names & (_ANY_USUAL | named)), not names.isdisjoint(_ANY_TEXT | named)


def find_header(rows: Sequence[Sequence[Any]], chosen: Sequence[str]) -> int:
    """Which of a table's first rows is its header, below any title, notes or group names."""
    widths = [sum(1 for cell in row if cell_text(cell).strip()) for row in rows]
    wide = [index for index, width in enumerate(widths) if 2 * width > max(widths)] or [0]
    scores = [header_score(row, chosen) for row in rows]
    # In a narrow row, one usual name may be a title ("Posts") or the start of a note ("Date").
    named = [index for index, (count, _) in enumerate(scores) if count > 1 or (count and index in wide)]
    named = named or [index for index, (_, has_text) in enumerate(scores) if has_text and index < wide[0]]
    return max(named, key=scores.__getitem__) if named else wide[0]

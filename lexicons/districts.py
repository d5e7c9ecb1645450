"""The 64 districts, as alerts spell them, each with its Bengali name and the rough position of its town."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from lexicons.files import BUNDLED, read_rows, spellings

ABROAD = "abroad"


class District(NamedTuple):
    name: str
    bengali: str
    lat: float
    lon: float


@cache
def districts() -> dict[str, District]:
    """Users cannot add to these, since grouping's state is bounded by their number."""
    lines = (BUNDLED.parent / "districts.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {name: District(name, bengali, float(lat), float(lon)) for name, bengali, lat, lon in rows}


def find_district(name: str) -> str | None:
    """The district, as alerts spell it, that a name stands for: in any case, in an old spelling or in Bengali."""
    return _by_spelling().get(_plain(name))


@cache
def _by_spelling() -> dict[str, str]:
    found: dict[str, str] = {}
    for row in read_rows("places.tsv", "name district kind spellings", 2, {}):
        name, district, kind, others = row.fields
        if kind == "district" and district in districts():
            # A spelling marked * is one that other towns have too.
            found |= {_plain(one.lstrip("?~")): district for one in spellings(name, others) if one[0] != "*"}
    return found | {_plain(one): name for name, bengali, _, _ in districts().values() for one in (name, bengali)}


def _plain(name: str) -> str:
    return re.sub(r"[\s'\u2019.,\-\u200c\u200d]", "", unicodedata.normalize("NFC", name)).lower()

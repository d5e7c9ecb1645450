"""The 64 districts, as alerts spell them, each with its Bengali name and the rough position of its town."""

from functools import cache
from typing import NamedTuple

from lexicons.files import BUNDLED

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

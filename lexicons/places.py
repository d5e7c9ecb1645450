"""The place lexicon, and the words around a name that tell whether a gathering is there."""

from collections.abc import Iterator
from typing import NamedTuple

from lexicons.districts import ABROAD, districts
from lexicons.files import OwnLexicons, read_rows, spellings

NO_PLACE = "-"
KINDS = ("country", "district", "area", "venue")  # from wide to narrow
CUES = ("unit", "site", "in", "of", "at", "from", "not-there", "cause", "against", "elsewhere", "road")
NEEDS_CONTEXT, NEEDS_ENDING, GIVES_WAY = MARKS = "?~*"
_LONGEST_ABBREVIATION = 3
_FILE, _COLUMNS = "places.tsv", "name district kind spellings"


class Place(NamedTuple):
    """One spelling of a place."""

    name: str
    district: str
    kind: str
    own: bool
    mark: str = ""
    capitals: str | None = None


def read_places(own: OwnLexicons) -> Iterator[tuple[str, Place]]:
    known = {name.lower(): name for name in (*districts(), ABROAD, NO_PLACE)}
    known |= {district.bengali: name for name, district in districts().items()}
    rows = list(read_rows(_FILE, _COLUMNS, 2, own))
    own_rows = len(rows) - len(list(read_rows(_FILE, _COLUMNS, 2, {}))) if _FILE in own else 0
    for index, row in enumerate(rows):
        name, listed_district, kind, others = row.fields
        district, kind = known.get(listed_district.lower()), kind or "area"
        if district is None:
            raise row.error(f"{listed_district!r} is not a district. Use abroad or one of {', '.join(districts())}")
        if kind not in KINDS:
            raise row.error(f"the kind must be one of {', '.join(KINDS)}, not {kind!r}")
        plain = Place(name, district, kind, index < own_rows)
        # A name that is listed again among its spellings takes the mark that it has there.
        for spelling, marked in {marked.lstrip(MARKS): marked for marked in spellings(name, others)}.items():
            if spelling != marked:
                yield spelling, plain._replace(mark=marked[0])
            elif spelling.isupper() and len(spelling) <= _LONGEST_ABBREVIATION:
                yield spelling, plain._replace(mark=NEEDS_ENDING, capitals=spelling)
            else:
                yield spelling, plain


def if_unsure(meaning: Place | str) -> Place | None:
    """What a short Banglish word may be when it only sounds like a place: one at home, given an ending."""
    if isinstance(meaning, str) or meaning.mark == NEEDS_CONTEXT or meaning.kind == "venue":
        return None
    return None if meaning.district in (ABROAD, NO_PLACE) else meaning._replace(mark=NEEDS_ENDING)


def read_cues(own: OwnLexicons) -> Iterator[tuple[str, str]]:
    for row in read_rows("place_cues.tsv", "kind spellings", 2, own):
        kind, listed = row.fields
        if kind not in CUES:
            raise row.error(f"the kind must be one of {', '.join(CUES)}, not {kind!r}")
        yield from ((spelling, kind) for spelling in spellings("", listed)[1:])

"""The place lexicon, and the words around a name that tell whether a gathering is there."""

from collections.abc import Iterator
from typing import NamedTuple

from lexicons.districts import ABROAD, districts
from lexicons.files import OwnLexicons, read_rows, spellings

NO_PLACE = "-"
KINDS = ("country", "district", "area", "venue")  # from wide to narrow
CUES = ("unit", "site", "in", "of", "at", "not-there", "cause", "against", "road")
NEEDS_CONTEXT, NEEDS_ENDING, GIVES_WAY = MARKS = "?~*"
_LONGEST_ABBREVIATION = 3


class Place(NamedTuple):
    """One spelling of a place."""

    name: str
    district: str
    kind: str
    mark: str
    capitals: str | None


def read_places(own: OwnLexicons) -> Iterator[tuple[str, Place]]:
    known = {name.lower(): name for name in (*districts(), ABROAD, NO_PLACE)}
    known |= {district.bengali: name for name, district in districts().items()}
    for row in read_rows("places.tsv", "name district kind spellings", 2, own):
        name, listed_district, kind, others = row.fields
        district, kind = known.get(listed_district.lower()), kind or "area"
        if district is None:
            raise row.error(f"{listed_district!r} is not a district. Use abroad or one of {', '.join(districts())}")
        if kind not in KINDS:
            raise row.error(f"the kind must be one of {', '.join(KINDS)}, not {kind!r}")
        plain = Place(name, district, kind, "", None)
        # A name that is listed again among its spellings takes the mark that it has there.
        for spelling, marked in {marked.lstrip(MARKS): marked for marked in spellings(name, others)}.items():
            if spelling != marked:
                yield spelling, Place(name, district, kind, marked[0], None)
            elif spelling.isupper() and len(spelling) <= _LONGEST_ABBREVIATION:
                yield spelling, Place(name, district, kind, NEEDS_ENDING, spelling)
            else:
                yield spelling, plain


def read_cues(own: OwnLexicons) -> Iterator[tuple[str, str]]:
    for row in read_rows("place_cues.tsv", "kind spellings", 2, own):
        kind, listed = row.fields
        if kind not in CUES:
            raise row.error(f"the kind must be one of {', '.join(CUES)}, not {kind!r}")
        yield from ((spelling, kind) for spelling in spellings("", listed)[1:])

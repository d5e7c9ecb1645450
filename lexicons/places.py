"""The place lexicon, and the words around a name that tell whether a gathering is there."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexicons.districts import ABROAD, districts
from lexicons.files import OwnLexicons, read_rows, spellings
from lexicons.letters import YYA
from lexicons.phrasebook import Phrasebook

NO_PLACE = "-"
SEVERAL = "several"
KINDS = ("country", "district", "area", "venue")  # from wide to narrow
CUES = (
    *("unit", "site", "member", "in", "of", "at", "from", "not-there", "elsewhere", "home", "emigrant", "road"),
    *("cause", "against", "victim", "aside", "venue", "guest"),
)
NEEDS_CONTEXT, NEEDS_ENDING, GIVES_WAY = MARKS = "?~*"
_LONGEST_ABBREVIATION = 3
_LAST_GLIDE = re.compile(f"(?<=্যাল)(?:য়|{YYA})$")
_FILE, _COLUMNS = "places.tsv", "name district kind spellings"


class Place(NamedTuple):
    """One spelling of a place."""

    name: str
    district: str
    kind: str
    own: bool
    mark: str = ""
    capitals: str | None = None


class Name(NamedTuple):
    """The places that one name can stand for."""

    places: tuple[Place, ...]
    district: str | None = None  # if they all lie in one
    sure: Place | None = None  # the one that it means without any context


def place_book(own: OwnLexicons) -> Phrasebook[Name | str]:
    """A meaning that is a string is a kind of cue."""
    names = [(spelling, Name((place,))) for spelling, place in read_places(own)]
    # Before an ending, the last letter of বিশ্ববিদ্যালয় is not heard in Banglish: bisshobiddaloye.
    names += [(_LAST_GLIDE.sub("", spelling), name) for spelling, name in names if _LAST_GLIDE.search(spelling)]
    return Phrasebook([*names, *_read_cues(own)], _merged, _if_unsure)


def district_of(places: Sequence[Place]) -> str | None:
    """The district of places that all lie in one."""
    return places[0].district if len({place.district for place in places}) == 1 else None


def read_places(own: OwnLexicons) -> Iterator[tuple[str, Place]]:
    known = {name.lower(): name for name in (*districts(), ABROAD, SEVERAL, NO_PLACE)}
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


def _merged(meanings: list[Name | str]) -> Name | str:
    """The user's rows come first, and hide the bundled ones."""
    if isinstance(meanings[0], str):
        return meanings[0]
    listed = [meaning.places[0] for meaning in meanings if isinstance(meaning, Name)]
    if listed[0].district == NO_PLACE:
        return Name(())
    places = tuple(place for place in listed if place.own == listed[0].own and place.district != NO_PLACE)
    district = district_of(places)
    return Name(places, district, places[0] if district and places[0].mark in ("", GIVES_WAY) else None)


def _if_unsure(meaning: Name | str) -> Name | None:
    """What a short Banglish word may be when it only sounds like a place: one at home, given an ending."""
    if isinstance(meaning, str):
        return None
    [place] = meaning.places
    if place.mark == NEEDS_CONTEXT or place.kind == "venue" or place.district == ABROAD:
        return None
    return Name((place._replace(mark=NEEDS_ENDING),))


def _read_cues(own: OwnLexicons) -> Iterator[tuple[str, str]]:
    for row in read_rows("place_cues.tsv", "kind spellings", 2, own):
        kind, listed = row.fields
        if kind not in CUES:
            raise row.error(f"the kind must be one of {', '.join(CUES)}, not {kind!r}")
        yield from ((spelling, kind) for spelling in spellings("", listed)[1:])

"""Which place each name in a post means."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from lexicons.passages import Strings
from lexicons.phrasebook import Ending
from lexicons.places import GIVES_WAY, NEEDS_CONTEXT, NEEDS_ENDING, SEVERAL, Name, Place, district_of

# The kind of cue word that starts at a token.
Cues = dict[int, str]
_AND = (",", "ও", "o", "এবং", "and")
_ADDRESS = 5  # words
_SEVERAL = Place("", SEVERAL, "district", own=False)


class Named(NamedTuple):
    first: int
    end: int
    name: Name
    ending: Ending


def without_roads(names: list[Named], cues: Cues, words: Strings) -> list[Named]:
    """The ends of a highway, as in ঢাকা-সিলেট মহাসড়ক, and the sides of a match or a war, are not where anything is."""
    dropped: set[int] = set()
    for one, other in pairwise(names):
        if other.first > one.end + 1 or one.ending:
            continue
        wide = one.name.places[0].kind in ("district", "country")
        road = cues.get(other.end) == "road" and not other.ending
        if other.first == one.end:
            linked = wide and road and one.name.district != other.name.district
        else:
            linked = (wide or road) and words[one.end] in ("-", "to", "টু")
        if linked:
            dropped |= {one.first, other.first}
    return [name for name in names if name.first not in dropped] if dropped else names


def settle(names: list[Named], cues: Cues, text: str) -> Iterator[tuple[Named, Place]]:
    """The one place that each name means here, for the names of which that can be told."""
    last: tuple[Named, Place] | None = None
    for named in names:
        if place := named.name.sure or _in_context(named, names, cues, text):
            if last and _lies_in(named, place, *last, cues):
                place = last[1]
            yield (last := (named, place))


def with_lists_as_one(settled: Iterable[tuple[Named, Place]], words: Strings) -> list[tuple[Named, Place]]:
    """Gatherings in "Dhaka, Khulna and Sylhet" have no one district."""
    kept: list[tuple[Named, Place]] = []
    for named, place in settled:
        if kept and named.first == kept[-1][0].end + 1 and words[named.first - 1] in _AND:
            before, its_place = kept[-1]
            alike = before.ending in (Ending.NONE, named.ending) and "country" not in (place.kind, its_place.kind)
            if alike and place.district != its_place.district and GIVES_WAY not in (place.mark, its_place.mark):
                kept[-1] = named._replace(first=before.first), _SEVERAL
                continue
        kept.append((named, place))
    return kept


def _in_context(named: Named, names: list[Named], cues: Cues, text: str) -> Place | None:
    name = named.name
    places = [place for place in name.places if _stands_alone(place, named, cues, text)]
    if not places and name.places[0].kind == "district" and any(other.end + 1 == named.first for other in names):
        return name.places[0]  # in a list
    if len(places) > 1:
        places = [place for place in places if place.mark != NEEDS_CONTEXT] or places
    inflected = named.ending or cues.get(named.end) in ("in", "of", "unit", "site")
    if name.district is None or (inflected and not places):
        others = {other.name.district for other in names if other is not named}
        places = [place for place in name.places if place.district in others][:1] or places
    return places[0] if district_of(places) else None


def _stands_alone(place: Place, named: Named, cues: Cues, text: str) -> bool:
    cue = cues.get(named.end)
    if place.mark == NEEDS_CONTEXT:
        return cue == "unit" and not named.ending
    if place.mark != NEEDS_ENDING or named.ending == Ending.IN or cue in ("unit", "site", "member", "in"):
        return True
    if place.capitals:
        return place.capitals in text
    owns = named.ending == Ending.OF or cue == "of"
    return owns and (place.kind == "district" or cues.get(named.end + 1) == "site")


def _lies_in(named: Named, place: Place, before: Named, its_place: Place, cues: Cues) -> bool:
    """In কমলগঞ্জের মাধবপুরে or ইরানের রাজধানীতে, the second name is not the listed place but a namesake in the first."""
    follows = named.first == before.end + (cues.get(before.end) in ("of", "unit"))
    # As in গোয়ালন্দ উপজেলার উজানচর ইউনিয়নের কাটাখালীতে.
    follows |= place.kind == "area" and cues.get(named.first - 1) == "unit" and named.first - before.end <= _ADDRESS
    if not follows or place.district == its_place.district:
        return False
    if place.mark == GIVES_WAY:
        return before.ending != Ending.IN and its_place.district != "Dhaka"
    wide = its_place.kind in ("district", "area") or (its_place.kind == "country" and before.ending == Ending.IN)
    return wide and its_place.mark != GIVES_WAY and its_place.district != SEVERAL and place.kind in ("area", "venue")

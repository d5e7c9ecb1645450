"""Which of the places that a post names is the gathering's."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from lexicons.districts import ABROAD
from lexicons.phrasebook import Ending, Mention
from lexicons.places import GIVES_WAY, KINDS, NEEDS_CONTEXT, NEEDS_ENDING, NO_PLACE, Place

# How surely a name in each form says "here", and how much less when it is far from the word that tells of the event.
_WEIGHT = {Ending.IN: 3.0, Ending.OF: 1.5, Ending.NONE: 1.2}
_COST_OF_DISTANCE = 0.02
_FARTHEST = 30
_CAUSE_WITHIN = 6


class Named(NamedTuple):
    first: int
    end: int
    places: list[Place]
    ending: Ending


def find_place(
    mentions: Sequence[Mention[Place | str]], words: Sequence[str], text: str, anchor: int
) -> tuple[str | None, str | None]:
    """The district, and the narrowest place named in it. A mention that is a string is a cue word."""
    names, cues = [], {}
    for first, end, meanings, ending in mentions:
        if not meanings:
            continue
        if isinstance(meanings[0], str):
            cues[first] = meanings[0]
        elif meanings[0].district != NO_PLACE:
            own = meanings[0].own  # the user's rows come first, and hide the bundled ones
            places = [it for it in meanings if isinstance(it, Place) and it.own == own and it.district != NO_PLACE]
            names.append(Named(first, end, places, ending))
    if not names:
        return None, None
    names = _without_roads(names, cues, words)
    trusted = [[place for place in name.places if _stands_alone(place, name, cues, text)] for name in names]
    sure = {places[0].district for places in trusted if _in_one_district(places) and places[0].mark != GIVES_WAY}
    weights: dict[str, float] = {}
    narrowest: dict[str, tuple[tuple[bool, int, float], Place]] = {}
    for index, name in enumerate(names):
        place = _settle(name, trusted[index], names, sure)
        if place is None or not (weight := _weigh(name, place, cues)):
            continue
        rank = (weight >= _WEIGHT[Ending.IN], KINDS.index(place.kind), -abs(name.first - anchor))
        weight -= _COST_OF_DISTANCE * min(abs(name.first - anchor), _FARTHEST)
        known = weights.get(place.district, 0)
        weights[place.district] = max(known, weight) + min(known, weight) / 4
        if place.kind != "district" and (place.district not in narrowest or rank > narrowest[place.district][0]):
            narrowest[place.district] = (rank, place)
    ranked = sorted(weights, key=weights.__getitem__, reverse=True)
    if not ranked or _is_a_list(names, words, ranked[0]):
        return None, None
    return ranked[0], narrowest[ranked[0]][1].name if ranked[0] in narrowest else None


def _in_one_district(places: Sequence[Place]) -> bool:
    return bool(places) and all(place.district == places[0].district for place in places)


def _without_roads(names: list[Named], cues: dict[int, str], words: Sequence[str]) -> list[Named]:
    """The ends of a highway, as in ঢাকা-সিলেট মহাসড়ক, and the sides of a match or a war, are not where anything is."""
    dropped = set()
    for index, (one, other) in enumerate(pairwise(names)):
        hyphenated = other.first == one.end + 1 and words[one.end] in ("-", "to", "টু")
        wide = one.places[0].kind in ("district", "country") and one.ending == Ending.NONE
        if (hyphenated and wide) or ((hyphenated or other.first == one.end) and _ends_road(one, other, cues, wide)):
            dropped |= {index, index + 1}
    for index, name in enumerate(names):  # the far end may be a place that is not listed
        if cues.get(name.end + 2) == "road" and words[name.end] == "-":
            dropped.add(index)
    return [name for index, name in enumerate(names) if index not in dropped]


def _ends_road(one: Named, other: Named, cues: dict[int, str], wide: bool) -> bool:
    return (
        cues.get(other.end) == "road" and one.ending == other.ending == Ending.NONE and (wide or other.first > one.end)
    )


def _stands_alone(place: Place, name: Named, cues: dict[int, str], text: str) -> bool:
    if place.mark == NEEDS_CONTEXT:
        return cues.get(name.end) == "unit" and name.ending == Ending.NONE and len(name.places) <= 2
    if place.mark == NEEDS_ENDING:
        return (
            name.ending == Ending.IN
            or cues.get(name.end) in ("unit", "site", "in")
            or (place.capitals in text if place.capitals else False)
            or (place.kind == "district" and (name.ending == Ending.OF or cues.get(name.end) == "of"))
            or (name.ending == Ending.OF and cues.get(name.end + 1) == "site")
        )
    return True


def _settle(name: Named, trusted: list[Place], names: list[Named], sure: set[str]) -> Place | None:
    """The one place that a name means here."""
    if len(names) > 1 and not _in_one_district(name.places):
        others = {other.places[0].district for other in names if other is not name and _in_one_district(other.places)}
        if agreeing := [place for place in name.places if place.district in others]:
            return agreeing[0]
    trusted = [place for place in trusted if place.mark != NEEDS_CONTEXT] or trusted
    if not trusted:
        return next((place for place in name.places if place.district in sure and name.ending), None)
    if not _in_one_district(trusted) or (trusted[0].mark == GIVES_WAY and sure and trusted[0].district not in sure):
        return None
    return trusted[0]


def _weigh(name: Named, place: Place, cues: dict[int, str]) -> float:
    ending, after = name.ending, name.end
    if cues.get(after) in ("in", "of"):
        ending, after = Ending.IN if cues[after] == "in" else Ending.OF, after + 1
    cue = cues.get(after)
    if cue in ("unit", "site") or cues.get(name.first - 1) == "at" or cues.get(name.first - 2) == "at":
        ending = Ending.IN
    if cue == "not-there" and ending != Ending.IN:
        return 1.0 if place.kind in ("area", "venue") and place.district != ABROAD else 0  # a march sets out from one
    if cue == "elsewhere":
        return 0 if place.district == ABROAD else 1.0
    following = [cues.get(at) for at in range(after, after + _CAUSE_WITHIN)]
    if cue != "site" and "cause" in following and "against" in following:
        return 0 if place.district == ABROAD else 1.0
    if place.kind == "country" and ending != Ending.IN:
        return 0.7
    return _WEIGHT[ending] + (0.3 if place.kind == "venue" else 0) - (0.5 if place.district == ABROAD else 0)


def _is_a_list(names: list[Named], words: Sequence[str], district: str) -> bool:
    """Gatherings in "Dhaka, Khulna and Sylhet" have no one district."""
    for one, other in pairwise(names):
        pair = {one.places[0].district, other.places[0].district}
        joined = other.first == one.end + 1 and words[one.end] in (",", "ও", "o", "এবং")
        if joined and len(pair) == 2 and district in pair and one.places[0].kind == other.places[0].kind == "district":
            return True
    return False

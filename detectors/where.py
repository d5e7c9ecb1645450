"""Which of the places that a post names is the gathering's."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from lexicons.districts import ABROAD
from lexicons.passages import Passages, Strings
from lexicons.phrasebook import Ending, Mentions
from lexicons.places import GIVES_WAY, KINDS, NEEDS_CONTEXT, NEEDS_ENDING, NO_PLACE, Place

# How surely a name in each form says "here".
_WEIGHT = {Ending.IN: 3.0, Ending.OF: 1.5, Ending.NONE: 1.2}
_IN_PASSING = 1.0
_COUNTRY_IN_PASSING = 0.7
# A name counts for less with each word between it and the one that tells of the event, and more so after that one.
_COST_BEFORE, _COST_AFTER = 0.02, 0.04
_FARTHEST = 15
_CAUSE_WITHIN = 7
# In a very long post only this many names and cues on each side of the event's word are weighed.
_MOST_MENTIONS = 150
_AND = (",", "ও", "o", "এবং", "and")

Cues = dict[int, str]


class Named(NamedTuple):
    first: int
    end: int
    places: list[Place]
    ending: Ending


def find_places(
    text: Passages, mentions: Mentions[Place | str], written: Sequence[str], anchors: Sequence[int]
) -> Iterator[tuple[str | None, str | None]]:
    """Each passage's district, and the narrowest place named in it. A meaning that is a string is a kind of cue."""
    firsts, ends = mentions.firsts.tolist(), mentions.ends.tolist()
    for (start, stop), as_written, anchor in zip(pairwise(mentions.bounds.tolist()), written, anchors, strict=True):
        if stop - start > _MOST_MENTIONS:
            middle = bisect(firsts, anchor, start, stop)
            start, stop = max(start, middle - _MOST_MENTIONS), min(stop, middle + _MOST_MENTIONS)
        names, cues = [], {}
        for at in range(start, stop):
            meanings, ending, _ = mentions.senses[at]
            if isinstance(first := meanings[0], str):
                cues[firsts[at]] = first
            elif first.district != NO_PLACE:
                # The user's rows come first, and hide the bundled ones.
                places = [
                    it for it in meanings if isinstance(it, Place) and it.own == first.own and it.district != NO_PLACE
                ]
                names.append(Named(firsts[at], ends[at], places, ending))
        yield _choose(names, cues, text.spellings, as_written, anchor) if names else (None, None)


def _choose(names: list[Named], cues: Cues, words: Strings, text: str, anchor: int) -> tuple[str | None, str | None]:
    names = _without_roads(names, cues, words)
    found = [(name, place, _weigh(name, place, cues)) for name, place in _settle(names, cues, text)]
    firm = {place.district for _, place, weight in found if place.mark != GIVES_WAY and weight > _IN_PASSING}
    owned = {name.end for name, place, _ in found if place.district != "Dhaka" and name.ending != Ending.IN}
    weights: dict[str, float] = {}
    narrowest: dict[str, tuple[tuple[bool, int, float], str]] = {}
    for name, place, weight in found:
        outdone = (firm or name.first in owned) and place.district not in firm  # ইরানের রাজধানী is not Dhaka
        if not weight or (place.mark == GIVES_WAY and outdone):
            continue
        cost = min(abs(name.first - anchor), _FARTHEST) * (_COST_AFTER if name.first > anchor else _COST_BEFORE)
        known = weights.get(place.district, 0)
        weights[place.district] = max(known, weight - cost) + min(known, weight - cost) / 4
        if place.kind != "district":
            rank = (weight > _IN_PASSING, KINDS.index(place.kind), weight - cost), place.name
            narrowest[place.district] = max(rank, narrowest.get(place.district, rank))
    district = max(weights, key=weights.__getitem__, default=None)
    if district is None or _is_in_a_list(district, names, words):
        return None, None
    return district, narrowest[district][1] if district in narrowest else None


def _without_roads(names: list[Named], cues: Cues, words: Strings) -> list[Named]:
    """The ends of a highway, as in ঢাকা-সিলেট মহাসড়ক, and the sides of a match or a war, are not where anything is."""
    # The far end may be a place that is not listed.
    dropped = {name.first for name in names if cues.get(name.end + 2) == "road" and words[name.end] == "-"}
    for one, other in pairwise(names):
        wide = one.places[0].kind in ("district", "country") and one.ending == Ending.NONE
        road = cues.get(other.end) == "road" and one.ending == other.ending == Ending.NONE
        linked = other.first == one.end + 1 and words[one.end] in ("-", "to", "টু")
        if (linked and (wide or road)) or (
            other.first == one.end and wide and road and _district(one.places) != _district(other.places)
        ):
            dropped |= {one.first, other.first}
    return [name for name in names if name.first not in dropped]


def _settle(names: list[Named], cues: Cues, text: str) -> list[tuple[Named, Place]]:
    """The one place that each name means here, for the names of which that can be told."""
    vouched = [_district(name.places) for name in names]
    settled = []
    for index, name in enumerate(names):
        places = [place for place in name.places if _stands_alone(place, name, cues, text)]
        if len(places) > 1:
            places = [place for place in places if place.mark != NEEDS_CONTEXT] or places
        if vouched[index] is None or not places:
            others = vouched[:index] + vouched[index + 1 :]
            inflected = name.ending or cues.get(name.end) in ("in", "of", "unit", "site")
            agreeing = [it for it in name.places if it.district in others and (inflected or vouched[index] is None)]
            places = agreeing[:1] or places
        if _district(places):
            settled.append((name, places[0]))
    return settled


def _district(places: list[Place]) -> str | None:
    """The district of places that all lie in one."""
    for place in places:
        if place.district != places[0].district:
            return None
    return places[0].district if places else None


def _stands_alone(place: Place, name: Named, cues: Cues, text: str) -> bool:
    cue = cues.get(name.end)
    if place.mark == NEEDS_CONTEXT:
        return cue == "unit" and name.ending == Ending.NONE
    if place.mark != NEEDS_ENDING or name.ending == Ending.IN or cue in ("unit", "site", "in"):
        return True
    if place.capitals:
        return place.capitals in text
    return (name.ending == Ending.OF or cue == "of") and (place.kind == "district" or cues.get(name.end + 1) == "site")


def _weigh(name: Named, place: Place, cues: Cues) -> float:
    ending, after = name.ending, name.end
    if cues.get(after) in ("in", "of"):
        ending, after = Ending.IN if cues[after] == "in" else Ending.OF, after + 1
    cue, home = cues.get(after), place.district != ABROAD
    if cue in ("unit", "site") or "at" in (cues.get(name.first - 1), cues.get(name.first - 2)):
        ending = Ending.IN
    if cue == "elsewhere" or (cue == "not-there" and ending != Ending.IN):
        return 0
    if cue == "from":  # a march sets out from a square, but people come from a district
        return _IN_PASSING if home and place.kind != "district" else 0
    following = list(map(cues.get, range(after, after + _CAUSE_WITHIN)))
    if "cause" in following and "against" in following and (cue != "site" or following[1] == "cause"):
        return _IN_PASSING if home else 0
    if place.kind == "country" and ending != Ending.IN:
        return _COUNTRY_IN_PASSING
    return _WEIGHT[ending] + (0.3 if place.kind == "venue" else 0) - (0 if home else 0.4)


def _is_in_a_list(district: str, names: list[Named], words: Strings) -> bool:
    """Gatherings in "Dhaka, Khulna and Sylhet" have no one district."""
    for one, other in pairwise(names):
        pair = {one.places[0].district, other.places[0].district}
        joined = other.first == one.end + 1 and words[one.end] in _AND
        if joined and len(pair) == 2 and district in pair and one.places[0].kind == other.places[0].kind == "district":
            return True
    return False

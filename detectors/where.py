"""Which of the places that a post names is the gathering's."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import pairwise

from detectors.naming import Cues, Named, settle, without_roads
from lexicons.districts import ABROAD
from lexicons.passages import Passages, Strings
from lexicons.phrasebook import Ending, Mentions
from lexicons.places import GIVES_WAY, KINDS, Name, Place

# How surely a name says "here".
_IN, _OF, _BARE = 3.0, 1.5, 1.2
_IN_PASSING = 1.0
_COUNTRY_IN_PASSING = 0.7
# A name counts for less with each word between it and the one that tells of the event, and more so after that one.
_COST_BEFORE, _COST_AFTER = 0.03, 0.04
_FARTHEST = 15
# Bengali puts the place just before what happens there.
_BESIDE, _BESIDE_WITHIN = 0.3, 1
# Of two districts that are closer than this, the first is right only about half the time.
_LEAST_LEAD = 0.25
_CAUSE_WITHIN = 7
# In a very long post only this many names and cues on each side of the event's word are weighed.
_MOST_MENTIONS = 150
_AND = (",", "ও", "o", "এবং", "and")

Found = tuple[str | None, str | None]
_NOWHERE = None, None


def find_places(
    text: Passages, mentions: Mentions[Name | str], written: Sequence[str], anchors: Sequence[int]
) -> Iterator[Found]:
    """Each passage's district, and the narrowest place named in it. A meaning that is a string is a kind of cue."""
    firsts, ends, senses = mentions.firsts.tolist(), mentions.ends.tolist(), mentions.senses
    for (start, stop), as_written, anchor in zip(pairwise(mentions.bounds.tolist()), written, anchors, strict=True):
        if stop - start > _MOST_MENTIONS:
            middle = bisect(firsts, anchor, start, stop)
            start, stop = max(start, middle - _MOST_MENTIONS), min(stop, middle + _MOST_MENTIONS)
        names, cues = [], {}
        for at in range(start, stop):
            meaning, ending, _ = senses[at]
            if isinstance(meaning, str):
                cues[firsts[at]] = meaning
            elif meaning.places:
                names.append(Named(firsts[at], ends[at], meaning, ending))
        yield _choose(names, cues, text.spellings, as_written, anchor) if names else _NOWHERE


def _choose(names: list[Named], cues: Cues, words: Strings, text: str, anchor: int) -> Found:
    if len(names) > 1:
        names = without_roads(names, cues, words)
    found = []
    for name, place in settle(names, cues, text):
        if weight := _weigh(name, place, cues, words):
            gap = name.first - anchor
            cost = min(gap, _FARTHEST) * _COST_AFTER if gap > 0 else min(-gap, _FARTHEST) * _COST_BEFORE
            found.append((place, weight, weight - cost + _BESIDE * (0 <= anchor - name.end <= _BESIDE_WITHIN)))
    if not found:
        return _NOWHERE
    if len(found) == 1:
        place = found[0][0]
        district: str | None = place.district
    else:
        district = _leader(found)
        mine = [it for it in found if it[0].district == district and it[0].kind != "district"] or found
        place = max(mine, key=lambda it: (it[1] > _IN_PASSING, KINDS.index(it[0].kind), it[2]))[0]
    if district is None or (len(names) > 1 and _is_in_a_list(district, names, words)):
        return _NOWHERE
    return district, place.name if place.district == district and place.kind != "district" else None


def _leader(found: list[tuple[Place, float, float]]) -> str | None:
    """The district that its names' scores put clearly first."""
    firm = {place.district for place, weight, _ in found if place.mark != GIVES_WAY and weight > _IN_PASSING}
    scores: dict[str, float] = {}
    for place, _, score in found:
        if place.mark != GIVES_WAY or not firm or place.district in firm:
            known = scores.get(place.district, 0)
            scores[place.district] = max(known, score) + min(known, score) / 4
    *_, second, best = sorted([-1.0, *scores.values()])
    return max(scores, key=scores.__getitem__) if best - second > _LEAST_LEAD else None


def _weigh(name: Named, place: Place, cues: Cues, words: Strings) -> float:
    first, after, _, ending = name
    cue, home = cues.get(after), place.district != ABROAD
    if cue == "in" or cue == "of":
        ending, after, cue = Ending.IN if cue == "in" else Ending.OF, after + 1, cues.get(after + 1)
    here = ending is Ending.IN or cue in ("unit", "site") or cues.get(first - 1) == "at" or cues.get(first - 2) == "at"
    if cue == "elsewhere" or (cue == "not-there" and not here) or (cue == "emigrant" and home and not here):
        return 0
    if cues.get(name.end + 2) == "road" and words[name.end] == "-":
        return 0  # one end of a highway, whose other end is not listed
    if cue == "from":  # a march sets out from a square, but people come from a district
        return _IN_PASSING if home and place.kind != "district" else 0
    if "against" in cues.values() and _is_a_cause(after, cues):
        return _IN_PASSING if home else 0
    if place.kind == "country" and not here:
        return _COUNTRY_IN_PASSING
    weight = _IN if here else _OF if ending else _BARE
    return weight + (0.3 if place.kind == "venue" else 0) - (0 if home else 0.4)


def _is_a_cause(after: int, cues: Cues) -> bool:
    """Whether the next words tell of something that happened there, and of a protest against it."""
    following = list(map(cues.get, range(after, after + _CAUSE_WITHIN)))
    told = following[: following.index("against")] if "against" in following else []
    return "cause" in told and (following[0] != "site" or following[1] == "cause")


def _is_in_a_list(district: str, names: list[Named], words: Strings) -> bool:
    """Gatherings in "Dhaka, Khulna and Sylhet" have no one district."""
    for one, other in pairwise(names):
        if other.first == one.end + 1 and words[one.end] in _AND:
            pair = one.name.places[0], other.name.places[0]
            if pair[0].kind == pair[1].kind == "district" and sum(it.district == district for it in pair) == 1:
                return True
    return False

"""How surely the words around a place's name say that the gathering is there."""

from typing import NamedTuple

from detectors.naming import Cues, Named
from lexicons.districts import ABROAD
from lexicons.letters import EMOJI, YYA
from lexicons.passages import Strings
from lexicons.phrasebook import Ending
from lexicons.places import GIVES_WAY, Place

_IN, NEARLY_IN, _OF, _BARE = 3.0, 2.4, 1.5, 1.2
IN_PASSING = 1.0
_COUNTRY_IN_PASSING = 0.7
_IF_VENUE, _IF_ABROAD, _IF_AFTER_THE_REASON = 0.3, -0.4, 0.6
# How many words after a name can still tell of it.
_PHRASE, _VICTIM_WITHIN, _CLAUSE = 4, 5, 11
_LINE = 20  # words
_HEADINGS = frozenset(("venue", "guest"))
_OPENERS = ("।", ",", EMOJI)
_SPOTS = ("unit", "site")
_AT = ("at", "venue")
_SCENES = frozenset(("against", "victim", "aside"))
_LOCATIVES = ("ে", YYA, "e", "ay", "ai")
_LINKS = ("-", "ও", "o")
_BREAKS = frozenset(",।:;|!?")


class Context(NamedTuple):
    """A post among the tokens of a batch."""

    cues: Cues
    words: Strings
    anchor: int  # the word that tells of the event
    start: int
    end: int


def by_headings(settled: list[tuple[Named, Place]], context: Context) -> list[tuple[Named, Place]]:
    """A notice's line for the venue outranks all its others, and a guest's line says only where they come from."""
    if _HEADINGS.isdisjoint(context.cues.values()):
        return settled
    headings = [_heading(name, context) for name, _ in settled]
    venue = [it for it, heading in zip(settled, headings, strict=True) if heading == "venue"]
    if any(place.mark != GIVES_WAY and weigh(name, place, context) for name, place in venue):
        return venue
    return [it for it, heading in zip(settled, headings, strict=True) if heading != "guest"]


def _heading(name: Named, context: Context) -> str | None:
    cues, words, _, start, _ = context
    for at in reversed(range(max(start, name.first - _LINE), name.first)):
        if words[at] == "।":
            break
        cue = cues.get(at)
        # Within a sentence, স্থান is any place, and a rank too.
        if cue == "venue" and (at == start or words[at - 1] in _OPENERS or words[at + 1] in (":", "-")):
            return cue
        if cue == "guest" and not name.ending and cues.get(name.end) not in ("in", "of"):
            return cue
    return None


def weigh(name: Named, place: Place, context: Context) -> float:
    """Nothing, if the place is only spoken of."""
    (first, after, _, ending), (cues, words, anchor, _, _) = name, context
    cue, home = cues.get(after), place.district != ABROAD
    if cue == "in" or cue == "of":
        ending, after, cue = Ending.IN if cue == "in" else Ending.OF, after + 1, cues.get(after + 1)
    inside = ending is Ending.IN or cues.get(first - 1) in _AT or cues.get(first - 2) in _AT
    if cue == "elsewhere" or (cues.get(name.end + 2) == "road" and words[name.end] == "-"):
        return 0
    if cue == "from":  # a march sets out from a square, but people come from a district
        return IN_PASSING if home and place.kind != "district" else 0
    if not inside and (cue == "not-there" or (home and cues.get(after + (cue in _SPOTS)) == "emigrant")):
        return 0
    if not _SCENES.isdisjoint(cues.values()) and (scene := _scene(after, ending, context)):
        # A gathering is often at the scene of its cause too, but not in another country. News is told in the capital.
        near = home and (scene != "aside" or place.district != "Dhaka")
        return IN_PASSING if near or (scene == "cause" and place.kind != "country") else 0
    if inside and cue == "cause" and anchor < first and "।" in words.of(slice(max(anchor, first - _LINE), first)):
        return IN_PASSING  # a slogan that follows the call: গাজায় হামলা বন্ধ করো
    if inside:
        weight = _IN + _IF_AFTER_THE_REASON * (cues.get(first - 1) == "against")
    elif not (weight := _by_what_follows(after, context)):
        if place.kind == "country":
            return 0 if cues.get(first - 2) == "home" and words[first - 1] in _LINKS else _COUNTRY_IN_PASSING
        weight = _OF if ending else _BARE
    return weight + _IF_VENUE * (place.kind == "venue") + _IF_ABROAD * (not home)


def _by_what_follows(after: int, context: Context) -> float:
    """In পাবনা জেলায় and পাবনার লোকজ উৎসবে, a later word has the ending that means "in"."""
    cues, words, anchor, _, _ = context
    cue = cues.get(after)
    if cue in _SPOTS or cue == "member":
        return _IN if cue != "member" and words[after].endswith(_LOCATIVES) else NEARLY_IN
    for at in range(after, after + _PHRASE):
        if (at == anchor or cues.get(at) in _SPOTS) and words[at].endswith(_LOCATIVES):
            return NEARLY_IN if _BREAKS.isdisjoint(words.of(slice(after, at))) else 0
    return 0


def _scene(after: int, ending: Ending, context: Context) -> str | None:
    """What else the next words say happened there: what is protested, a death, or the telling of the news."""
    cues, words, anchor, _, end = context
    following = list(map(cues.get, range(after, after + _CLAUSE)))
    if "against" in following:
        told = following[: following.index("against")]
        # In শাহবাগ মোড়ে হত্যার প্রতিবাদে the crossing is the scene of the crime only if no word comes between.
        crimes = told[1:2] if following[0] == "site" else told
        if "cause" in crimes or "victim" in crimes or (ending is Ending.OF and not told):
            return "cause"
    if "victim" in following[:_VICTIM_WITHIN]:
        at = after + following.index("victim")
        # A number after the event's word is the toll of the gathering itself: উত্তাল ইরানে নিহত ১২.
        toll = anchor < at and any(map(str.isdigit, words.of(slice(at, min(at + 3, end)))))
        if not toll and not after <= anchor <= at and _BREAKS.isdisjoint(words.of(slice(after, min(at + 2, end)))):
            return "victim"
    if "aside" in following:
        at = after + following.index("aside")
        if not after <= anchor < at and "।" not in words.of(slice(after, at)):
            return "aside"
    return None

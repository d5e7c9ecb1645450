"""Which of the places that a post names is the gathering's."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import pairwise

from detectors.naming import Named, settle, with_lists_as_one, without_roads
from detectors.roles import IN_PASSING, NEARLY_IN, Context, by_headings, weigh
from lexicons.districts import ABROAD
from lexicons.passages import Passages
from lexicons.phrasebook import Mentions
from lexicons.places import GIVES_WAY, KINDS, SEVERAL, Name, Place

# A name counts for less with each word between it and the one that tells of the event, and more so after that one.
_COST_BEFORE, _COST_AFTER = 0.03, 0.04
_FARTHEST = 15
# Bengali puts the place just before what happens there.
_BESIDE, _BESIDE_WITHIN = 0.3, 1
# Of two districts that are closer than this, the first is right only about half the time.
_LEAST_LEAD = 0.25
# In a very long post only this many names and cues on each side of the event's word are weighed.
_MOST_MENTIONS = 150

Found = tuple[str | None, str | None]
_NOWHERE = None, None


def find_places(
    text: Passages, mentions: Mentions[Name | str], written: Sequence[str], anchors: Sequence[int]
) -> Iterator[Found]:
    """Each passage's district, and the narrowest place named in it. A meaning that is a string is a kind of cue."""
    firsts, ends, senses = mentions.firsts.tolist(), mentions.ends.tolist(), mentions.senses
    spans, words = pairwise(mentions.bounds.tolist()), text.spellings
    for (start, stop), as_written, anchor, span in zip(
        spans, written, anchors, pairwise(text.bounds.tolist()), strict=True
    ):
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
        if not names:
            yield _NOWHERE
        elif not cues and len(names) == 1 and (sure := names[0].name.sure) and sure.kind != "country":
            yield _answer(sure)  # the commonest case, with nothing to weigh
        else:
            yield _choose(names, Context(cues, words, anchor, *span), as_written)


def _choose(names: list[Named], context: Context, text: str) -> Found:
    cues, words, anchor, _, _ = context
    if len(names) > 1:
        settled = with_lists_as_one(settle(without_roads(names, cues, words), cues, text), words)
    else:
        settled = list(settle(names, cues, text))
    found = []
    for name, place in by_headings(settled, context):
        if weight := weigh(name, place, context):
            gap = name.first - anchor
            cost = min(gap, _FARTHEST) * _COST_AFTER if gap > 0 else min(-gap, _FARTHEST) * _COST_BEFORE
            found.append((place, weight, weight - cost + _BESIDE * (0 <= anchor - name.end <= _BESIDE_WITHIN)))
    if len(found) == 1:
        return _answer(found[0][0]) if found[0][2] > _LEAST_LEAD else _NOWHERE
    if not found or not (district := _leader(found)):
        return _NOWHERE
    mine = [it for it in found if it[0].district == district]
    narrow = [it for it in mine if it[0].kind != "district"] or mine
    return _answer(max(narrow, key=lambda it: (it[1] > IN_PASSING, KINDS.index(it[0].kind), it[2]))[0])


def _answer(place: Place) -> Found:
    return _NOWHERE if place.district == SEVERAL else (place.district, None if place.kind == "district" else place.name)


def _leader(found: list[tuple[Place, float, float]]) -> str | None:
    """The district that its names' scores put clearly first."""
    firm = {place.district for place, weight, _ in found if place.mark != GIVES_WAY and weight > IN_PASSING} - {SEVERAL}
    scores: dict[str, float] = {}
    for place, weight, score in found:
        # Every town has a কেন্দ্রীয় শহীদ মিনার, but only another country has a রাজধানী.
        rivals = firm & {ABROAD} if place.kind == "district" and weight >= NEARLY_IN else firm
        if place.mark != GIVES_WAY or not rivals or place.district in firm:
            known = scores.get(place.district, 0)
            scores[place.district] = max(known, score) + min(known, score) / 4
    if ABROAD in scores:
        scores.pop(SEVERAL, None)  # "all over the country" may be said of that one
    *_, second, best = sorted([0.0, *scores.values()])
    return max(scores, key=scores.__getitem__) if best - second > _LEAST_LEAD else None

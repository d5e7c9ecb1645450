"""How strongly a post seems to tell of an event. Above zero, it may join."""

import math
from functools import cache

from detectors.clues import Clues
from detectors.gathering import Gathering
from lexicons.districts import ABROAD
from lexicons.places import read_places

NEVER = -math.inf
# On a day, most districts have one gathering of a kind. These have many, so words must agree more.
BUSY_DISTRICTS = ("Dhaka", ABROAD, None)
# All are on the scale of the cosine between the post's terms and the event's.
_BAR = 0.1
_BAR_IF_BUSY = 0.22
_NO_DISTRICT = 0.07
_ONE_WORD = 0.1  # one shared word is often chance
_EACH_DOUBLING = 0.03  # of an event's wordings: the next post is likelier to be on a story that many have told
_SAME_PLACE = 0.16
_OTHER_PLACE = 0.1
_FAR_PLACE = 1.2
_OTHER_FAMILY = 0.5
_OTHER_KIND = 0.12
_SAME_DAY = 0.08
_OTHER_DAY = 0.3
_SAME_TIME = 0.15
_OTHER_TIME = 0.15
_CALLED_OFF = 0.08
_EACH_DAY_APART = 0.05
# Without this, a stream of like reports would keep one event open for months.
_EACH_DAY_OLD = 0.05
_OLDEST = 6
_MOST_DAYS_APART = 4
_MOST_DAYS_IF_AWAITED = 30
_COPY = 2.0


def likeness(clues: Clues, norm: float, gathering: Gathering) -> float:
    """`norm` is the length of the post's terms."""
    alert, event, terms = clues.alert, gathering.event, gathering.terms
    if alert.district and event.district and alert.district != event.district:
        return NEVER
    timing = _timing(clues, gathering)
    if timing == NEVER:
        return NEVER
    if clues.wording in gathering.wordings:
        return _COPY + timing
    shared = [weight * terms[term] for term, weight in clues.terms.items() if term in terms]
    score = timing + (sum(shared) / (norm * gathering.norm) if shared else 0.0) - _ONE_WORD * (len(shared) < 2)
    if (age := _age(clues, gathering)) > 0:
        score -= _EACH_DAY_OLD * min(age, _OLDEST)
    else:
        score += _EACH_DOUBLING * math.log2(len(gathering.wordings))
    if not (alert.district and event.district):
        score -= _NO_DISTRICT
    if alert.place in gathering.places:
        score += _SAME_PLACE
    elif alert.place and event.place:
        score -= _distance(alert.place, event.place, alert.district)
    if clues.kind and clues.kind.family and gathering.family and clues.kind.family != gathering.family:
        score -= _OTHER_FAMILY
    if alert.status == event.status == "announced" and clues.kind and gathering.kinds:
        score -= _OTHER_KIND * (clues.kind.title not in gathering.kinds)  # reports vary in this, notices do not
    if alert.status == "cancelled" and event.status in ("announced", "ongoing"):
        score += _CALLED_OFF
    return score - (_BAR_IF_BUSY if alert.district in BUSY_DISTRICTS else _BAR)


def _age(clues: Clues, gathering: Gathering) -> int:
    """How many days after the event's date, or its first post if that is later, the post comes. One day is free."""
    alert, date = clues.alert, gathering.event.date
    if not clues.posted or not gathering.days or alert.status == "cancelled" or (date and alert.date == date):
        return 0
    return clues.posted.toordinal() - max(gathering.days[0], date.toordinal() if date else 0) - 1


def _distance(place: str, other: str, district: str | None) -> float:
    """A venue may lie in an area and a city in a country, but two upazilas or two countries never meet."""
    kind, other_kind = _kinds().get(place), _kinds().get(other)
    if kind != other_kind:
        return 0 if "country" in (kind, other_kind) or district not in BUSY_DISTRICTS else _OTHER_PLACE
    return _FAR_PLACE if kind == "country" or (kind == "area" and district != "Dhaka") else _OTHER_PLACE


@cache
def _kinds() -> dict[str, str]:
    return {place.name: place.kind for _, place in read_places({})}


def _timing(clues: Clues, gathering: Gathering) -> float:
    alert, event = clues.alert, gathering.event
    if alert.date and alert.date == event.date:
        if alert.time and event.time:
            return _SAME_DAY + (_SAME_TIME if alert.time == event.time else -_OTHER_TIME)
        return _SAME_DAY
    days_apart = _days_apart(clues, gathering)
    awaited = event.status in ("announced", "cancelled") and (event.date is None or clues.moved)
    if days_apart > (_MOST_DAYS_IF_AWAITED if awaited else _MOST_DAYS_APART):
        return NEVER
    timing = -_EACH_DAY_APART * min(days_apart, _MOST_DAYS_APART)
    if alert.date is None or event.date is None or clues.moved:
        return timing
    # A post from a later day of a fair or a strike knows only its own day.
    later_status = alert.status if alert.date > event.date else event.status
    if later_status == "ongoing" or (later_status != "announced" and "ongoing" in (alert.status, event.status)):
        return timing
    if clues.wording in gathering.wordings and abs((alert.date - event.date).days) == 1:
        return timing  # "tomorrow", copied a day late
    return NEVER if {alert.status, event.status} <= {"announced", "cancelled"} else timing - _OTHER_DAY


def _days_apart(clues: Clues, gathering: Gathering) -> int:
    """Between the days that each covers, from posts to date. What has no day at all may be on any."""
    date, its = gathering.event.date, gathering.days
    if date:
        day = date.toordinal()
        its = (min(day, its[0]), max(day, its[1])) if its else (day, day)
    if not clues.days or not its:
        return 0
    first, last = clues.days
    if clues.alert.date and not date and not clues.moved and gathering.event.status in ("past", "ongoing"):
        first = last = clues.alert.date.toordinal()  # what is over is not still to come
    return max(0, first - its[1], its[0] - last)

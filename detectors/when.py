"""The first day of a post's gathering, in Dhaka, worked out from when the post was made."""

import datetime as dt
import re

from detectors.clock import Clock
from detectors.days import EARLIEST_YEAR, Day, dated, in_month, nearest_weekday, next_weekday
from detectors.records import Status
from detectors.timewords import TimeWords
from lexicons.times import bengali_date

# Each alternative is one way to name a day. Its last group names it in `_CERTAINTY`.
# The opening look-ahead only saves time. A number in words opens no list, since নয় also means "not".
_DAY = re.compile(
    r"""
    (?=[GYNnMBVoWDKH])(?P<direction>G)?
    (?: (?P<iso_year>Y)[-/.](?P<iso_month>N)[-/.](?P<iso>N)                                   # 2026-05-30
      | (?<![PN/])(?<!N[.:])(?P<first>N)(?:(?P<mark>[-/.])(?=N(?P=mark)[NY])|/)(?P<second>N)    # 30/5, 30.05.26
        (?:[-/.](?P<last>[NY]))?(?![cm])(?P<numeric>)
      | (?!n,)(?P<number>[Nn])s?(?:[-,r]{1,2}[Nn]s?){0,6}-?
        (?: (?P<month>[MB])(?:[,-]?(?P<year>Y))?(?P<named>) | (?P<other_calendar>X) | (?P<of_month>T) )  # ২০ ও ২১ মে
      | (?P<month_first>[MB])s?(?P<then>[Nn])(?![cm:d]|s?[MB])(?P<tail>s?T|s|(?=[-,।!.WPr]|$))  # মে মাসের ২০ তারিখ
        (?:,?(?P<its_year>Y))?(?P<reversed>)
      | (?P<shift>V)s?(?P<in_month>[Nn])s?T(?P<shifted>)                                      # আগামী মাসের ৫ তারিখ
      | (?P<count>[Nn])d(?P<later>L)                                                          # ৩ দিন পর
      | (?P<nth>o|Ns|[Nn](?=dg))d(?P<running>)                                                # দ্বিতীয় দিন; ৩ দিন ধরে
      | (?P<weekday>W) | (?P<relative>D) | (?P<either>K) | (?P<holiday>H) )
    """,
    re.VERBOSE,
)
_CERTAINTY = {
    **dict.fromkeys(("iso", "numeric", "named", "reversed", "shifted"), 3.0),
    **{"of_month": 2.6, "running": 2.5, "weekday": 2.3, "relative": 2.0, "either": 1.9, "later": 1.0, "holiday": 0.2},
}
_SAME_PHRASE = re.compile("[,:-]?[ P]?[,:-]?")  # as between the parts of "আজ, রোজ শুক্রবার (৩ মে)"
_SPAN = re.compile("[Nn]s?[-r][Nn]s?[MBT]")
_UNTIL = re.compile("s?U")
_DEADLINE = re.compile("E[:-]?$")
_ASIDE = re.compile("[^,]{0,6}A")  # the day of a death or a press release
_FROM = re.compile("[sPNnfhc:.]*r")
_OTHER_TIME = re.compile("[MBXVG]|[Nn]dL")
_TENSE: dict[Status, int] = {"announced": 1, "cancelled": 1, "ongoing": -1, "past": -1}
_HEADING = re.compile("T[:-]?| [:-]")  # as in a notice's "Date:"
_REST_OF_LINE = re.compile("[^ ।]*।")
_INSTEAD_OF_A_DAY = re.compile("[MBTWDKY]s? ?I[:-]?$")
_FAR_DAYS = 45
_BENGALI_ERA = 593
_HOLIDAY_WITHIN = range(-2, 22)
_LEAST_SCORE = -1.0
_NAMED_PARTS = (("year", "its_year"), ("month", "month_first"), ("number", "then"))


def find_day(words: TimeWords, today: dt.date | None, status: Status) -> Day | None:
    """Of several days, the one that is best told, closest to the event's word, and fits the tense."""
    best, most, earlier = None, _LEAST_SCORE, None
    for day, certainty, start, end in _phrases(words, today, status):
        before, after = words.before(start), words.after(end)
        score = certainty / 2 - words.remoteness(start) / 2
        is_span = _SPAN.search(words.codes, start, end)
        if (_UNTIL.match(after) and not is_span) or _DEADLINE.search(before):
            score -= 4  # a last day, or the last day to pay
        if after.startswith("O") and today and abs((day.date - today).days) > 2:
            score -= 2.5  # what is held "for" a day is often held on another
        if _ASIDE.match(after):
            score -= 1
        replaces = earlier not in (None, day.date) and bool(_INSTEAD_OF_A_DAY.search(before))
        # What is called off is followed by its new day: "Friday's rally is off. It will be on the 18th."
        put_off = status == "cancelled" and earlier and today and today <= earlier < day.date
        if "I" in before or (put_off and "A" not in before + after):
            score += 2
        if _FROM.match(after):
            score += 0.5  # "from"
        # A notice has no verb to tell its tense by, but gives its day a line.
        has_line = _HEADING.fullmatch(before) or (not before and _REST_OF_LINE.match(words.codes, end))
        if today and (day.date - today).days * _TENSE[status] < 0 and not (has_line and day.date > today):
            score -= 0.5 if status == "cancelled" else 1.5
        if score > most:
            best, most = day._replace(at=start, replaces=replaces), score
        earlier = day.date
    return best


def implied_day(words: TimeWords, posted: dt.datetime, status: Status, clock: Clock | None) -> dt.date | None:
    """The day of a post that names none: it goes on now, or gives an hour that fits the tense."""
    today = posted.date()
    if status == "ongoing":
        return today
    if clock and clock.friday:
        return next_weekday(today, 5, _TENSE[status])
    if _OTHER_TIME.search(words.codes):
        return None
    if clock:
        hours_ahead = (clock.minutes - posted.hour * 60 - posted.minute) / 60
        return today if hours_ahead * _TENSE[status] > (-0.5 if clock.exact else -3) else None
    return today if "Z" in words.codes and status != "cancelled" else None


def _phrases(words: TimeWords, today: dt.date | None, status: Status) -> list[tuple[Day, float, int, int]]:
    """Neighbouring words for one day are one phrase, in which the most certain counts."""
    phrases: list[tuple[Day, float, int, int]] = []
    for match in _DAY.finditer(words.codes):
        if match.lastgroup not in _CERTAINTY or not (day := _resolve(match, words, today, status)):
            continue
        certainty, (start, end) = _CERTAINTY[match.lastgroup], match.span()
        if "B" in match[0]:
            certainty -= 0.1  # temples go by an almanac that is a day or two off the state's calendar
        elif match["first"] and not match["last"] and today and abs((day.date - today).days) > _FAR_DAYS:
            certainty *= bool(_HEADING.fullmatch(words.before(start)))  # 12/5 is as likely a house
        if phrases and _SAME_PHRASE.fullmatch(words.codes, phrases[-1][3], start):
            earlier, its_certainty, its_start, its_end = phrases[-1]
            touching, gap = " " not in words.codes[its_end:start], abs((day.date - earlier.date).days)
            # Two days in a row are one gathering's, but today is often only the day on which it is told.
            agree = gap == 0 or (gap == 1 and status != "cancelled" and today not in (day.date, earlier.date))
            if match["weekday"] and its_certainty < certainty and today:  # কাল শুক্রবার needs no tense
                nearest = nearest_weekday(earlier.date if earlier.fixed else today, day.date)
                if touching or abs(nearest - today) == abs(earlier.date - today):
                    day, agree = Day(nearest, None, True), True
            if touching or agree or match["running"] is not None:
                phrases[-1] = (
                    day if certainty > its_certainty else earlier,
                    max(certainty, its_certainty),
                    its_start,
                    end,
                )
                continue
        phrases.append((day, certainty, start, end))
    return phrases


def _resolve(match: re.Match[str], words: TimeWords, today: dt.date | None, status: Status) -> Day | None:
    form = match.lastgroup or ""

    def value(group: str) -> int:
        return words.value_of(match, group) or 0

    told = value("direction")
    tense = told or _TENSE[status]
    if form == "iso":
        return dated(dt.date, value("iso_year"), value("iso_month"), value("iso"), today, tense)
    if form == "numeric":
        year = value("last") + (2000 if match["last"] == "N" else 0)
        return dated(dt.date, year, value("second"), value("first"), today, tense)
    if form in ("named", "reversed"):
        year, month, day = (value(one) or value(other) for one, other in _NAMED_PARTS)
        if "M" in match[0]:
            return dated(dt.date, year if year > EARLIEST_YEAR else 0, month, day, today, tense)
        return dated(bengali_date, year + _BENGALI_ERA if 0 < year < 1500 else 0, month, day, today, tense)
    if today is None:
        return None
    if form == "holiday":
        holiday = dated(dt.date, 0, *divmod(value(form), 100), today, tense=0)
        return Day(holiday.date, None, False) if holiday and (holiday.date - today).days in _HOLIDAY_WITHIN else None
    if form == "of_month":
        return in_month(value("number"), (-1, 0, 1), today, tense)
    if form == "shifted":
        return in_month(value("in_month"), (value("shift"),), today, tense)
    if form == "weekday":
        return Day(next_weekday(today + dt.timedelta(told), value(form), tense), None, bool(told))
    if form == "running":
        return Day(today - dt.timedelta(value("nth") - 1), None, False) if status == "ongoing" else None
    offset = value("relative") + value("either") * tense + value("count") * value("later")
    if form == "later" and offset * tense < 0:
        return None
    return Day(today + dt.timedelta(offset), None, form == "relative" or bool(told))

"""কাল, পরশু and weekdays look both ways. With no verb of the past beside them, they look ahead: কাল সিলেটে মিছিল."""

import datetime as dt
import re

from detectors.records import Status
from detectors.timewords import TimeWords
from lexicons.letters import YYA

# Endings of the past and the perfect, as the tokeniser spells them. A noun that has one only leaves the guess as it is.
_PAST_VERB = re.compile(
    r"(?:লো|লাম|লেন|[ছস][েি]ন?|(?<!মি)[ছস]িল|\b(?:হই?|করে?|গে|দি|নি|এ|চল)ল|নি|নাই|সম্পন্ন"
    rf"|হ{YYA}"
    r"|lo|lam|len|lm|[sc]h*[ei]n?|(?<!mi)(?<!mic)[sc]h*il|nai|ed|\bni|\bwas|\bwere)(?: |$)"
)
_EITHER_WAY = re.compile("[KW]|(?<=b)j|j(?=s?q?s?L)")
_FRIDAY = 5
_OF_THAT_DAY = re.compile("(?:ের|er|kr|বারেও?)$")  # কালকের মিছিল may well be yesterday's
_LONGEST = 12


def with_tense(status: Status, words: TimeWords, posted: dt.datetime | None, start: int, end: int) -> Status:
    """The model takes a short post with no verb for a headline, and so for a report. Its tokens are `start:end`."""
    if status != "past" or end - start > _LONGEST or "G" in words.codes or not (day := _EITHER_WAY.search(words.codes)):
        return status
    weekday = {"W": words.value(day.start()), "j": _FRIDAY}.get(day[0])
    if (posted and posted.isoweekday() == weekday) or _OF_THAT_DAY.search(words.word(day.start())):
        return status
    return status if _PAST_VERB.search(" ".join(words.spellings.of(slice(start, end)))) else "announced"

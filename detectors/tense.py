"""কাল and পরশু look both ways. With no verb of the past beside them, they look ahead: কাল সিলেটে মিছিল."""

import re

from detectors.records import Status
from detectors.timewords import TimeWords

# Endings of the past and the perfect, as the tokeniser spells them. A noun that has one only leaves the guess as it is.
_PAST_VERB = re.compile(
    r"(?:লো|লাম|লেন|[ছস][েি]ন?|(?<!মি)[ছস]িল|\b(?:হই?|করে?|গে|দি|নি|এ|চল)ল|নি|নাই"
    r"|lo|lam|len|lm|[sc]h*[ei]n?|(?<!mi)(?<!mic)[sc]h*il|nai|ed|\bni|\bwas|\bwere)(?: |$)"
)
_OF_THAT_DAY = ("র", "r")  # কালকের মিছিল may well be yesterday's
_LONGEST = 12


def with_tense(status: Status, words: TimeWords, start: int, end: int) -> Status:
    """The model takes a short post with no verb for a headline, and so for a report. Its tokens are `start:end`."""
    if status != "past" or end - start > _LONGEST or "K" not in words.codes or "G" in words.codes:
        return status
    spelt = " ".join(words.spellings.of(slice(start, end)))
    if words.word(words.codes.index("K")).endswith(_OF_THAT_DAY) or _PAST_VERB.search(spelt):
        return status
    return "announced"

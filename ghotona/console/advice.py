"""A reader's advice names options of the command line. In the browser it names the upload form's fields."""

import re

_FIELDS = {
    "give --input-format text": "add a first line with `text`",
    "Give --date-order day-first or --date-order month-first": "Choose day-first or month-first in “Order of dates”",
    "give --time-column NAME or none": "put the right name, or none, in “Time column”",
    "with --text-column": "in “Text column”",
    "with --id-column": "in “Id column”",
    "with --time-column": "in “Time column”",
}
_ADVICE = re.compile("|".join(_FIELDS))


def for_form(message: object) -> str:
    return _ADVICE.sub(lambda advice: _FIELDS[advice[0]], str(message))

"""Why a post can be refused, and the limits behind the refusals."""

from typing import Literal, get_args

from lexicons.errors import GhotonaError

Reason = Literal[
    "bad_bytes",
    "bad_json",
    "bad_row",
    "not_a_post",
    "no_text",
    "bad_id",
    "bad_time",
    "bad_label",
    "too_long",
    "too_large",
    "too_deep",
    "detector_failed",
]
REASONS: tuple[Reason, ...] = get_args(Reason)

MIB = 1 << 20
# A Kafka record, a request's body, or a line or row of a file.
MAX_RECORD_BYTES = 16 * MIB
MAX_RECORD_POSTS = 100_000
MAX_ID_CHARACTERS = 1_000


class Refused(GhotonaError):
    """One post cannot be used. The message holds none of its content, so it is safe to log."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason: Reason = reason


def too_large(what: str) -> Refused:
    return Refused("too_large", f"The {what} is over the limit of {MAX_RECORD_BYTES // MIB} MiB. Split it.")


def too_deep() -> Refused:
    return Refused("too_deep", "The JSON is nested hundreds of levels deep. Keep it within 100.")


def bad_bytes() -> Refused:
    return Refused("bad_bytes", "The bytes are not UTF-8. Save or send the posts as UTF-8.")


def lost_bengali() -> Refused:
    advice = "Save the original again as CSV UTF-8 or .xlsx."
    return Refused("bad_row", f"The text is mostly question marks: its Bengali was lost on saving. {advice}")

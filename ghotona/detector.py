"""The detector as a library."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from detectors.records import DHAKA, Alert, Post
from ghotona.loading import open_pipeline
from ghotona.settings.detection import HOME, MODEL, NEUTRAL_SAMPLE
from lexicons.errors import GhotonaError
from stream.posts import make_post, settle
from stream.refusals import Refused

if TYPE_CHECKING:
    from detectors.explanation import Explanation

Input = str | Post | Mapping[str, Any]
# Few enough that a post is still in the processor's cache when its turn comes.
_POSTS_AT_ONCE = 15_000


class Detector:
    """Labels posts. Make one and give it many posts a call: a batch is far quicker than its posts one by one.

    >>> [alert] = Detector().detect(["kal bikale Shahbag e manobbondhon, sobai ashun"])
    >>> alert.label, alert.district
    ('protesting', 'Dhaka')
    """

    def __init__(
        self,
        model: str | Path = MODEL.default,
        *,
        lexicons: str | Path | None = None,
        home: str | Path = HOME.default,
        keep_links: bool = False,
        neutral_sample: float = NEUTRAL_SAMPLE.default,
        sentiment_model: str | Path | None = None,
    ) -> None:
        """The arguments are the settings of the same names."""
        folder, sentiment = (Path(path) if path else None for path in (lexicons, sentiment_model))
        self._pipeline = open_pipeline(Path(home), str(model), folder, keep_links, neutral_sample, sentiment)

    def detect(self, posts: Input | Iterable[Input]) -> list[Alert]:
        """One alert for each text, `Post` or mapping with a post's fields, in order.

        Raises `GhotonaError`, naming the post, if one has no text, too much text or a time that cannot be read.
        """
        given = iter([posts] if isinstance(posts, str | Post | Mapping) else posts)
        alerts: list[Alert] = []
        while batch := list(islice(given, _POSTS_AT_ONCE)):
            alerts += self._detect(batch, len(alerts))
        return alerts

    def explain(self, post: Input) -> "Explanation":
        """The post's language, transliteration and features, and what each token added."""
        return self._pipeline.explain(make_post(post))

    def _detect(self, batch: list[Input], first: int) -> list[Alert]:
        with suppress(msgspec.ValidationError, UnicodeEncodeError):
            if settle(well_formed := _as_posts(batch), DHAKA):
                return self._pipeline.detect(well_formed)
        return self._pipeline.detect(list(map(_checked, batch, count(first))))


def _as_posts(given: list[Any]) -> list[Post]:
    """The quick way, for a batch of one well-formed kind. The posts are new, so the caller's stay as they are."""
    if set(map(type, given)) == {str}:
        return list(map(Post, given))
    return msgspec.convert(given, list[_PostCopy], from_attributes=True)


class _PostCopy(Post, gc=False):
    """msgspec checks and copies a `Post` only on its way to another class."""


def _checked(post: Input, index: int) -> Post:
    try:
        return make_post(post)
    except Refused as refusal:
        raise GhotonaError(f"Post {index} (counting from 0): {refusal}") from None

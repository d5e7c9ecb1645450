"""What one run of the trainer learns from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import msgspec
from xxhash import xxh3_64_hexdigest, xxh32_intdigest

from detectors.records import LabelledPost
from lexicons.files import OwnLexicons
from trainer.registry import Source


@dataclass
class Material:
    """`corrections` are all that stand now, or None if there is no source. `lexicons` replace those of the parent."""

    filed: Sequence[LabelledPost] = ()
    corrections: Sequence[LabelledPost] | None = None
    lexicons: OwnLexicons | None = None
    file_names: str = "files"

    def __bool__(self) -> bool:
        return bool(self.filed or self.corrections or self.lexicons)

    @property
    def posts(self) -> list[LabelledPost]:
        """The last word on each text. A correction has it over a file."""
        return list({post.text: post for post in (*self.filed, *(self.corrections or ()))}.values())

    @property
    def sources(self) -> list[Source]:
        named = [(self.file_names, self.filed), ("corrections", self.corrections or ())]
        return [
            Source(name, dict(Counter(post.label for post in posts)), checksum(marks_of(posts)))
            for name, posts in named
            if posts
        ]

    @property
    def digest(self) -> str:
        return checksum([[source.digest for source in self.sources], self.lexicons or None])


def marks_of(posts: Iterable[LabelledPost]) -> list[int]:
    """A number for each text with its label."""
    return [xxh32_intdigest(f"{post.label} {post.text}".encode(errors="replace")) for post in posts]


def checksum(value: object) -> str:
    return xxh3_64_hexdigest(msgspec.json.encode(value, order="sorted"))

"""The model-written posts that ship with the package."""

from collections.abc import Mapping

import msgspec

from detectors.records import LabelledPost
from trainer.fitting.corpora import OWN, rows


def rehearsal_posts() -> list[LabelledPost]:
    """The shipped model has learned these, and a refresh goes over them again."""
    return bundled_posts("written/*.tsv")


def gate_posts() -> list[LabelledPost]:
    """No model of ours learns these: they judge candidates."""
    return bundled_posts("heldout/gate*.tsv")


def bundled_posts(pattern: str) -> list[LabelledPost]:
    return [labelled_post(row) for path in sorted(OWN.glob(pattern)) for row in rows(path)]


def labelled_post(row: Mapping[str, object]) -> LabelledPost:
    return msgspec.convert({**row, "status": row.get("status") or None}, LabelledPost)

"""The model-written posts that ship with the package."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from detectors.records import LabelledPost
from trainer.fitting.corpora import OWN, rows


def rehearsal_posts() -> list[LabelledPost]:
    """The shipped model has learned these, and a refresh goes over them again."""
    return _read(sorted(OWN.glob("written/*.tsv")))


def gate_posts() -> list[LabelledPost]:
    """No model of ours learns these: they judge candidates."""
    return _read([OWN / "heldout/gate.tsv", OWN / "heldout/gate_news.tsv"])


def _read(paths: Iterable[Path]) -> list[LabelledPost]:
    found = [row | {"status": row["status"] or None, "created_at": None} for path in paths for row in rows(path)]
    return msgspec.convert(found, list[LabelledPost])

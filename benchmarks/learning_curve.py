"""What corrections teach the shipped model about a kind of post that it reads badly, and what they cost elsewhere.

The kind is real text with each event word broken by a mark (বি*ক্ষোভ), as people write to get past moderation. The
marks are ours. The corrections come from June's news and the test from dev: the model was trained on neither.
Run it as `python -m benchmarks.learning_curve DATA`.
"""

import random
import sys
import tempfile
import time
from itertools import compress
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from detectors.features import Lexicons
from detectors.modelfile import ModelFile
from detectors.models import shipped_path
from detectors.records import LabelledPost
from stream.archives import read_labelled
from trainer.candidates import answers
from trainer.fitting.corpora import OWN
from trainer.fitting.event_corpus import event_set, labelled_archive
from trainer.material import Material
from trainer.registry import Registry
from trainer.report.document import with_interval
from trainer.scores.duplicates import duplicate_groups
from trainer.training import Trainer

SIZES = (10, 25, 50, 100, 200)


def broken(posts: list[LabelledPost]) -> list[LabelledPost]:
    """Those that have an event word, with a mark before its second letter."""
    features, chance = Lexicons({}).features([post.text for post in posts]), random.Random(0)
    tokens, words = features.tokens, np.flatnonzero(features.paper_token_bits)
    texts = list(map(list, tokens.texts))
    for owner, start, end in zip(tokens.owners[words], *tokens.spans(words), strict=True):
        letters = texts[owner]
        for at in [at for at in range(start + 1, end) if letters[at].isalpha() and letters[at - 1] != "্"][:1]:
            letters[at] = chance.choice("*./") + letters[at]
    return [replace(posts[row], text="".join(texts[row])) for row in np.unique(tokens.owners[words])]


def main(data: Path) -> None:
    def show(size: int, model: ModelFile, *more: str) -> None:
        on_kind, *on_rest = (answers(model, posts).scores() for posts in tests.values())
        cells = [
            with_interval(on_kind.accuracy, on_kind.accuracy_interval),
            *(f"{one.accuracy:.3f}" for one in on_rest),
        ]
        _print_row(size, *cells, *more)

    shipped, dev = ModelFile.load(shipped_path("default")), event_set(data, "dev")
    corrections, tested = broken(labelled_archive(data, "june")), broken(dev)
    random.Random(0).shuffle(corrections)
    groups = duplicate_groups([post.text for post in (*corrections, *tested)])
    corrections = list(compress(corrections, ~np.isin(groups[: len(corrections)], groups[len(corrections) :])))
    written = [post for batch in read_labelled(OWN / "heldout/test.tsv") for post in batch.posts]
    tests = {"that kind": tested, "dev": dev, "written test": written}
    _print_row("corrections", *(f"{name} ({len(posts)})" for name, posts in tests.items()), "gate", "CPU seconds")
    _print_row(*["---"] * (len(tests) + 3))
    show(0, shipped, "", "")
    for size in SIZES:
        with tempfile.TemporaryDirectory() as home:
            registry, started = Registry(Path(home)), time.process_time()
            version = Trainer(registry).train(Material(corrections=corrections[:size]))
            outcome = "promoted" if version.passed else "refused", f"{time.process_time() - started:.0f}"
            show(size, ModelFile.load(registry.path(version.name)), *outcome)


def _print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

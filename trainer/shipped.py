"""Rebuilds every shipped model: `python -m trainer.shipped DATA [PART...]`, or `make models`."""

import sys
from collections.abc import Callable
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from detectors.features import Lexicons
from detectors.modelfile import ModelFile
from detectors.models import SHIPPED, shipped_path
from detectors.records import LabelledPost
from trainer.bundled import rehearsal_posts
from trainer.fingerprints import TRAINED_ON, fingerprints
from trainer.fitting import event_corpus, language, term_weights, transliteration
from trainer.fitting.corpora import attested_spellings
from trainer.fitting.distil import distil
from trainer.fitting.paper import count_posts, paper_model_file
from trainer.fitting.romanise import Romaniser

_ONE_IN_FOR_CALIBRATION = 12


def build_default(data: Path) -> None:
    given, written = event_corpus.event_set(data, "train"), rehearsal_posts()
    real = [*given, *event_corpus.labelled_archive(data, "archive")]
    trained_on = [*real, *written]
    calibration = [*given[::_ONE_IN_FOR_CALIBRATION], *written[::_ONE_IN_FOR_CALIBRATION]]
    kept_back = {post.text for post in calibration}
    # The given labels count twice: ours were made later, by other readings of the same guide.
    real, written = ([post for post in posts if post.text not in kept_back] for posts in ([*given, *real], written))
    with Progress(console=Console(stderr=True)) as progress:
        romaniser = Romaniser(attested_spellings(data))
        model = distil(real, written, event_corpus.unlabelled(data), calibration, romaniser, progress)
    _save(model, trained_on)


def build_paper(data: Path) -> None:
    posts = [*event_corpus.event_set(data, "train"), *rehearsal_posts()]
    counts = count_posts(posts, Lexicons({}))
    for name in SHIPPED[1:]:
        _save(paper_model_file(name, counts, name), posts)


def _save(model: ModelFile, posts: list[LabelledPost]) -> None:
    model.arrays[TRAINED_ON] = fingerprints(post.text for post in posts)
    model.save(shipped_path(model.meta["name"]))


PARTS: dict[str, Callable[[Path], None]] = {
    "language": language.build,
    "transliteration": transliteration.build,
    "paper": build_paper,
    "default": build_default,
    "terms": term_weights.build,  # it runs the default model
}

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    if not (folder / "events").is_dir():
        sys.exit(f"{folder} does not hold the training data. Name its folder with `make models DATA=...`.")
    for part in sys.argv[2:] or PARTS:
        print(f"Building {part}", file=sys.stderr)
        PARTS[part](folder)

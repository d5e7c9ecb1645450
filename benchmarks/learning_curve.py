"""What corrections teach the shipped model about a kind of post that it reads badly, and what they cost elsewhere.

The kind is real news that the model was not trained on, with each event word broken by a mark (বি*ক্ষোভ), as people
write to get past moderation. The marks are ours. Run it as `python -m benchmarks.learning_curve DATA`.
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
from detectors.records import LabelledPost
from stream.archives import read_labelled, read_posts
from trainer.candidates import answers
from trainer.fingerprints import was_trained_on
from trainer.fitting.corpora import OWN, rows
from trainer.material import Material
from trainer.registry import Registry
from trainer.report.document import with_interval
from trainer.scores.duplicates import duplicate_groups
from trainer.training import Trainer

SIZES = (10, 25, 50, 100, 200)


def unseen_news(data: Path, model: ModelFile) -> list[LabelledPost]:
    """One post of each group of near-duplicates, in a seeded order."""
    labels = {row["id"]: row["label"] for row in rows(OWN / "labels/june.tsv")}
    news = (post for batch in read_posts(data / "archive/news_2026-06.jsonl.gz") for post in batch.posts)
    posts = [LabelledPost(text=post.text, label=labels[post.id]) for post in news if post.id in labels]
    posts = list(compress(posts, ~was_trained_on(model, [post.text for post in posts])))
    posts = list(dict(zip(duplicate_groups([post.text for post in posts]), posts, strict=True)).values())
    return random.Random(0).sample(posts, len(posts))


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
        scores = [answers(model, posts).scores() for posts in tests.values()]
        cells = [with_interval(scores[0].accuracy, scores[0].accuracy_interval)]
        print("", size, *cells, *(f"{one.accuracy:.3f}" for one in scores[1:]), *more, "", sep=" | ", flush=True)

    def labelled(path: Path) -> list[LabelledPost]:
        return [post for batch in read_labelled(path) for post in batch.posts]

    shipped = ModelFile.load(Registry(Path()).path("shipped"))
    kind = broken(unseen_news(data, shipped))
    if len(kind) < SIZES[-1] + 100:
        sys.exit("The shipped model was trained on June's labelled news, so it cannot show a learning curve on them.")
    tests = {
        "that kind": kind[SIZES[-1] :],
        "dev": labelled(data / "events/dev.jsonl"),
        "written test": labelled(OWN / "heldout/test.tsv"),
    }
    columns = ["corrections", *(f"{name} ({len(posts)})" for name, posts in tests.items()), "gate", "CPU seconds"]
    print("", *columns, "", sep=" | ")
    print("", *["---"] * len(columns), "", sep=" | ")
    show(0, shipped, "", "")
    for size in SIZES:
        with tempfile.TemporaryDirectory() as home:
            registry, started = Registry(Path(home)), time.process_time()
            version = Trainer(registry).train(Material(corrections=kind[:size]))
            outcome = "promoted" if version.passed else "refused", f"{time.process_time() - started:.0f}"
            show(size, ModelFile.load(registry.path(version.name)), *outcome)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

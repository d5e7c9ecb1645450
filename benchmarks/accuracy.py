"""The accuracy tables of docs/models.md, in Markdown: `python -m benchmarks.accuracy DATA`."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import compress
from pathlib import Path

import msgspec
import numpy as np

from benchmarks import language, sentiment_rules
from benchmarks.peers import fasttext_labels, train_fasttext, train_tfidf
from detectors.archive_events import group_archive
from detectors.models import SHIPPED, load_model, shipped_path
from detectors.pipeline import Pipeline
from detectors.records import EVENT_LABELS, LABELS, Alert, LabelledPost, Post
from trainer.answers import scripts_of
from trainer.bundled import bundled_posts
from trainer.fitting import event_corpus
from trainer.scores.bcubed import bcubed
from trainer.scores.curves import calibration
from trainer.scores.indices import score
from trainer.scores.intervals import share_interval

Labeller = Callable[[list[str]], Sequence[str]]


def reported_sets(data: Path) -> dict[str, list[LabelledPost]]:
    written = event_corpus.event_set(data, "dev_written")
    scripts = scripts_of(written)
    return {
        "dev": event_corpus.event_set(data, "dev"),
        "dev_retyped": event_corpus.event_set(data, "dev_retyped"),
        "dev_written, Bengali": list(compress(written, scripts["bengali"])),
        "dev_written, Banglish": list(compress(written, scripts["banglish"])),
        "our written test": bundled_posts("heldout/test.tsv"),
        "a later month": event_corpus.labelled_archive(data, "june"),
    }


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print()


def with_interval(hits: int, total: int, digits: int = 3) -> str:
    low, high = share_interval(hits, total)
    return f"{hits / total:.{digits}f} ({low:.{digits - 1}f}–{high:.{digits - 1}f})"


def numbers(labels: Iterable[str]) -> np.ndarray:
    return np.array([LABELS.index(label) for label in labels])


def our_labels(pipeline: Pipeline, texts: list[str]) -> list[str]:
    return [LABELS[index] for index in pipeline.chances(texts).argmax(axis=1)]


def accuracy_and_f1(labeller: Labeller, posts: list[LabelledPost]) -> str:
    truth, found = numbers(post.label for post in posts), numbers(labeller([post.text for post in posts]))
    f1 = score(truth, found, LABELS, EVENT_LABELS).mean_f1
    return f"{with_interval(int((truth == found).sum()), len(posts))} / {f1:.3f}"


def alerts_in_a_thousand(labeller: Labeller, comments: list[Post]) -> str:
    return (
        f"{1000 * sum(label != 'neutral' for label in labeller([post.text for post in comments])) / len(comments):.1f}"
    )


def alerts_of(pipeline: Pipeline, posts: list[LabelledPost]) -> list[Alert]:
    return pipeline.detect([Post(post.text, post.id, post.created_at) for post in posts])


def precision_and_recall(pairs: list[tuple[object, object]]) -> str:
    hits = sum(bool(truth) and truth == found for truth, found in pairs)
    given, wanted = sum(bool(found) for _, found in pairs), sum(bool(truth) for truth, _ in pairs)
    return f"{hits / given:.3f} / {hits / wanted:.3f}" if given and wanted else ""


def details(pipeline: Pipeline, posts: list[LabelledPost]) -> list[str]:
    """Facts are scored on the posts that tell of a gathering. One that the model misses counts against recall."""
    pairs = list(zip(posts, alerts_of(pipeline, posts), strict=True))
    events = [(post, alert) for post, alert in pairs if post.label != "neutral"]
    sure = [post.label == (alert.label or "neutral") for post, alert in pairs if not alert.unsure]
    raised = [post.label == alert.label for post, alert in pairs if alert.is_event and not alert.unsure]
    statuses = [post.status == alert.status for post, alert in events if alert.is_event]
    error = calibration(numbers(post.label for post in posts), pipeline.chances([post.text for post in posts])).error
    return [
        f"{error:.3f}",
        f"{1 - len(sure) / len(posts):.1%}",
        f"{np.mean(sure):.3f}",
        with_interval(sum(raised), len(raised)),
        precision_and_recall([(post.district, alert.district) for post, alert in events]),
        precision_and_recall([(post.date, alert.date and str(alert.date)) for post, alert in events]),
        f"{np.mean(statuses):.3f}",
    ]


def grouping(pipeline: Pipeline, data: Path) -> None:
    posts = event_corpus.event_set(data, "dev_groups")
    found = {id_: event.id for event in group_archive(alerts_of(pipeline, posts)) for id_ in event.post_ids}
    for name, chosen in (("event rows", [post for post in posts if post.event]), ("all rows", posts)):
        scores = bcubed([post.event for post in chosen], [found.get(post.id or "") for post in chosen])
        print(f"B-cubed on the {name} of dev_groups: {msgspec.json.encode(scores).decode()}\n")


def main(data: Path) -> None:
    sets, comments = reported_sets(data), event_corpus.reported_comments(data)
    pipelines = {name: Pipeline(load_model(shipped_path(name))) for name in SHIPPED}
    labellers: dict[str, Labeller] = {f"`{name}`": partial(our_labels, it) for name, it in pipelines.items()}
    labellers |= {
        "fastText": partial(fasttext_labels, train_fasttext(data)),
        "TF-IDF and SVM": train_tfidf(data).predict,
    }
    table(
        ["", *(f"{name} ({len(posts):,})" for name, posts in sets.items()), "alerts in 1,000 comments"],
        (
            [name, *(accuracy_and_f1(it, posts) for posts in sets.values()), alerts_in_a_thousand(it, comments)]
            for name, it in labellers.items()
        ),
    )
    sets = {name: posts for name, posts in sets.items() if not name.startswith("dev_written")}
    sets["dev_written"] = event_corpus.event_set(data, "dev_written")
    table(
        ["", "calibration error", "unsure", "accuracy if sure", "precision if sure", "district", "date", "status"],
        ([name, *details(pipelines["default"], posts)] for name, posts in sets.items()),
    )
    grouping(pipelines["default"], data)
    shares = [*language.figures(data), *sentiment_rules.figures(data)]
    table(["", "share", "of"], ([what, with_interval(hits, total, 4), f"{total:,}"] for what, hits, total in shares))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

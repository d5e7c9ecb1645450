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
from detectors.records import EVENT_LABELS, LABELS, LabelledPost, Post
from trainer.answers import scripts_of
from trainer.bundled import bundled_posts
from trainer.evaluation.facts import FactScores, numbered_alerts, score_facts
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


def precision_and_recall(scores: FactScores | None) -> str:
    return f"{scores.precision:.3f} / {scores.recall:.3f}" if scores and scores.given else ""


def details(pipeline: Pipeline, posts: list[LabelledPost]) -> list[str]:
    """Facts are scored on the posts that tell of a gathering. One that the model misses counts against recall."""
    alerts = numbered_alerts(pipeline, posts)
    pairs, facts = list(zip(posts, alerts, strict=True)), score_facts(posts, alerts)
    sure = [post.label == (alert.label or "neutral") for post, alert in pairs if not alert.unsure]
    raised = [post.label == alert.label for post, alert in pairs if alert.is_event and not alert.unsure]
    error = calibration(numbers(post.label for post in posts), pipeline.chances([post.text for post in posts])).error
    return [
        f"{error:.3f}",
        f"{1 - len(sure) / len(posts):.1%}",
        f"{np.mean(sure):.3f}",
        with_interval(sum(raised), len(raised)),
        precision_and_recall(facts.district),
        precision_and_recall(facts.date),
        f"{facts.status.accuracy:.3f}" if facts.status else "",
    ]


def grouping(pipeline: Pipeline, data: Path) -> None:
    posts = event_corpus.event_set(data, "dev_groups")
    found = {int(row): event.id for event in group_archive(numbered_alerts(pipeline, posts)) for row in event.post_ids}
    rows = range(len(posts))
    for name, chosen in (("event rows", [row for row in rows if posts[row].event]), ("all rows", rows)):
        scores = bcubed([posts[row].event for row in chosen], list(map(found.get, chosen)))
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

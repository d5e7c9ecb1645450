"""The posts that the shipped event models learn from, and those kept back to measure them."""

import gzip
from functools import cache
from pathlib import Path

import msgspec

from detectors.records import LabelledPost, Post
from trainer.bundled import labelled_post
from trainer.fitting.corpora import OWN, REPORTED_COMMENTS, rows

# The archive's last month is never trained on, so that it can stand for the future.
LATER_MONTH = "news_2026-06"


def event_set(data: Path, name: str) -> list[LabelledPost]:
    lines = (data / "events" / f"{name}.jsonl").read_bytes()
    return list(map(labelled_post, msgspec.json.Decoder().decode_lines(lines)))


@cache
def archive(data: Path, files: str) -> dict[str, Post]:
    """The posts of the archive's files that match, by id."""
    decode = msgspec.json.Decoder(Post).decode_lines
    paths = sorted(data.glob(f"archive/{files}.jsonl.gz"))
    return {str(post.id): post for path in paths for post in decode(gzip.decompress(path.read_bytes()))}


def labelled_archive(data: Path, name: str) -> list[LabelledPost]:
    """We keep only ids and labels of real texts, so the archive supplies the texts."""
    posts = archive(data, "*")
    return [labelled_post({**row, "text": posts[row["id"]].text}) for row in rows(OWN / "labels" / f"{name}.tsv")]


def reported_comments(data: Path) -> list[Post]:
    """Ids are hashes, so the comments with the smallest are a random draw. Those with given labels are left out."""
    comments, given = archive(data, "comments_*"), {post.id for post in event_set(data, "train")}
    return [comments[key] for key in sorted(comments.keys() - given)[:REPORTED_COMMENTS]]


def unlabelled(data: Path) -> list[str]:
    """The archive's texts that have no label and are not kept back."""
    taken = {post.id for post in (*event_set(data, "train"), *labelled_archive(data, "archive"))}
    taken |= {post.id for post in reported_comments(data)} | archive(data, LATER_MONTH).keys()
    return [post.text for key, post in archive(data, "*").items() if key not in taken]

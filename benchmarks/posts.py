"""Real posts for the benchmarks."""

import gzip
import random
from pathlib import Path

import msgspec

from detectors.records import Post


def distinct_posts(data: Path, count: int, files: str = "*") -> list[Post]:
    """A seeded draw from the archive, no text twice: repeated posts would flatter a cache."""
    decode = msgspec.json.Decoder(Post).decode_lines
    paths = sorted((data / "archive").glob(f"{files}.jsonl.gz"))
    if not paths:
        raise SystemExit(f"There is no archive in {data}. Name the data folder with `make bench DATA=...`.")
    posts = list({post.text: post for path in paths for post in decode(gzip.decompress(path.read_bytes()))}.values())
    drawn = random.Random(0).sample(posts, min(count, len(posts)))
    # Read again, so that they lie in memory in order, as posts that have just arrived do.
    return decode(msgspec.json.Encoder().encode_lines(drawn))

"""The texts that the language gate and the transliterator learn from, and the parts kept back to measure them."""

import csv
import gzip
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from xxhash import xxh3_64_intdigest

Part = Literal["train", "tune", "report"]
OWN = Path(__file__).parents[1] / "data"
REPORTED_COMMENTS = 5_000
_PART_OF_TENTH: tuple[Part, ...] = ("report", "report", "tune", *("train",) * 7)


class _Item(msgspec.Struct):
    id: str
    text: str


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def column(path: Path, name: str = "text") -> list[str]:
    return [row[name] for row in rows(path)]


def part_of(texts: Iterable[str], part: Part) -> list[str]:
    """One part of the distinct texts. It goes by their letters, so copies never straddle two parts."""
    tenths = {text: xxh3_64_intdigest(_letters(text).encode()) % 10 for text in texts}
    return [text for text, tenth in tenths.items() if _PART_OF_TENTH[tenth] == part]


def items(path: Path) -> list[str]:
    """The texts of a JSON Lines file, gzipped or not, in the order of their ids."""
    lines = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [item.text for item in sorted(msgspec.json.Decoder(_Item).decode_lines(lines), key=lambda item: item.id)]


def news(data: Path) -> list[str]:
    return list(dict.fromkeys(text for path in sorted(data.glob("archive/news_*.gz")) for text in items(path)))


def comments(data: Path, language: str, part: Part) -> list[str]:
    """Those with the smallest ids are reported. Training gets none of them, and no sentence of BanglaTLit's."""
    texts = items(data / f"archive/comments_{language}.jsonl.gz")
    reported, tuned = texts[:REPORTED_COMMENTS], texts[REPORTED_COMMENTS : REPORTED_COMMENTS + 2_000]
    if part != "train":
        return reported if part == "report" else tuned
    pairs = [*banglatlit(data, "tune"), *banglatlit(data, "report")]
    kept_back = set(map(_letters, [*reported, *tuned, *(side for pair in pairs for side in pair)]))
    return [text for text in texts if _letters(text) not in kept_back]


def banglatlit(data: Path, part: Literal["tune", "report"]) -> list[tuple[str, str]]:
    """One half, by id, of the Banglish comments with their Bengali. Neither is trained on."""
    ordered = sorted(rows(data / "transliteration/banglatlit/val.tsv"), key=lambda row: row["id"])
    half = len(ordered) // 2
    return [(row["roman"], row["bengali"]) for row in (ordered[:half] if part == "tune" else ordered[half:])]


@cache
def attested_spellings(data: Path) -> dict[str, list[str]]:
    """How people typed each word of Dakshina's training lexicon, once for each time that they did."""
    spellings: dict[str, list[str]] = defaultdict(list)
    for row in rows(data / "transliteration/dakshina/bn_lexicon_train.tsv"):
        spellings[row["native"]] += [row["roman"]] * int(row["count"])
    return dict(spellings)


def written_posts() -> list[str]:
    """The model-written posts for training, in Bengali and Banglish."""
    return [text for path in sorted(OWN.glob("written/*.tsv")) for text in column(path)]


def written_lines(language: str) -> list[str]:
    return (OWN / f"languages/{language}.txt").read_text(encoding="utf-8").splitlines()[1:]


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))

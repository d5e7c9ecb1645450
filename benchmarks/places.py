"""Checks the place lexicon against public lists of districts, upazilas, Dhaka's areas and universities.

python -m benchmarks.places DATA
"""

import csv
import math
import sys
from pathlib import Path

from detectors.facts import FactReader
from lexicons.districts import districts
from lexicons.tokens import Tokens

_FARTHEST_KM = 10
_KM_A_DEGREE = 111


def _rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def _districts_of(texts: list[str]) -> list[tuple[str | None, str | None]]:
    tokens, count = Tokens(texts), len(texts)
    found = FactReader({}).read(tokens, range(count), [None] * count, ["past"] * count, tokens.bounds[:-1].tolist())
    return [(facts.district, facts.place) for facts in found]


def _report(title: str, names: list[str], right: list[bool]) -> None:
    missed = [name for name, is_right in zip(names, right, strict=True) if not is_right]
    print(f"{title}: {len(names) - len(missed)} of {len(names)}. Not found: {', '.join(missed) or 'none'}")


def main(geo: Path) -> None:
    rows = _rows(geo / "districts.tsv")
    read = _districts_of([f"{row['bn_name']} জেলায়" for row in rows])
    ours = {row["id"]: district or "" for row, (district, _) in zip(rows, read, strict=True)}
    points = [districts()[ours[row["id"]]] for row in rows]
    near = [
        math.dist((point.lat, point.lon), (float(row["lat"]), float(row["lon"]))) * _KM_A_DEGREE < _FARTHEST_KM
        for row, point in zip(rows, points, strict=True)
    ]
    _report(f"District points within {_FARTHEST_KM} km", [row["name"] for row in rows], near)

    upazilas = [row for row in _rows(geo / "upazilas.tsv") if "sadar" not in row["name"].lower()]
    for column in ("bn_name", "name"):
        # Beside its district, a name that several districts share must give this district's upazila.
        read = _districts_of([f"{ours[row['district_id']]} jelar {row[column]} upazila" for row in upazilas])
        right = [d == ours[row["district_id"]] and bool(place) for row, (d, place) in zip(upazilas, read, strict=True)]
        _report(f"Upazilas by {column}", [row[column] for row in upazilas], right)

    areas = sorted({row["bn_name"] for row in _rows(geo / "dhaka_areas.tsv")})
    _report("Dhaka's areas", areas, [d == "Dhaka" for d, _ in _districts_of([f"{area} এলাকায়" for area in areas])])
    names = [row["bn_name"] for row in _rows(geo / "universities_public_bn.tsv")]
    _report("Public universities", names, [bool(d) for d, _ in _districts_of([f"{name} ক্যাম্পাসে" for name in names])])


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "geo")

import pytest

from lexicons.districts import districts
from lexicons.errors import GhotonaError
from lexicons.places import NO_PLACE, SEVERAL, read_places


def test_each_of_the_64_districts_is_found_by_both_of_its_names(read_facts):
    assert len(districts()) == 64
    for name, district in districts().items():
        assert read_facts(f"{district.bengali} জেলায় মেলা").district == name
        assert read_facts(f"{name} e mela").district == name
        assert 20.5 < district.lat < 26.7
        assert 88 < district.lon < 92.7


def expected(district):
    return None if district in (NO_PLACE, SEVERAL) else district


def test_every_unmarked_spelling_of_one_place_gives_its_district(read_facts):
    found = {}
    for spelling, place in read_places({}):
        found.setdefault(spelling.lower(), []).append(place)
    plain = {spelling: places[0] for spelling, places in found.items() if len(places) == 1 and not places[0].mark}
    wrong = [it for it, place in plain.items() if read_facts(it).district != expected(place.district)]
    assert len(plain) > 2500
    assert wrong == []


def test_a_users_place_is_found_with_its_endings_in_both_scripts(read_facts):
    own = {"places.tsv": "Nolkhola Ground\tNatore\tvenue\tনলখোলা মাঠ"}
    for text in ("নলখোলা মাঠে মেলা", "nolkhola mather mela"):
        assert read_facts(text, own=own)[:2] == ("Natore", "Nolkhola Ground")


def test_a_users_row_hides_the_bundled_ones(read_facts):
    assert read_facts("কালীগঞ্জে মেলা", own={"places.tsv": "কালীগঞ্জ\tsatkhira"}).district == "Satkhira"
    assert read_facts("শাহবাগে মেলা", own={"places.tsv": "শাহবাগ\t-"}).district is None


def test_a_users_time_word_is_read(read_facts):
    assert str(read_facts("biyanne mela", own={"times.tsv": "day\t1\tbiyanne"}).date) == "2026-03-10"


@pytest.mark.parametrize(
    ("file", "row", "problem"),
    [
        ("places.tsv", "Somewhere\tNarnia", "not a district"),
        ("places.tsv", "Somewhere\tFeni\tcastle", "kind must be"),
        ("place_cues.tsv", "beside\tpashe", "kind must be"),
        ("times.tsv", "month\t13\tundecember", "a value like"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(read_facts, file, row, problem):
    with pytest.raises(GhotonaError, match=f"{file}, line 2: .*{problem}"):
        read_facts("mela", own={file: f"# mine\n{row}"})

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicons.errors import GhotonaError
from lexicons.events import CLASSES, EventLexicon
from lexicons.lookup import MISSING
from lexicons.matching import PhraseMatcher, WordMatcher
from lexicons.memo import Memo
from lexicons.tokens import Tokens

EVENTS = EventLexicon({})


def class_of(word, lexicon=EVENTS):
    return CLASSES[lexicon.match(Tokens([word])).word_classes[0]]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("protesting", "মিছিল মিছিলে মিছিলের মিছিলটিতে michil michiler misile MICHIL hamlay bikkhobe oborodher"),
        ("protesting", "মানবন্ধন মানববন্দন manobbondhone manabbandhan dhormoghot"),
        ("celebrating", "মেলায় melay biyete utshobe পুনমিলনী"),
        ("religious", "জানাজায় janajar mahfile pujay"),
    ],
)
def test_inflections_and_misspellings_are_found(name, words):
    assert {word: class_of(word) for word in words.split()} == dict.fromkeys(words.split(), name)


@pytest.mark.parametrize(
    "words",
    [
        "ঝামেলা মামলা jhamela mamla অনুপস্থিত মহানবীকে সভাপতিকে দাবিদার সভাই",
        "view store worse knew lack accurate sitting blocked programmer",
        "dole jore sorok viya sondhan dawa savare sobar shobai",
    ],
)
def test_look_alikes_are_not_event_words(words):
    assert [word for word in words.split() if class_of(word) != "none"] == []


@pytest.mark.parametrize(
    ("word", "typed", "others"),
    [
        ("আনন্দ", "anondo anonder anondooo", "and"),
        ("ধাক্কা", "dhakka dhakkay", "dhaka daka"),
        ("কবর", "kobor kobore", "khobor"),
        ("ঝগড়া", "jhogra jogra", "jhoggra"),
        ("বিয়ে", "biye biyer", "view"),
        ("ধাওয়া", "dhawa dhaoya", "dhawwa"),
    ],
)
def test_the_typed_letters_must_fit_a_short_word(word, typed, others):
    matcher = WordMatcher([word])
    assert set(matcher.find(Tokens([typed]))) == {0}
    assert set(matcher.find(Tokens([others]))) == {MISSING}


def test_of_words_that_sound_alike_the_one_that_fits_is_found():
    assert WordMatcher(["কবর", "খবর"]).find(Tokens(["khobor kobor"])).tolist() == [1, 0]


def test_a_phrase_matches_inflected_in_either_script_but_not_across_texts():
    tokens = Tokens(["আজ মশাল মিছিলে", "moshal michiler", "মশাল", "মিছিল"])
    matches = PhraseMatcher(["মশাল মিছিল"]).find(tokens)
    assert tokens.as_written(matches.firsts, matches.lasts) == ["মশাল মিছিলে", "moshal michiler"]


def test_a_user_adds_event_words_and_look_alikes():
    lexicon = EventLexicon({"events.tsv": "celebrating\tগম্ভীরা\n", "lookalikes.txt": "মেলার\n"})
    assert [class_of(word, lexicon) for word in ("গম্ভীরায়", "gombhirar", "মেলার")] == [*["celebrating"] * 2, "none"]


def test_a_bad_event_entry_names_its_line():
    with pytest.raises(GhotonaError, match=r"events\.tsv, line 2: the class"):
        EventLexicon({"events.tsv": "celebrating\tগম্ভীরা\nparty\tআলকাপ\n"})


@given(st.lists(st.lists(st.integers(1, 2**64 - 1)), max_size=4))
def test_a_memo_answers_as_working_out_would(batches):
    memo = Memo()
    for keys in batches * 2:
        values = [key % 1000 - 1 for key in keys]
        assert memo.get(np.array(keys, np.uint64), np.array(values).take).tolist() == values


def test_an_overfull_memo_stays_right_and_keeps_what_fits():
    memo, keys = Memo(), np.arange(1, 300_001, dtype=np.uint64)
    for _ in range(2):
        assert (memo.get(keys, list) == np.arange(len(keys))).all()
    memo.get(keys[:1], list)
    assert memo.get(keys[:1], lambda _: [7]).tolist() == [0]

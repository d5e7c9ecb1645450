import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicons import transliteration
from lexicons.errors import GhotonaError
from lexicons.transliteration import Transliterator
from lexicons.transliteration_model import WEIGHTS, TransliterationModel

MODEL = TransliterationModel.load()
transliterate = Transliterator(model=MODEL).transliterate
UNTOUCHED = [
    *("https://example.org/ami?kal=jabo", "www.example.org", "example.com/mela", "keu@example.org", "@kono_ekjon"),
    *("#kal_michil", "<url>", "<phone>", "12:30", "১২০", "4G", "mp3", "21st", "🎉", "👍🏽", ":D", "আমরা", "café", "मेला"),
]
WORDS = st.text("abcdefghijklmnopqrstuvwxyzAKO", min_size=1, max_size=14).filter(lambda word: word.lower() != "xd")
LINES = st.lists(st.sampled_from(["ami", "ar", "e", "name", "to", "ase", "jai", ","]) | WORDS, max_size=9).map(" ".join)


@pytest.mark.parametrize(
    ("typed", "bengali"),
    [
        ("kal bikale amra michil korbo", "কাল বিকালে আমরা মিছিল করব"),
        ("AMRA Bichar CHAI!", "আমরা বিচার চাই!"),
        ("manobbondhon manabbandhan", "মানববন্ধন মানববন্ধন"),
        ("tmr jnno onk dowa", "তোমার জন্য অনেক দোয়া"),
        ("khuuuub sundorrrr", "খুব সুন্দর"),
        ("online ticket counter", "অনলাইন টিকেট কাউন্টার"),
        ("5ta bus, 20tk", "5টা বাস, 20টাকা"),
        ("নতুন postটা dekhen", "নতুন পোস্টটা দেখেন"),
        ("ami\n\ttumi  ", "আমি\n\tতুমি  "),
    ],
)
def test_banglish_becomes_real_words(typed, bengali):
    assert transliterate([typed]) == [unicodedata.normalize("NFC", bengali)]


def test_neighbours_choose_between_words_that_are_typed_alike():
    assert transliterate(["ami asha kori", "fire asha"]) == ["আমি আশা করি", "ফিরে আসা"]


def test_a_known_word_takes_an_ending_that_it_was_never_seen_with():
    assert transliterate(["auditoriumgulo"]) == ["অডিটোরিয়ামগুলো"]


def test_an_unknown_word_is_written_by_its_sounds():
    assert transliterate(["lofatimuko"]) == ["লফাতিমুক"]


@given(st.lists(WORDS, max_size=3), st.sampled_from(UNTOUCHED), st.lists(WORDS, max_size=3))
def test_links_handles_numbers_emoji_and_other_scripts_are_untouched(before, kept, after):
    assert transliterate([" ".join([*before, kept, *after])])[0].split(" ")[len(before)] == kept


@given(st.lists(WORDS, min_size=1, max_size=6))
def test_each_latin_word_becomes_one_bengali_word(words):
    bengali = transliterate([" ".join(words)])[0].split(" ")
    assert len(bengali) == len(words)
    assert all(re.fullmatch("[অ-হ][\u0980-\u09ff\u200c\u200d]*", word) for word in bengali)


@given(st.text())
def test_only_latin_words_change_in_any_text(text):
    words = re.compile("[A-Za-z'’\u0980-\u09ff\u200c\u200d]")
    assert words.sub("", transliterate([text])[0]) == words.sub("", text)


@given(st.lists(LINES, max_size=5))
def test_a_line_does_not_depend_on_the_batch(lines):
    assert transliterate(lines) == [transliterate([line])[0] for line in lines]


def test_small_parts_and_a_small_memory_change_nothing(monkeypatch):
    lines = ["ami asha kori tumi fire asha porjonto ar kono kotha hobe na"] * 3
    whole = transliterate(lines)
    monkeypatch.setattr(transliteration, "_WORDS_AT_ONCE", 3)
    monkeypatch.setattr(transliteration, "_REMEMBERED_WORDS", 2)
    assert transliterate(lines) == whole


def test_a_run_of_letters_too_long_for_a_word_is_left():
    assert transliterate(["ab" * 30_000]) == ["ab" * 30_000]


def test_the_users_spellings_win_over_the_bundled_ones():
    own = Transliterator({"transliterations.tsv": "ঢাবি\tDU\nঅনুগ্রহ করে\tplz\n"}, MODEL)
    assert own.transliterate(["plz du"]) == ["অনুগ্রহ করে ঢাবি"]


@pytest.mark.parametrize("row", ["dhabi\tঢাবি", "ঢাবি\tdhaka uni", "ঢাবি"])
def test_a_bad_entry_is_refused_with_its_line(row):
    with pytest.raises(GhotonaError, match=r"transliterations\.tsv, line 2"):
        Transliterator({"transliterations.tsv": f"# mine\n{row}\n"}, MODEL)


def test_the_weights_stay_small():
    assert WEIGHTS.stat().st_size <= 3_500_000

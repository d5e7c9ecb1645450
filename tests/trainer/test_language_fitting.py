import gzip
import json
from collections import Counter

import pytest

from lexicons.transliteration_spelling import alignments, bengali_units, latin_letters
from trainer.fitting import corpora
from trainer.fitting.standard_spelling import standard_spellings
from trainer.fitting.typing_costs import typing_costs


def test_copies_of_a_text_fall_in_one_part():
    texts = [f"{'la' * length}{ending}" for length in range(1, 60) for ending in ("", "!", " 2")]
    parts = [corpora.part_of(texts, part) for part in ("train", "tune", "report")]
    assert sorted(text for part in parts for text in part) == sorted(texts)
    assert all(part and all(text.rstrip("! 2") in part for text in part) for part in parts)


def test_training_gets_no_reported_comment_and_no_banglatlit_sentence(tmp_path):
    (tmp_path / "archive").mkdir()
    (tmp_path / "transliteration/banglatlit").mkdir(parents=True)
    (tmp_path / "transliteration/banglatlit/val.tsv").write_text("id\troman\tbengali\n1\tAmi jabo!\tআমি যাব\n", "utf-8")
    texts = [*["prothom"] * 7_000, "Prothom!", "ami jabo", "notun kotha"]
    lines = [json.dumps({"id": f"{number:05}", "text": text}) for number, text in enumerate(texts)]
    (tmp_path / "archive/comments_banglish.jsonl.gz").write_bytes(gzip.compress("\n".join(reversed(lines)).encode()))
    assert corpora.comments(tmp_path, "banglish", "train") == ["notun kotha"]


def test_a_habit_of_typing_is_learned_from_other_words():
    costs = typing_costs({("vat", "ভাত"): 9, ("vai", "ভাই"): 9, ("bat", "বাত"): 9, ("mal", "মাল"): 9}).ravel()
    *_, least = alignments(costs, bengali_units(["ভাল", "বাল"]).columns([0, 1]), latin_letters(["val"]).columns([0, 0]))
    assert least[-1, 0] < least[-1, 1]


def test_english_is_written_as_it_is_said_or_as_bengali_texts_spell_it():
    loanwords = pytest.importorskip("trainer.fitting.loanwords", reason="This test needs the models extra.").loanwords
    loans = loanwords({"ক্লাস": 500, "রাজন": 500})
    assert [loans[word] for word in ("night", "station", "class", "reason")] == ["নাইট", "স্টেশন", "ক্লাস", "রিজন"]


def test_only_a_spelling_that_edited_text_avoids_is_corrected():
    news = {"কারণ": 900, "আসা": 900, "আশা": 400, "করব": 90, "কাল": 90, "কালো": 50}
    chat = {"কারণ": 50, "কারন": 60, "আসা": 50, "আশা": 90, "করবো": 40, "কালো": 40}
    readings = Counter({("korbo", "করবো"): 30, ("kalo", "কালো"): 30, ("kal", "কাল"): 30})
    assert standard_spellings(news, chat, readings) == {"কারন": "কারণ", "করবো": "করব"}

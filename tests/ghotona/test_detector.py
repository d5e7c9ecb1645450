import datetime as dt
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ghotona
from ghotona import Detector, GhotonaError, Post

PROTEST = "আগামীকাল সকাল ১১টায় কুষ্টিয়া প্রেসক্লাবের সামনে বকেয়া বেতনের দাবিতে মানববন্ধন হবে"
NEUTRAL = "এই দোকানের চা খেতে খুব ভালো লাগে"
ENGLISH = "The weather has been lovely all week and we finally painted the kitchen"
SAMPLE = msgspec.json.Decoder().decode_lines((Path(ghotona.__file__).parent / "data" / "sample.jsonl").read_bytes())


@pytest.fixture(scope="module")
def detector():
    return Detector(neutral_sample=0)


@pytest.mark.parametrize("model", ["default", "paper-bnb", "paper-svm", "paper-dt"])
def test_every_shipped_model_labels_plain_posts_in_both_scripts(model):
    posts = {
        PROTEST: "protesting",
        "kal sokale bikkhov michil hobe, sobai rajpothe namun": "protesting",
        "শুক্রবার বাদ আসর আমাদের গ্রামে ওয়াজ মাহফিল অনুষ্ঠিত হবে": "religious",
        "shonibar amader school er punormiloni onusthan hobe, sathe concert": "celebrating",
        NEUTRAL: "neutral",
        "জমি নিয়ে ঝামেলা থেকে শেষে মামলা হলো": "neutral",
    }
    alerts = Detector(model).detect(list(posts))
    assert [alert.label for alert in alerts] == list(posts.values())
    assert {alert.model for alert in alerts} == {model}
    assert all(bool(alert.evidence) == alert.is_event for alert in alerts)


def test_an_event_alert_has_its_facts_and_quotes_its_evidence(detector):
    [alert] = detector.detect([{"id": 7, "text": PROTEST, "created_at": "2026-03-01T20:00:00+06:00", "author": "x"}])
    assert (alert.id, alert.language, alert.status, alert.district) == ("7", "bengali", "announced", "Kushtia")
    assert (alert.date, alert.time, alert.unsure) == (dt.date(2026, 3, 2), "11:00", False)
    assert "মানববন্ধন" in alert.evidence[0]
    assert all(piece in PROTEST for piece in alert.evidence)


def test_a_post_in_another_language_has_no_label_and_no_text(detector):
    [alert] = detector.detect(ENGLISH)
    assert (alert.language, alert.label, alert.confidence, alert.text) == ("other", None, None, None)


def test_a_confidently_neutral_post_keeps_text_only_in_the_sample(detector):
    texts = [f"{NEUTRAL} {number}" for number in range(400)]
    assert not any(alert.text for alert in detector.detect(texts))
    assert 20 < sum(bool(alert.text) for alert in Detector(neutral_sample=0.1).detect(texts)) < 60


def test_contacts_are_masked_and_the_link_is_dropped_unless_asked_for(detector):
    post = Post(f"{PROTEST} @organiser 01700000000", url="https://example.org/organiser/1")
    [alert] = detector.detect([post])
    assert (alert.text, alert.url) == (f"{PROTEST} @user <phone>", None)
    assert alert == detector.detect([Post(alert.text)])[0]
    assert Detector(keep_links=True).detect([post])[0].url == post.url


def test_posts_that_share_an_id_or_a_text_keep_their_own_keys(detector):
    noon = dt.datetime(2026, 3, 1, 12, tzinfo=dt.UTC)
    posts = [Post(PROTEST, "1"), Post(NEUTRAL, "1"), Post(PROTEST), Post(PROTEST, created_at=noon), Post(PROTEST, "1")]
    keys = [alert.key for alert in detector.detect(posts)]
    assert len(set(keys)) == 4
    assert keys[0] == keys[-1]


def test_an_alert_is_the_same_alone_as_in_a_batch(detector):
    assert detector.detect(SAMPLE) == [detector.detect(post)[0] for post in SAMPLE]


def test_one_sentence_is_found_in_a_post_of_60_000_characters(detector):
    filler = f"{NEUTRAL}। " * 900
    alerts = detector.detect([f"{filler}{PROTEST}। {filler}"] * 6 + [filler])
    assert [alert.label for alert in alerts] == ["protesting"] * 6 + ["neutral"]


def test_posts_thick_with_marks_keep_their_order_and_labels(detector):
    alerts = detector.detect([Post(text + "!" * 70_000, str(n)) for n, text in enumerate([PROTEST, NEUTRAL] * 2)])
    assert [(alert.id, alert.is_event) for alert in alerts] == [("0", True), ("1", False), ("2", True), ("3", False)]


@settings(max_examples=60)
@given(st.lists(st.text(min_size=1).filter(str.strip), max_size=4))
def test_any_text_gets_an_alert(detector, texts):
    assert len(detector.detect(texts)) == len(texts)


@pytest.mark.parametrize("bad", [" ", "ক" * 100_001, {"id": 1}, {"text": "ক", "created_at": "soon"}, 5], ids=range(5))
def test_a_bad_post_is_named(detector, bad):
    with pytest.raises(GhotonaError, match="Post 1 "):
        detector.detect([NEUTRAL, bad])


def test_a_bad_post_far_into_a_batch_is_named_by_its_place_in_the_whole(detector):
    with pytest.raises(GhotonaError, match="Post 20000 "):
        detector.detect([NEUTRAL] * 20_000 + [" "])


def test_the_callers_posts_are_left_as_they_were(detector):
    post = Post(f" {NEUTRAL} \ud83d")
    detector.detect([post])
    assert post.text == f" {NEUTRAL} \ud83d"


def test_evidence_opens_with_the_listed_word_and_leaves_out_stop_words(detector):
    [alert] = detector.detect("আমাদের পাড়ার মাঠে আজ শুরু হয়েছে মেলা। সেখানে চলছে গান আর খাওয়া")
    assert "মেলা" in alert.evidence[0]
    assert not {"আমাদের", "হয়েছে", "আর"} & set(" ".join(alert.evidence).split())


def test_an_explanation_shows_what_each_word_added(detector):
    explanation = detector.explain("kal sokale amader college er samne manobbondhon hobe, khub bhalo")
    tokens = {token.token: token for token in explanation.tokens}
    assert tokens["manobbondhon"].weight > abs(tokens["khub"].weight)
    assert "protesting word" in explanation.features
    assert tokens["bhalo"].valence > 0
    assert "মানববন্ধন" in explanation.transliteration


def test_a_word_in_the_users_lexicon_raises_an_alert(detector, tmp_path):
    text = "কাল বিকালে স্কুল মাঠে ঝুমঝুমকি হবে"
    (tmp_path / "events.tsv").write_text("religious\tঝুমঝুমকি\n", encoding="utf-8")
    assert detector.detect(text)[0].label == "neutral"
    [alert] = Detector(lexicons=tmp_path).detect(text)
    assert alert.label == "religious"
    assert any("ঝুমঝুমকি" in piece for piece in alert.evidence)


@pytest.mark.parametrize(
    ("text", "status", "day"),
    [
        ("কাল সিলেটে বিক্ষোভ মিছিল", "announced", 11),
        ("kal Shahbag e manobbondhon", "announced", 11),
        ("kal Sylhet e bikkhov michil", "announced", 11),
        ("কাল সিলেটে বিক্ষোভ মিছিল হলো", "past", 9),
        ("kal Shahbag e manobbondhon chilo", "past", 9),
        ("goto kal Shahbag e manobbondhon", "past", 9),
    ],
)
def test_kal_is_tomorrow_unless_something_says_it_is_past(detector, text, status, day):
    [alert] = detector.detect({"text": text, "created_at": "2026-03-10T12:00:00+06:00"})
    assert (alert.status, alert.date) == (status, dt.date(2026, 3, day))

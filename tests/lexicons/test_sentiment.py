import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from lexicons.errors import GhotonaError
from lexicons.files import read_folder, read_rows, spellings
from lexicons.sentiment import NEUTRAL_BAND, VaderRules, polarities
from lexicons.tokens import Tokens

RULES = VaderRules({})
NEGATIVE, NEUTRAL, POSITIVE = range(3)


def score(text, rules=RULES):
    return rules.compound(Tokens([text]))[0]


@pytest.mark.parametrize(
    "text",
    [
        "The concert was wonderful",
        "The concert was very good",
        "The concert was slightly boring",
        "The concert was not good",
        "The food isn't really bad",
        "The singer was GREAT tonight",
        "What a lovely evening!!!",
        "Is this a disaster???",
        "The hall was nice but the sound was terrible",
        "I hate this rain",
        "They will die in the fire",
        "Sir, the store and the paper are here",
        "See you there 😍",
    ],
)
def test_english_scores_as_in_vader(text):
    assert score(text) == pytest.approx(SentimentIntensityAnalyzer().polarity_scores(text)["compound"], abs=1e-4)


@pytest.mark.parametrize(
    ("bengali", "banglish", "polarity"),
    [
        ("আয়োজনটা ভালো", "ayojonta bhalo", POSITIVE),
        ("রাস্তাটা খারাপ", "rastata kharap", NEGATIVE),
        ("আয়োজনটা ভালো না", "ayojonta valo na", NEGATIVE),
        ("আয়োজনটা ভালো লাগে না", "ayojonta valo lage na", NEGATIVE),
        ("আয়োজনটা সুন্দর মনে হয় না", "ayojonta sundor mone hoy na", NEGATIVE),
        ("আয়োজনটা ভালো হয়নি", "ayojonta valo hoyni", NEGATIVE),
        ("ভাই তোমার কাজ ভালো হয়নি", "vai tomar kaj valo hoyni", NEGATIVE),
        ("আয়োজনটা ভালোনা", "ayojonta valona", NEGATIVE),
        ("আয়োজনটা সুন্দরনা", "ayojonta shundorna", NEGATIVE),
        ("রাস্তাটা খারাপ না", "rastata kharap na", POSITIVE),
        ("কোনো সমস্যা নেই", "kono somossa nei", POSITIVE),
        ("আয়োজন চমৎকার সমস্যা নেই", "ayojon chomotkar somossa nei", POSITIVE),
        ("আয়োজন চমৎকার। যাব না", "ayojon chomotkar. jabo na", POSITIVE),
        ("মঞ্চ সুন্দর কিন্তু গান বাজে", "moncho sundor kintu gan baje", NEGATIVE),
        ("আয়োজন দেখলাম 👍", "ayojon dekhlam 👍", POSITIVE),
        ("আয়োজন দেখলাম 😡", "ayojon dekhlam 😡", NEGATIVE),
        ("আয়োজন দেখলাম 💔", "ayojon dekhlam 💔", NEGATIVE),
        ("ট্রেন সকাল আটটায় ছাড়বে!", "train sokal attay charbe!", NEUTRAL),
        ("সব কাগজ আমার হাতে আছে", "sob kagoj amar hate ache", NEUTRAL),
        ("ঢাকা থেকে বাস দিয়ে এলাম", "dhaka theke bus die elam", NEUTRAL),
    ],
)
def test_both_scripts_get_the_polarity(bengali, banglish, polarity):
    assert polarities(RULES.compound(Tokens([bengali, banglish]))).tolist() == [polarity, polarity]


@pytest.mark.parametrize(
    "rising",
    [
        ("একটু ভালো", "ভালো", "খুব ভালো", "খুব ভালো!!"),
        ("খুব খারাপ", "খারাপ", "একটু খারাপ"),
        ("ektu valo", "valo", "khub valo", "khub VALO"),
        ("onek kharap", "kharap", "ektu kharap"),
    ],
)
def test_boosters_strengthen_and_dampeners_weaken(rising):
    assert (np.diff(RULES.compound(Tokens(rising))) > 0).all()


def test_everyday_words_tip_a_text_but_never_out_of_the_neutral_band():
    words = [row.fields[0] for row in read_rows("leanings.tsv", "word leaning", 2, {})]
    assert -NEUTRAL_BAND < score(" ".join(words[:50])) < 0 < score(" ".join(words[-50:])) < NEUTRAL_BAND


@pytest.mark.parametrize(
    "name",
    "হিন্দু মুসলিম মুসলমান বৌদ্ধ খ্রিস্টান ইহুদি নাস্তিক ইসলাম রোহিঙ্গা চাকমা বাঙালি নারী পুলিশ আওয়ামী লীগ বিএনপি "  # noqa: SIM905
    "জামায়াত শিবির হাসিনা খালেদা ইউনূস মোদি ট্রাম্প ভারত পাকিস্তান চীন hindu muslim hasina bnp jamat china".split(),
)
def test_a_name_has_no_sentiment(name):
    assert score(name) == 0


@given(st.lists(st.lists(st.sampled_from(["ভালো", "না", "খুব", "কিন্তু", "hate", "ami", "not", "!", "😡", "কেন"]))))
def test_a_text_scores_the_same_in_any_batch(words):
    texts = [" ".join(text) for text in words]
    assert RULES.compound(Tokens(texts)).tolist() == pytest.approx([score(text) for text in texts])


def test_every_bundled_entry_is_one_token():
    rows = [row for name in ("valences.tsv", "leanings.tsv") for row in read_rows(name, "word value others", 2, {})]
    words = [word for row in rows for word in spellings(row.fields[0], row.fields[2])]
    assert (np.diff(Tokens(words).bounds) == 1).all()


def test_a_users_folder_adds_words_and_overrules_ours(tmp_path):
    (tmp_path / "valences.tsv").write_text("ঝিকিমিকি\t2\tjkmk\nভালো\t-2\nখাবার\t3\n", encoding="utf-8")
    (tmp_path / "modifiers.tsv").write_text("booster\tধুমাইয়া\n", encoding="utf-8")
    rules = VaderRules(read_folder(tmp_path))
    assert min(score(text, rules) for text in ("ঝিকিমিকির", "jhikimiki", "jkmk", "খাবারের")) > NEUTRAL_BAND
    assert score("ধুমাইয়া ঝিকিমিকি", rules) > score("ঝিকিমিকি", rules)
    assert score("ভালো", rules) < 0


@pytest.mark.parametrize(
    ("name", "entry", "problem"),
    [
        ("valences.tsv", "ঝিকিমিকি\tgood", "not a number"),
        ("valences.tsv", "ঝিকিমিকি\t9", "from -4 to 4"),
        ("valences.tsv", "ঝিকি মিকি\t2", "one word"),
        ("valences.tsv", "ঝিকিমিকি", "separated by tabs"),
        ("modifiers.tsv", "louder\tধুমাইয়া", "none of"),
        ("modifiers.tsv", "booster\tধুমাইয়া ধুম", "one word"),
    ],
)
def test_a_bad_entry_names_its_file_and_line(name, entry, problem):
    with pytest.raises(GhotonaError, match=f"{name}, line 3: .*{problem}"):
        VaderRules({name: f"# mine\n\n{entry}\n"})

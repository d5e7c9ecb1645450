import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors.language import WEIGHTS, LanguageGate, name_language
from detectors.records import LANGUAGES
from lexicons.tokens import Tokens

GATE = LanguageGate()
POSTS = [
    ("bengali", "আগামীকাল সকালে কলেজের সামনে মানববন্ধন হবে"),
    ("bengali", "আমাদের department এর farewell program at the central auditorium"),
    ("bengali", "আঁই কালিয়া মেজ্জানত যাইয়ুম"),
    ("bengali", "আমাদেৱ গ্রামেৱ মাঠে কাল থেকে মেলা শুৱু হবে"),  # a keyboard that gives an Assamese letter for র
    ("bengali", "إنا لله وإنا إليه راجعون চাচার জানাজা বাদ আসর"),
    ("bengali", "কাল সকাল দশটায় সবাই মাঠে আসবেন। " + "Everyone is asked to come to the field at ten. " * 4),
    ("banglish", "kal bikale amader school er mathe mela hobe, sobai ashben"),
    ("banglish", "Alumni night registration cholche, last date Friday, sobai join koro"),
    ("banglish", "amra kailka hokkole miliya oroso zaimu"),
    ("banglish", "আজ bikale amra sobai mile michil korbo"),
    ("banglish", "The science club holds its yearly dinner and quiz night on Monday at six. Sobaike ashte hobe."),
    ("banglish", "Hostel er dining hall e victory party, students only, bring your card"),
    ("banglish", "michil hobe"),
    ("banglish", "ok"),
    ("other", "Workers of three factories blocked the highway at Savar for their wages"),
    ("other", "Please join us for the milad and iftar at Rahim bhai's house in Mirpur"),
    ("other", "Folk singers from Netrokona and Sunamganj will open the Poush Mela at Shilpakala"),
    ("other", "Seniors ka farewell Monday ko auditorium mein hoga, please sab aana"),
    ("other", "We had such a good time with all of you at the বৈশাখী fair last week"),
    ("other", "kal shaam ko hamare mohalle mein bahut bada mela lagega"),
    ("other", "ap sab se guzarish hai ke jalsay mein zaroor shirkat karein"),
    ("other", "আমাৰ বিদ্যালয়ত কাইলৈ এখন ৰাজহুৱা সভা অনুষ্ঠিত হ'ব"),
    ("other", "Los vecinos se reunirán el sábado frente al ayuntamiento"),
    ("other", "warga akan berkumpul di lapangan desa pada hari minggu"),
    ("other", "कल शाम हमारे गाँव में मेला लगेगा"),
    ("other", "明天下午在广场集合"),
    ("other", "Завтра на площади будет митинг"),
]
WORDLESS = ["", " ", "🎉🎉", "১২৩ 456", "!!!", "https://example.org/some/english/words", "@someone", "¯\\_(ツ)_/¯"]


def identify(texts):
    return [LANGUAGES[language] for language in GATE.identify(Tokens(texts))]


@pytest.mark.parametrize(("language", "text"), POSTS)
def test_a_post_gets_its_language(language, text):
    assert identify([text]) == [language]


@pytest.mark.parametrize("text", WORDLESS)
def test_a_post_with_no_words_is_kept(text):
    assert identify([text]) == ["bengali"]


@pytest.mark.parametrize(("language", "text"), [POSTS[0], POSTS[6], *POSTS[14:18]])
def test_a_very_long_post_keeps_its_language(language, text):
    assert identify([f"{text} " * 500]) == [language]


@given(st.lists(st.sampled_from([text for _, text in POSTS] + WORDLESS) | st.text("aeiklmot আমৰকি😀।ক中"), max_size=8))
def test_the_language_does_not_depend_on_the_batch(texts):
    assert identify(texts) == [language for text in texts for language in identify([text])]


def test_a_post_that_was_turned_away_has_its_language_named():
    assert name_language("Los vecinos se reunirán el sábado frente al ayuntamiento") == "es"
    assert name_language("আমাৰ বিদ্যালয়ত কাইলৈ এখন সভা হ'ব") == "as"
    assert name_language("🎉") == "unknown"


def test_a_doubtful_text_is_always_named_alike():
    assert len({name_language("ami tumi se") for _ in range(10)}) == 1


def test_the_weights_stay_small():
    assert WEIGHTS.stat().st_size <= 650_000


def test_a_banglish_sentence_keeps_a_long_english_notice():
    notice = (
        "This is to inform all staff that the yearly picnic will take place on the last Friday of the month. Buses "
        "leave from the main entrance at seven and return before dark. Lunch and games are provided for the children."
    )
    assert identify([notice, f"{notice} Sobai thik somoye chole ashben."]) == ["other", "banglish"]

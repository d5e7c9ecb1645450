"""Unless a test says otherwise, its post is made at nine on Monday 9 March 2026."""

import datetime as dt
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors.records import DHAKA, STATUSES
from lexicons.times import bengali_date, read_time_words

BENGALI_DIGITS = str.maketrans("0123456789", "০১২৩৪৫৬৭৮৯")
MONTHS = "জানুয়ারি ফেব্রুয়ারি মার্চ এপ্রিল মে জুন জুলাই আগস্ট সেপ্টেম্বর অক্টোবর নভেম্বর ডিসেম্বর"
WEEKDAYS = "সোমবার মঙ্গলবার বুধবার বৃহস্পতিবার শুক্রবার শনিবার রবিবার"
DAYS = st.dates(dt.date(2001, 1, 1), dt.date(2098, 1, 1))


@pytest.mark.parametrize(
    ("text", "status", "date"),
    [
        ("আজ মিছিল", "announced", "03-09"),
        ("কাল মিছিল হবে", "announced", "03-10"),
        ("কাল মিছিল হলো", "past", "03-08"),
        ("porshu biye", "announced", "03-11"),
        ("porshu biye khelam", "past", "03-07"),
        ("kalker concert batil", "cancelled", "03-10"),
        ("শুক্রবারে মাহফিল", "announced", "03-13"),
        ("goto sombar mela chilo", "past", "03-02"),
        ("আগামী সোমবার মেলা", "announced", "03-16"),
        ("২৬শে মার্চ কুচকাওয়াজ", "announced", "03-26"),
        ("picnic March 20th", "announced", "03-20"),
        ("5/4 reunion", "announced", "04-05"),
        ("তারিখ: ০৫-০৪-২০২৬", "announced", "04-05"),
        ("২ তারিখে ওরস", "announced", "04-02"),
        ("আগামী মাসের ১২ তারিখ বিয়ে", "announced", "04-12"),
        ("পহেলা বৈশাখে মেলা", "announced", "04-14"),
        ("২৮ ফাল্গুন ওরস", "announced", "03-13"),
        ("২০, ২১ ও ২২ মার্চ মেলা", "announced", "03-20"),
        ("১২ থেকে ১৫ মার্চ পর্যন্ত মেলা", "announced", "03-12"),
        ("৩ দিন পর বিয়ে", "announced", "03-12"),
        ("অনশনের আজ তৃতীয় দিন", "ongoing", "03-07"),
        ("রাস্তায় বসে আছি", "ongoing", "03-09"),
        ("বাদ আসর জানাজা", "announced", "03-09"),
        ("বাদ জুমা বিক্ষোভ", "announced", "03-13"),
        ("১৫ মার্চের মধ্যে টাকা দিন, পিকনিক ২৭ মার্চ", "announced", "03-27"),
        ("১২ মার্চের সমাবেশ পিছিয়ে ১৯ মার্চ", "cancelled", "03-19"),
        ("১২ মার্চের সমাবেশ স্থগিত। ১৯ মার্চ হবে", "cancelled", "03-19"),
        ("১২ মার্চের উৎসব বাতিল। ১৯ মার্চ থেকে টাকা ফেরত", "cancelled", "03-12"),
        ("michil 12/03/2026 e hocche na. 18/03/2026 hobe", "cancelled", "03-18"),
        ("মাহফিল ১ চৈত্র (১৬ মার্চ)", "announced", "03-16"),
        ("Milad\nBasa 12/5\nShonibar", "announced", "03-14"),
        ("মানববন্ধন\nদাবি: নিরাপদ সড়ক\nস্থান: থানা মোড়\nতারিখ: ১১/০৩/২০২৬", "past", "03-11"),
        ("শুক্রবার শহরে বিক্ষোভ", "past", "03-13"),
        ("শুক্রবার শহরে বিক্ষোভ হয়", "past", "03-06"),
        ("কাল রোজ মঙ্গলবার মিছিল হবে", "announced", "03-10"),
    ],
)
def test_the_first_day_is_worked_out(read_facts, text, status, date):
    assert str(read_facts(text, status).date) == f"2026-{date}"


@pytest.mark.parametrize(
    "text", ["শিগগিরই মিছিল", "কালো পতাকা মিছিল", "৩১ এপ্রিল মেলা", "১৫ রমজান ইফতার", "মেলা চলবে ২০ মার্চ পর্যন্ত", "ভোর ৫টায় যাত্রা"]
)
def test_a_day_that_is_not_told_is_not_guessed(read_facts, text):
    assert read_facts(text).date is None


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("সকাল ১০টায়", "10:00"),
        ("বিকাল সাড়ে ৩টায়", "15:30"),
        ("সন্ধ্যা পৌনে সাতটায়", "18:45"),
        ("বেলা আড়াইটায়", "14:30"),
        ("রাত ১২টা ১ মিনিটে", "00:01"),
        ("সকাল ৯টা থেকে বিকেল ৫টা পর্যন্ত", "09:00"),
        ("kal 4 tay", "16:00"),
        ("at 7:30 pm", "19:30"),
        ("বাদ জুমা", "14:00"),
        ("magriber namajer por", "18:30"),
        ("Time: 10am - 6pm", "10:00"),
        ("somoy: 3.30pm", "15:30"),
        ("somoy: 4ta\nsthan: math", "16:00"),
        ("michil hobe. 4 tay asben", "16:00"),
        ("সকাল ১০টার পরিবর্তে সকাল ১১টায়", "11:00"),
        ("৪টা বাস ভাড়া করেছি", None),
        ("কাল বিকেলে", None),
    ],
)
def test_the_time_of_day_is_read_where_it_is_given(read_facts, text, time):
    assert read_facts(text).time == time


def test_the_day_is_dhakas_not_the_posts_zones(read_facts):
    assert read_facts("আজ মিছিল", posted="2026-03-09T20:00Z").date == dt.date(2026, 3, 10)


def test_a_weekday_beats_a_today_that_was_posted_after_midnight(read_facts):
    assert read_facts("আজ রবিবার মিছিল হয়", "past", "2026-03-09T01:00+06:00").date == dt.date(2026, 3, 8)


@pytest.mark.parametrize("posted", [None, "1970-01-01T00:00Z", "0001-01-01T00:00+14:00", "9999-12-31T23:59-12:00"])
def test_without_a_credible_time_only_a_full_date_is_read(read_facts, posted):
    assert read_facts("আগামীকাল ১০ মার্চ মেলা", posted=posted).date is None
    assert read_facts("১০ মার্চ ২০২৬ মেলা", posted=posted).date == dt.date(2026, 3, 10)


@pytest.mark.parametrize(
    ("text", "guess", "status"),
    [
        ("আগামীকাল মিছিল", "past", "announced"),
        ("গতকাল মিছিল", "announced", "past"),
        ("আগামীকালের মিছিল স্থগিত", "cancelled", "cancelled"),
        ("কাল মিছিল হলো", "past", "past"),
        ("শনির আখড়ায় অবরোধ", "past", "past"),
        ("সোমবার শহরে বিক্ষোভ", "past", "past"),
        ("মেলা ১২ মার্চের বদলে ১৯ মার্চ হবে", "announced", "cancelled"),
        ("আজ থেকেই এগিয়ে আসুন, ১৯ মার্চ সমাবেশ", "announced", "announced"),
        ("মিছিলের বদলে ১৯ মার্চ সমাবেশ হবে", "announced", "announced"),
    ],
)
def test_the_status_is_corrected_only_where_the_date_rules_it_out(read_facts, text, guess, status):
    assert read_facts(text, guess).status == status


@pytest.mark.parametrize("year", [2026, 2027, 2028])
def test_national_days_keep_their_bengali_dates_in_leap_years_too(year):
    assert bengali_date(year - 1, 11, 8) == dt.date(year, 2, 21)
    assert bengali_date(year - 1, 12, 12) == dt.date(year, 3, 26)
    assert bengali_date(year, 9, 1) == dt.date(year, 12, 16)


@given(DAYS, st.integers(0, 150), st.sampled_from(["announced", "past"]), st.data())
def test_a_date_in_any_usual_form_reads_back(read_facts, today, days, status, data):
    date = today + dt.timedelta(days if status == "announced" else -days)
    month = MONTHS.split()[date.month - 1]
    forms = [f"{date.day} {month}", f"{date:%d/%m/%Y}", f"{date:%d.%m.%y}", f"{date.day}/{date.month}", str(date)]
    written = data.draw(st.sampled_from(forms))
    if data.draw(st.booleans()):
        written = written.translate(BENGALI_DIGITS)
    assert read_facts(f"মেলা {written} মাঠে", status, dt.datetime.combine(today, dt.time(9), DHAKA)).date == date


@given(DAYS, st.integers(0, 6), st.sampled_from([("announced", 1), ("past", -1)]))
def test_a_weekday_is_within_a_week_on_the_side_of_the_tense(read_facts, today, weekday, tense):
    text = f"{WEEKDAYS.split()[weekday]} মেলা {'হবে' if tense[1] > 0 else 'হয়েছে'}"
    date = read_facts(text, tense[0], dt.datetime.combine(today, dt.time(9))).date
    assert date.weekday() == weekday
    assert 0 <= (date - today).days * tense[1] < 7


ONE_OF_EACH = list({word.code: spelling for spelling, word in read_time_words({})}.values())
TIME_WORDS = st.sampled_from(ONE_OF_EACH) | st.integers(0, 40).map(str) | st.sampled_from(["1433", "2026", "9" * 5000])


@given(st.lists(TIME_WORDS, max_size=9), st.sampled_from(STATUSES), st.none() | st.datetimes(timezones=st.timezones()))
def test_any_run_of_time_words_at_any_time_gives_well_formed_facts(read_facts, words, status, posted):
    facts = read_facts(" ".join(words), status, posted)
    assert facts.date is None or 1900 <= facts.date.year <= 2201
    assert facts.time is None or re.fullmatch(r"([01]\d|2[0-3]):[0-5]\d", facts.time)
    assert (facts.status == "cancelled") == (status == "cancelled")


@pytest.mark.parametrize(
    ("text", "status", "posted", "day"),
    [
        ("আজ রাত ১২টায় মশাল মিছিল", "announced", "20:00", 10),
        ("aj rat 1 tay michil", "announced", "11:00", 10),
        ("আজ রাত ১১টায় মশাল মিছিল", "announced", "20:00", 9),
        ("আজ রাত ২টায় মশাল মিছিল", "announced", "00:30", 9),
        ("আজ রাত ১টায় মিছিল হয়েছে", "past", "08:00", 9),
    ],
)
def test_tonight_after_midnight_is_on_the_next_date(read_facts, text, status, posted, day):
    assert read_facts(text, status, f"2026-03-09T{posted}+06:00").date == dt.date(2026, 3, day)


def test_a_length_of_time_is_no_time_of_day(read_facts):
    assert read_facts("আজ সাড়ে ৪ ঘণ্টা সড়ক অবরোধ, বিকেলে প্রত্যাহার", "past").time is None


def test_the_word_for_not_is_no_ninth_day(read_facts):
    assert read_facts("কনসার্ট আগের দিন নয়, পয়লা বৈশাখে হবে").date.isoformat() == "2026-04-14"


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("আজ ঠিক হয়েছে আগামীকাল মিছিল হবে", 10),
        ("gotokal hamla hoyeche, shonibar মিছিল hobe", 14),
        ("কাল অধিবাস, পরশু মিছিল", 10),
    ],
)
def test_days_with_words_between_are_apart_unless_they_are_one_gatherings(read_facts, text, day):
    facts = read_facts(text, anchor="মিছিল")
    assert (facts.date, facts.status) == (dt.date(2026, 3, day), "announced")

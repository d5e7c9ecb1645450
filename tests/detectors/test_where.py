import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors.facts import FactReader
from lexicons.districts import districts
from lexicons.tokens import Tokens


@pytest.mark.parametrize(
    ("text", "district", "place"),
    [
        ("কুষ্টিয়ায় মানববন্ধন", "Kushtia", None),
        ("Comilla te michil", "Cumilla", None),
        ("ctg e concert", "Chattogram", None),
        ("ঢাবিতে বিক্ষোভ", "Dhaka", "University of Dhaka"),
        ("DU students der michil", "Dhaka", "University of Dhaka"),
        ("shahbage oborodh", "Dhaka", "Shahbag"),
        ("nobigonj e mahfil", "Habiganj", "Nabiganj"),
        ("ঢাকার শাহবাগে জাতীয় জাদুঘরের সামনে সমাবেশ", "Dhaka", "National Museum"),
        ("জাতীয় প্রেসক্লাবের সামনে অনশন", "Dhaka", "National Press Club"),
        ("ঝিনাইদহের কালীগঞ্জে মেলা", "Jhenaidah", "Kaliganj"),
        ("বগুড়ার শেরপুরে ওয়াজ", "Bogura", "Sherpur"),
        ("মিরপুরে মিছিল", "Dhaka", "Mirpur"),
        ("কুষ্টিয়ার মিরপুরে মিছিল", "Kushtia", "Mirpur"),
        ("তালা উপজেলায় মানববন্ধন", "Satkhira", "Tala"),
        ("সিলেট কেন্দ্রীয় শহীদ মিনারে গানের আসর", "Sylhet", None),
        ("নরসিংদীতে ঢাকা-সিলেট মহাসড়ক অবরোধ", "Narsingdi", None),
        ("গাজায় হামলার প্রতিবাদে খুলনায় বিক্ষোভ", "Khulna", None),
        ("চট্টগ্রামে হামলার প্রতিবাদে পাবনায় মিছিল", "Pabna", None),
        ("রংপুর থেকে আমরা টঙ্গীতে ইজতেমায় যাব", "Gazipur", "Tongi"),
        ("ব্রাজিলের গোলে টিএসসিতে উল্লাস", "Dhaka", "TSC"),
        ("কমলগঞ্জের মাধবপুরে রাসমেলা", "Moulvibazar", "Kamalganj"),
        ("Narail Victoria College e reunion", "Narail", None),
        ("jogonnath bisshobiddaloye michil", "Dhaka", "Jagannath University"),
        ("রিয়াদে চাঁদপুর প্রবাসীদের ইফতার", "abroad", "Riyadh"),
        ("চীনে শিক্ষার্থীদের বনভোজন", "abroad", "China"),
        ("কুয়েতে নিহত শেরপুরের যুবকের দাফন", "Sherpur", None),
        ("পেরুতে কর বাড়ানোর প্রতিবাদে বিক্ষোভে হামলা", "abroad", "Peru"),
        ("টরন্টোতে পিঠা উৎসব", "abroad", "Toronto"),
        ("নেপালের রাজধানীতে বিক্ষোভ", "abroad", "Nepal"),
        ("dillite chatroder michil", "abroad", "Delhi"),
        ("ভিয়েনায় কবি হত্যার বিচারের দাবিতে সমাবেশ", "abroad", "Vienna"),
        ("উত্তাল পেরুতে নিহত ১২", "abroad", "Peru"),
        ("গ্র্যামির আসর বসছে রবিবার", "abroad", "United States"),
        ("অসলোতে পাবনা জেলা সমিতির বনভোজন", "abroad", "Oslo"),
        ("রাজধানীতে নাটোর জেলা ক্রিকেটারদের মিলনমেলা", "Dhaka", None),
        ("যশোরের ঘটনায় রুয়েটের মশাল মিছিল", "Rajshahi", "RUET"),
        ("ফেনীতে অগ্নিকাণ্ডে নিহত মাগুরার দুই ভাইয়ের জানাজা", "Magura", None),
        ("সারা দেশে খুনের প্রতিবাদে কুয়েটে মিছিল", "Khulna", "KUET"),
        ("পাবনার আটঘরিয়া উপজেলার চাঁদভা ইউনিয়নের হরিপুরে মেলা", "Pabna", "Atgharia"),
    ],
)
def test_the_place_of_the_gathering_is_found(read_facts, text, district, place):
    assert read_facts(text)[:2] == (district, place)


@pytest.mark.parametrize(
    "text",
    [
        "কালীগঞ্জে মেলা",
        "গেটে তালা দিয়ে বিক্ষোভ",
        "পলাশ ভাইয়ের বিয়ে",
        "du din por mela",
        "bivinno alakay hortal daka hoyeche, sobai prostut",
        "ঢাকা-চট্টগ্রাম মহাসড়ক অবরোধ",
        "প্রেস ক্লাবের সামনে মানববন্ধন",
        "ইসরায়েলের বিরুদ্ধে বিক্ষোভ",
        "খুলনা ও বরিশালে সমাবেশ",
        "desher bivinno jaygay michil",
        "পাবনায় আজ, যশোরে কাল সমাবেশ",
        "মুখ ঢাকা লোকদের মিছিল",
        "কেশবপুর, সাভার, রাউজানে মশাল মিছিল",
        "নড়াইল, ভোলা ও ফেনীতে মিছিল",
        "রাজধানী ঢাকাসহ সব জেলায় গণমিছিল",
        "কুয়েতে দুর্ঘটনায় নিহত যুবকের দাফন",
        "ghanay hamlar protibade michil",
        "হরতাল ডেকেছে জোট। আজ পল্টনে এক সংবাদ সম্মেলনে তা জানানো হয়",
        "বৃহত্তর পাবনা সমিতির বনভোজন",
        "বাংলাদেশ ও ভুটানের শিল্পীদের সংবর্ধনা",
        "হলের গেটে তালা শিক্ষার্থীদের",
        "",
    ],
)
def test_a_name_that_needs_context_or_is_only_spoken_of_gives_no_place(read_facts, text):
    assert read_facts(text)[:2] == (None, None)


def test_a_name_is_not_read_across_two_posts():
    tokens = Tokens(["মিছিল জাতীয়", "জাদুঘরে মেলা"])
    facts = FactReader({}).read(tokens, [0, 1], [None, None], ["past", "past"], tokens.bounds[:-1].tolist())
    assert [it.district for it in facts] == [None, None]


def test_of_two_places_the_one_by_the_events_word_counts(read_facts):
    text = "যশোরে আমাদের বাড়ি, অনেক দিন যাওয়া হয় না। এবার নাটোরে পুনর্মিলনী হবে"
    assert read_facts(text, anchor="পুনর্মিলনী").district == "Natore"


def test_the_place_just_before_the_events_word_beats_the_one_that_it_is_about(read_facts):
    assert read_facts("ভোলায় সেতুর দাবিতে খুলনায় মানববন্ধন", anchor="মানববন্ধন").district == "Khulna"


def test_the_place_that_names_the_event_beats_the_home_of_a_guest(read_facts):
    assert read_facts("লিসবন নাট্য উৎসবে খুলনার তরুণ", anchor="উৎসবে").district == "abroad"


def test_a_list_of_where_people_come_from_does_not_hide_the_place(read_facts):
    assert read_facts("পল্টনে সমাবেশ, ঢাকা, ফেনী ও পাবনা থেকে লোক আসছে", anchor="সমাবেশ").district == "Dhaka"


def test_the_place_is_found_at_the_end_of_a_very_long_post(read_facts):
    assert read_facts("কালীগঞ্জ, ৫টা " * 4000 + "ফেনীতে সমাবেশ", anchor="সমাবেশ").district == "Feni"


def test_the_next_post_of_a_batch_does_not_change_a_place():
    tokens = Tokens(["বিক্ষোভ পেরুতে নিহত", "১২ জন"])
    together = FactReader({}).read(tokens, [0, 1], [None, None], ["past", "past"], tokens.bounds[:-1].tolist())
    assert together[:1] == FactReader({}).read(tokens, [0], [None], ["past"], [0])


PIECES = ["ঢাকা", "-", "সিলেট", "মহাসড়ক", "কালীগঞ্জ", "e", "er", "DU", "থেকে", "ও", "ভারতের", "রাজধানী", "তালা", "উপজেলা"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=10))
def test_any_words_give_a_real_district_or_none_and_no_place_without_one(read_facts, words):
    facts = read_facts(" ".join(words))
    assert facts.district in (*districts(), "abroad", None)
    assert facts.district or not facts.place


@pytest.mark.parametrize(
    ("text", "district"),
    [
        ("মাহফিল\nআলোচক: মাওলানা সাহেব, ঢাকা\nস্থানঃ হাইস্কুল মাঠ, জামালপুর", "Jamalpur"),
        ("মাহফিল\nস্থান: পূর্বপাড়া মাঠ\nপ্রধান বক্তা: মুফতি সাহেব (ঢাকা)", None),
        ("প্রধান বক্তা অসুস্থ, তাই পাবনার মাহফিল স্থগিত", "Pabna"),
        ("সমাবেশ\nস্থান: কেন্দ্রীয় শহীদ মিনার\nসিলেটে সবাই আসুন", "Sylhet"),
        ("বায়তুল মোকাররমের সামনে মিছিল। গাজায় হামলা বন্ধ করো", "Dhaka"),
        ("মেলা ফেনীর বদলে নোয়াখালী শহরে", "Noakhali"),
    ],
)
def test_a_notice_is_placed_by_its_venue_and_not_by_its_guests_or_slogans(read_facts, text, district):
    assert read_facts(text).district == district

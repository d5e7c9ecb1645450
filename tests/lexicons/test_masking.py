import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicons.masking import mask, mask_all

PIECES = [*"@.-+ /()8019০১৭aw_কা\u200d", "017", "12345678", "+880", "fb.com/", "x@y.zz", "<phone>", "  ", "＠"]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("যোগাযোগ ০১৭০০-০০০০০০।", "যোগাযোগ <phone>।"),
        ("call +880 1700 000 000 now", "call <phone> now"),
        ("8801700000000e bkash", "<phone>e bkash"),
        ("ফোন:01700.000.000,01800000000", "ফোন:<phone>,<phone>"),
        ("0 1 7 0 0 0 0 0 0 0 0", "<phone>"),
        ("+44 20 7946 0000", "<phone>"),
        ("office 02-9000000", "office <phone>"),
        ("lekhun a.b+c@example.org e", "lekhun <email> e"),
        ("thanks @some.one_1, @কেউ।", "thanks @user, @user।"),
        ("https://www.facebook.com/some.one?x=1 dekho", "<url> dekho"),
        ("t.me/someone youtube.com/@someone wa.me/8801700000000", "<url> <url> <url>"),
    ],
)
def test_what_names_a_person_is_masked(text, masked):
    assert mask_all(["ভূমিকা", text]) == ["ভূমিকা", masked]


@pytest.mark.parametrize(
    "text",
    [
        "01-03-2026 10:30",
        "১৫.০৩.২০২৬ সকাল ১০.৩০",
        "2026-03-15 17:00",
        "meet @10 am, @5pm",
        "চাঁদা ১,৫০,০০০ টাকা, ব্যাচ 2005-2010",
        "https://example.org/reunion",
    ],
)
def test_dates_times_sums_and_other_links_stay(text):
    assert mask_all([text]) == [text]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), max_size=4))
def test_the_quick_check_misses_nothing_and_masking_twice_changes_nothing(texts):
    masked = mask_all(texts)
    assert masked == [mask(text) for text in texts]
    assert mask_all(masked) == masked

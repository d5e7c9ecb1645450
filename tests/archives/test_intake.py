import datetime as dt
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectors.records import MAX_POST_CHARACTERS, Post
from stream.intake import MAX_EXCERPT_CHARACTERS, read_record, read_records
from stream.posts import make_post
from stream.refusals import MAX_RECORD_BYTES, MAX_RECORD_POSTS, REASONS, Refused


@pytest.mark.parametrize(
    "record",
    [
        b'{"text": "a"}\n{"text": "b"}\n',
        b'\xef\xbb\xbf{"text": "a"}\r\n\r\n{"text": "b", "likes": NaN}',
        b' [\n{"text": "a"},\n{"text": "b", "id": null}\n]',
    ],
)
def test_lines_and_arrays_give_their_posts(record):
    assert read_record(record) == ([Post("a"), Post("b")], [])


def test_a_long_numeric_id_stays_exact_and_a_bare_time_is_in_dhaka():
    [post], _ = read_record(b'{"text": "a", "id": 123456789012345678901234, "created_at": "2026-01-02 06:00:00"}')
    assert post == Post("a", "123456789012345678901234", dt.datetime(2026, 1, 2, tzinfo=dt.UTC))


@pytest.mark.parametrize(
    ("reason", "record"),
    [
        ("bad_json", b'{"text": "secret'),
        ("bad_json", b'{\n "text": "secret",\n "id": \n}'),
        ("bad_bytes", b'{"text": "secret \xff"}'),
        ("not_a_post", b'"secret"'),
        ("no_text", b'{"text": " "}'),
        ("no_text", b'{"text": ["secret"]}'),
        ("no_text", None),
        ("bad_id", b'{"text": "secret", "id": {}}'),
        ("bad_time", b'{"text": "a", "created_at": "secret"}'),
        ("bad_time", b'{"text": "a", "created_at": "03/04/2026"}'),
        ("too_long", b'{"text": "%s"}' % (b"secret" * MAX_POST_CHARACTERS)),
        ("too_large", b'{"text": "a", "b": "%s"}' % (b"x" * MAX_RECORD_BYTES)),
        ("too_large", b"x\n" * (MAX_RECORD_POSTS + 1)),
        ("too_large", b"[[" + b"{}," * 1_000_000 + b"{}]]"),
        ("too_deep", b'{"text": "a", "b": ' + b"[" * 100_000),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_record_is_one_rejection_among_good_records(reason, record):
    posts, [rejection] = read_records([b'{"text": "a"}', record, b'{"text": "b"}'])
    assert posts == [Post("a"), Post("b")]
    assert (rejection.reason, rejection.record) == (reason, 1)
    assert "secret" not in rejection.message
    assert len(rejection.excerpt) < 2 * MAX_EXCERPT_CHARACTERS


def test_a_bad_line_spares_the_others_of_its_record():
    posts, [rejection] = read_record(b'{"text": "a"}\n\n{oops\n{"text": "b"}')
    assert (len(posts), rejection.line) == (2, 3)


def test_the_longest_post_and_a_hundred_levels_are_taken():
    record = b'{"text": "%s", "b": %s}' % (b"a" * MAX_POST_CHARACTERS, b"[" * 100 + b"]" * 100)
    assert read_record(record).rejections == []


@pytest.mark.parametrize("ending", ['", "created_at": "soon"}', ""])
def test_an_excerpt_is_masked_and_names_no_author(ending):
    record = '{"author": "Somebody", "url": "https://a.example/somebody", "text": "call 0171\\u0032345678' + ending
    [rejection] = read_record(record.encode()).rejections
    assert json.loads(rejection.excerpt)["text"] == "call <phone>"
    assert "omebody" not in rejection.excerpt


def test_an_excerpt_of_broken_json_takes_nothing_from_a_nested_author():
    assert read_record(b'{"user": {"text": "Somebody"}, "text": "a').rejections[0].excerpt == ""


def test_half_an_emoji_is_replaced_and_the_post_kept():
    assert read_record(b'{"text": "mela \\ud83d"}').posts == [Post("mela \ufffd")]


def test_python_values_make_posts():
    assert make_post({"text": "a", "id": 7.0, "created_at": float("nan"), "author": "x"}) == Post("a", "7")
    assert make_post("a") == make_post(Post("a")) == Post("a")
    with pytest.raises(Refused, match="object"):
        make_post(5)


VALUES = st.none() | st.booleans() | st.integers() | st.text(max_size=5)
TIMES = st.datetimes(timezones=st.none() | st.just(dt.UTC)).map(dt.datetime.isoformat)
FIELDS = st.fixed_dictionaries({"text": VALUES}, optional={"id": VALUES, "created_at": VALUES | TIMES, "url": VALUES})


@given(st.lists(FIELDS, min_size=1, max_size=3))
def test_the_fast_paths_agree_with_the_slow_one(mappings):
    records = [json.dumps(mapping).encode() for mapping in mappings]
    slow = read_record(b"\n".join([b"oops", *records]))
    assert len(slow.posts) + len(slow.rejections) == len(records) + 1
    assert read_records(records).posts == read_record(json.dumps(mappings).encode()).posts == slow.posts


@given(st.binary() | st.lists(st.sampled_from([*'{}[]":,\\\n1', '"text"', "\\ud83d"])).map("".join).map(str.encode))
def test_any_bytes_give_known_reasons_and_excerpts_that_can_be_sent(record):
    for rejection in read_record(record).rejections:
        assert rejection.reason in REASONS
        assert isinstance(json.loads(rejection.excerpt.encode() or b"{}"), dict)

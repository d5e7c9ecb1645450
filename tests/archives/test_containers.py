import csv
import datetime as dt
import gzip
import io
import json
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from detectors.records import Post
from lexicons.errors import GhotonaError
from stream.archives import read_posts, sources
from stream.refusals import MAX_RECORD_BYTES, MIB

HEADER = ["id", "text", "created_at"]
ROWS = [
    ["1234567890123456789", 'শনিবার টাউন হলে "নবান্ন" উৎসব,\nসবাই আসবেন', "2026-03-14 06:00:00"],
    ["2", "bhai; khobor ki", "2026-03-15 06:00:00"],
]
POSTS = [Post(text, id, dt.datetime(2026, 3, 14 + day, tzinfo=dt.UTC)) for day, (id, text, _) in enumerate(ROWS)]
OBJECTS = [dict(zip(HEADER, [int(row[0]), *row[1:]], strict=True)) for row in ROWS]
JSON_LINES = "".join(json.dumps(post) + "\n" for post in OBJECTS)


def table(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book, saved = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def parquet():
    saved = io.BytesIO()
    times = pa.array([post.created_at for post in POSTS], pa.timestamp("ns", "America/New_York"))
    pq.write_table(pa.Table.from_pylist(OBJECTS).set_column(2, "created_at", times), saved)
    return saved.getvalue()


DATED_ROWS = [[id, text, dt.datetime.fromisoformat(time)] for id, text, time in ROWS]
SAVED = {
    "plain.csv": table(),
    "mark and semicolons.CSV": "\ufeff" + table(delimiter=";", quoting=csv.QUOTE_ALL),
    "windows.csv": table().replace("\n", "\r\n"),
    "old mac.csv": table().replace("\n", "\r"),
    "separator line.csv": "sep=|\n" + table(delimiter="|"),
    "title.csv": table([["Posts"], ["Date", "today"], [], HEADER, ROWS[0], ["", "", ""], [" "], ROWS[1]]),
    "other names.tsv": table([["Post ID", "MESSAGE ", "Published At"], *ROWS], delimiter="\t"),
    "excel.txt": table([["A title"], HEADER, *ROWS], delimiter="\t").replace("\n", "\r\n").encode("utf-16"),
    "no ending": table(),
    "two files joined.csv": table([HEADER, ROWS[0]]) + "\ufeff" + table([HEADER, ROWS[1]]),
    "table.csv.gz": gzip.compress(table().encode()),
    "two members.gz": gzip.compress(JSON_LINES[:50].encode()) + gzip.compress(JSON_LINES[50:].encode()) + b"\0\0",
    "lines.jsonl": JSON_LINES,
    "lines.json": JSON_LINES,
    "array.json": json.dumps(OBJECTS, indent=1),
    "indented values.jsonl": "\n".join(json.dumps(post, indent=1) for post in OBJECTS),
    "array.jsonl": json.dumps(OBJECTS).replace("}, ", "},\n"),
    "arrays": "".join(json.dumps([post]) + "\n" for post in OBJECTS),
    "reply.json": json.dumps({"message": "ok", "results": OBJECTS}),
    "another reply.json": json.dumps({"title": "posts", "message": "ok", "items": OBJECTS}),
    "pandas.json": json.dumps({name: {"0": OBJECTS[0][name], "1": OBJECTS[1][name]} for name in HEADER}),
    "book.xlsx": workbook([["A title"], [], HEADER, *DATED_ROWS]),
    "sheets.xlsx": workbook([["total", 2]], [HEADER, ROWS[0]], [HEADER[::-1], ROWS[1][::-1]]),
    "book.xlsx.gz": gzip.compress(workbook([HEADER, *ROWS])),
    "table.parquet": parquet(),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_gives_the_same_posts_however_it_was_saved(read_file, name):
    read = read_file(name, SAVED[name])
    assert (read.posts, read.problems) == (POSTS, [])


@pytest.mark.parametrize("first", ["post, share korun", "[ব্রেকিং] খবর", '"ek" kotha', "comment", "{smile}"])
def test_plain_text_is_one_post_a_line(read_file, first):
    assert read_file("posts.txt", f"{first}\n\nek, dui\n").posts == [Post(first), Post("ek, dui")]


def test_a_line_of_plain_text_that_looks_like_a_header_loses_none_above_it(read_file):
    lines = ["kal michil hobe", "plz,comment", "sobai ashun"]
    assert read_file("posts.txt", "\n".join(lines)).posts == list(map(Post, lines))


@pytest.mark.parametrize(("key", "chosen"), [("text", None), ("Caption", None), ("kotha", "kotha")])
def test_a_post_with_a_list_of_comments_is_still_a_post(read_file, key, chosen):
    posts = [{key: "ek", "comments": []}, {key: "dui", "comments": [{"text": "bah"}]}]
    assert read_file("a.json", json.dumps(posts), text_column=chosen).posts == [Post("ek"), Post("dui")]


def test_half_an_emoji_in_utf_16_is_replaced_as_in_json(read_file):
    assert read_file("a.txt", "mela \ud83d\n".encode("utf-16", "surrogatepass")).posts == [Post("mela \ufffd")]


@pytest.mark.parametrize(("name", "line"), [("a.txt", b"a"), ("a.csv", b"text"), ("a.jsonl", b'{"text":"a"}')])
def test_very_short_lines_come_in_batches_of_a_bounded_size_and_keep_their_numbers(name, line):
    batches = list(read_posts(io.BytesIO((line + b"\n") * 50_000 + b"\xff\n"), name=name))
    assert max(len(batch.posts) for batch in batches) <= 20_000
    assert [problem.line for batch in batches for problem in batch.problems] == [50_001]


def test_in_a_table_of_one_column_a_comma_is_text(read_file):
    posts = read_file("one.csv", 'comment\npost, share korun\n"ek, dui"\n').posts
    assert posts == [Post("post, share korun"), Post("ek, dui")]


def test_a_large_document_is_read_item_by_item(read_file):
    posts = [{"id": str(number), "message": "ক" * 100} for number in range(4_500)]
    read = read_file("large.json", json.dumps({"data": [*posts, 5]}))
    assert [post.id for post in read.posts] == [post["id"] for post in posts]
    assert read.faults == [(4_501, "not_a_post")]


def test_bad_json_lines_are_reported_by_line_and_the_rest_read(read_file):
    lines = [b"{oops", b'{"text": "a"}', b"", b'{"text": "\xff"}', b"7", b'{"id": 1}', b"[" * 50_000, b'{"text": "b"}']
    read = read_file("bad.jsonl", b"\n".join(lines))
    assert read.posts == [Post("a"), Post("b")]
    assert read.faults == [(1, "bad_json"), (4, "bad_bytes"), (5, "not_a_post"), (6, "no_text"), (7, "too_deep")]
    assert read.account.read == 7


def test_bad_rows_are_reported_by_line_and_an_open_quote_swallows_nothing(read_file):
    read = read_file("bad.csv", b'id,text\n1,"a\nb"\n2,\xff\n3,c,d\n4,\n5,"cut\n6,e\n7,f\n')
    assert [post.id for post in read.posts] == ["1", "6", "7"]
    assert read.faults == [(4, "bad_bytes"), (5, "bad_row"), (6, "no_text"), (7, "bad_row")]


def test_quotes_escaped_by_backslashes_are_read(read_file):
    assert read_file("a.csv", 'id,text\n1,"ek \\"dui\\", tin"\n').posts == [Post('ek "dui", tin', "1")]


def test_quotes_in_an_unquoted_tab_separated_file_are_text(read_file):
    texts = ['"ek', "dui", 'tin"', '"char" panch']
    content = "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)
    assert [post.text for post in read_file("raw.tsv", content).posts] == texts


@pytest.mark.parametrize(("name", "line"), [("a.jsonl", '{"text": "text"}'), ("a.csv", "text"), ("a.txt", "ek")])
def test_a_line_over_the_limit_is_reported_and_the_next_read(read_file, name, line):
    read = read_file(name, f"{line}\n{'x' * (MAX_RECORD_BYTES + 1)}\n{line}\n")
    assert read.faults == [(2, "too_large")]
    assert read.posts[-1].text in line


def bomb():
    saved = io.BytesIO(workbook([HEADER]))
    with zipfile.ZipFile(saved, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/filler.xml", bytes(40 * MIB))
    return saved.getvalue()


def repeating_parquet(rows, as_categories=False):
    texts = pa.DictionaryArray.from_arrays([0] * rows, ["a" * 90_000])
    pq.write_table(pa.table({"text": texts}), saved := io.BytesIO(), store_schema=as_categories)
    return saved.getvalue()


def repeating_workbook(rows):
    """As Excel saves one: each cell names a shared text."""
    book, saved = zipfile.ZipFile(io.BytesIO(workbook([["text"]]))), io.BytesIO()
    shared = f'<Override PartName="/xl/shared.xml" ContentType="{SHARED_STRINGS}"/></Types>'
    cells = '<row><c t="s"><v>0</v></c></row>' * rows
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/shared.xml", f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{"a" * 90_000}</t></si></sst>')
        for name in book.namelist():
            part = book.read(name).decode().replace(SHARED_STRINGS, "text/xml").replace("</Types>", shared)
            archive.writestr(name, part.replace("</sheetData>", f"{cells}</sheetData>"))
    return saved.getvalue()


@pytest.mark.parametrize("save", [repeating_parquet, lambda rows: repeating_parquet(rows, True), repeating_workbook])
def test_a_text_that_every_row_repeats_counts_towards_the_limit(read_file, monkeypatch, save):
    monkeypatch.setattr(sources, "_FREELY_REPEATED_BYTES", MIB)
    assert len(read_file("few", save(5)).posts) == 5
    with pytest.raises(GhotonaError, match="cells hold over 500 times"):
        read_file("many", save(200))


def test_long_parquet_rows_come_fewer_at_a_time():
    assert len(next(read_posts(io.BytesIO(repeating_parquet(2_000)))).posts) < 1_000


def test_parquet_with_several_groups_and_other_kinds_of_column_is_read(read_file):
    others = {"tags": ["a"], "user": {"name": "b"}, "nothing": None, "bytes": b"c"}
    table = pa.Table.from_pylist([post | others for post in OBJECTS])
    table = table.append_column("kind", pa.array(["a", None]).dictionary_encode())
    table = table.append_column("blank", pa.array([None, None], pa.large_string()))
    pq.write_table(table, saved := io.BytesIO(), row_group_size=1)
    assert read_file("a.parquet", saved.getvalue()).posts == POSTS


UNREADABLE = {
    "bomb.gz": (lambda: gzip.compress(b"a" * 40 * MIB), "500 times"),
    "bomb.xlsx": (bomb, "500 times"),
    "cut.jsonl.gz": (lambda: gzip.compress(JSON_LINES.encode())[:-9], "cut short"),
    "cut.xlsx": (lambda: SAVED["book.xlsx"][:500], "damaged"),
    "cut.xls": (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
    "cut.parquet": (lambda: parquet()[:-20], "damaged"),
    "cut.json": (lambda: SAVED["array.json"][:-9], "line 10"),
    "deep.json": (lambda: "[" * 100_000, "nested"),
    "hollow.json": (lambda: "[" + "{}," * 1_000_000 + "{}]", "brackets"),
    "picture.png": (lambda: b"\x89PNG\0\0\0\0", "not text"),
    "quotes.csv": (lambda: "id,text\n" + 'a","\n' * 2_000, "do not pair up"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_is_refused_by_name_with_its_cause(read_file, name):
    make, cause = UNREADABLE[name]
    with pytest.raises(GhotonaError, match=f"{name}: .*{cause}"):
        read_file(name, make())


def test_a_document_over_the_limit_is_refused(read_file, monkeypatch):
    monkeypatch.setattr(sources, "MAX_WHOLE_BYTES", 100)
    with pytest.raises(GhotonaError, match="read whole"):
        read_file("array.json", SAVED["array.json"])


class Trickle(io.BytesIO):
    """Ends a chunk at every `step` bytes after the header, as a slow pipe might."""

    def __init__(self, header, body, step):
        pieces = [header, *(body[start : start + step] for start in range(0, len(body), step))]
        self.pieces = iter([part for piece in pieces for part in (piece, b"")])

    def read1(self, _size):
        return next(self.pieces, b"")


@given(st.lists(st.text('ক ,;"\n\t`a', min_size=1).filter(str.strip), max_size=6), st.integers(1, 9))
def test_any_texts_survive_csv_wherever_the_chunks_end(texts, step):
    body = table(enumerate(texts)).replace("\n", "\r\n").encode()
    batches = read_posts(Trickle(b"id,text\r\n", body, step))
    assert [post.text for batch in batches for post in batch.posts] == [text.strip() for text in texts]


@given(st.sampled_from(sorted(SAVED)), st.integers(0, 300), st.binary(min_size=1, max_size=3))
def test_a_damaged_file_gives_valid_posts_or_a_clear_error(name, place, damage):
    saved = SAVED[name].encode() if isinstance(SAVED[name], str) else SAVED[name]
    try:
        batches = list(read_posts(io.BytesIO(saved[:place] + damage + saved[place + 1 :]), name=name))
    except GhotonaError as error:
        assert str(error).startswith(name)
    else:
        assert all(post.text.encode() for batch in batches for post in batch.posts)

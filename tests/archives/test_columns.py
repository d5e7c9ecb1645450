import datetime as dt
import gzip
import io

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from detectors.records import LabelledPost, Post
from ghotona.console.advice import for_form
from lexicons.errors import GhotonaError
from stream.archives import read_labelled, read_posts, read_table, reader
from stream.archives.sources import CHUNK_BYTES

MIDNIGHT = dt.datetime(2026, 3, 4, tzinfo=dt.UTC)


@pytest.mark.parametrize("header", ["serial,kotha", "message,body"])
@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("excel.txt", "\t"), ("no ending", ",")])
def test_an_unclear_text_column_lists_the_columns(read_file, header, name, separator):
    with pytest.raises(GhotonaError, match="--text-column.*" + ".*".join(header.split(","))):
        read_file(name, f"{header}\n1,ek\n".replace(",", separator))


def test_json_with_an_unclear_text_column_lists_the_columns(read_file):
    assert "'kotha'" in read_file("a.jsonl", '{"kotha": "ek"}\n').problems[0].message
    with pytest.raises(GhotonaError, match="'kotha'"):
        read_file("a.jsonl", '{"kotha": "ek"}\n' * 200)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "N,Kotha,Kobe,text\n7,ek,2026-03-04,no\n"),
        ("a.jsonl", '{"n": 7, "kotha": "ek", "kobe": "2026-03-04", "text": "no"}\n'),
    ],
)
def test_options_name_the_columns_and_the_zone(read_file, name, content):
    read = read_file(name, content, text_column="kotha", id_column="n", time_column="kobe", timezone=dt.UTC)
    assert read.posts == [Post("ek", "7", MIDNIGHT)]
    with pytest.raises(GhotonaError, match="no column 'nai'"):
        read_file(name, content, time_column="nai")


def test_json_lines_with_a_text_key_keep_their_other_usual_names(read_file):
    read = read_file("a.jsonl", '{"text": "ek", "post_id": "7", "timestamp": 1772582400000}\n')
    assert read.posts == [Post("ek", "7", MIDNIGHT)]


def test_a_key_that_the_first_and_last_lines_lack_is_read(read_file):
    read = read_file("a.jsonl", '{"text": "ek"}\n{"text": "dui", "timestamp": 1772582400}\n{"text": "tin"}\n')
    assert read.posts[1].created_at == MIDNIGHT


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "text,timestamp\nek,10:30\n"), ("a.jsonl", '{"text": "ek", "timestamp": {"s": 1}}')]
)
def test_an_unreadable_time_names_its_column_which_can_be_left_out(read_file, name, content):
    assert "'timestamp'" in read_file(name, content).problems[0].message
    assert read_file(name, content, time_column="none").posts == [Post("ek")]


def test_a_date_column_and_a_time_column_are_joined(read_file):
    assert read_file("a.csv", "Date,Time,Text\n2026-03-04,6:00 AM,ek\n").posts[0].created_at == MIDNIGHT


class Pipe(io.BytesIO):
    def __init__(self, path):
        super().__init__(path.read_bytes())

    def seekable(self):
        return False


@pytest.mark.parametrize(("early", "late"), [("04/03/2026", "25/03/2026"), ("3/4/2026", "3/25/2026")])
@pytest.mark.parametrize("opened", [str, lambda path: io.BytesIO(path.read_bytes()), Pipe])
def test_a_date_far_down_the_column_decides_the_order(tmp_path, early, late, opened):
    path, count = tmp_path / "a.csv", 2 * CHUNK_BYTES // 1_000
    path.write_text("date,text\n" + f"{early} 06:00,{'a' * 1_000}\n" * count + f"{late},dui\n")
    posts = [post for batch in read_posts(opened(path)) for post in batch.posts]
    assert (posts[0].created_at, len(posts)) == (MIDNIGHT, count + 1)


@pytest.mark.parametrize("name", ["a.csv.gz", "a.parquet", "a.xlsx"])
def test_a_file_with_no_name_is_searched_to_its_end_for_the_order_and_read_once(monkeypatch, name):
    monkeypatch.setattr(reader, "_MAX_BLOCKS_HELD", 0)
    rows = [("04/03/2026 06:00", f"{n} {'a' * 300}") for n in range(2_100)] + [("25/03/2026", "dui")]
    saved, book = io.BytesIO(), openpyxl.Workbook(write_only=True)
    if name == "a.parquet":
        pq.write_table(pa.table(list(zip(*rows, strict=True)), ["date", "text"]), saved, row_group_size=700)
    elif name == "a.xlsx":
        list(map(book.create_sheet().append, [("date", "text"), *rows]))
        book.save(saved)
    else:
        saved.write(gzip.compress("\n".join(map(",".join, [("date", "text"), *rows])).encode(), 0))
    saved.seek(0)
    posts = [post for batch in read_posts(saved, name=name) for post in batch.posts]
    assert (posts[0].created_at, [post.text for post in posts]) == (MIDNIGHT, [text for _, text in rows])


def test_when_no_date_shows_the_order_the_user_is_asked(read_file):
    content = "date,text\n04/03/2026 06:00,ek\n"
    with pytest.raises(GhotonaError, match=r"line 2.*--date-order"):
        read_file("a.csv", content)
    assert read_file("a.csv", content, date_order="day-first").posts[0].created_at == MIDNIGHT


def test_a_date_against_its_columns_order_is_reported(read_file):
    assert read_file("a.csv", "date,text\n25/03/2026,ek\n03/25/2026,dui\n").faults == [(3, "bad_time")]


def test_dates_with_dots_follow_the_order_that_their_column_shows(read_file):
    assert read_file("a.csv", "date,text\n03.04.2026 06:00,ek\n03.25.2026,dui\n").posts[0].created_at == MIDNIGHT


@pytest.mark.parametrize(
    "content",
    [
        "Text,Date,Time (UTC)\nek,2026-03-04,00:00",
        "text,created_utc\nek,2026-03-04 00:00",
        "পোস্ট,তারিখ,সম\u09df\nek,2026-03-04,06:00",
        "পোস্ট,তারিখ,সম\u09af\u09bc\nek,2026-03-04,06:00",
    ],
)
def test_a_time_column_may_name_its_zone_or_be_in_bengali(read_file, content):
    assert read_file("a.csv", content).posts == [Post("ek", None, MIDNIGHT)]


def test_an_id_kept_from_a_spreadsheets_rounding_gives_its_digits(read_file):
    posts = read_file("a.csv", 'id,text\n="00123",ek\n\'1234567890123456789,dui\n7.0,tin\n').posts
    assert [post.id for post in posts] == ["00123", "1234567890123456789", "7"]


def test_a_labelled_file_has_one_order_of_dates_and_its_nulls_are_blanks(read_file):
    content = "text,label,created_at,date,status,event\nek,protest,25/02/2026,04/03/2026,N/A,null\n"
    [post] = read_file("a.csv", content, read_labelled).posts
    assert (post.date, post.status, post.event) == ("2026-03-04", None, "")


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.xlsx"])
def test_an_empty_answer_means_none_in_every_format(read_file, name):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["text", "label", "date", "district"], ["ek", "protest", dt.date(2026, 3, 4)]):
        book.active.append(row)
    book.save(saved)
    content = {
        "a.csv": "text,label,date,district\nek,protest,2026-03-04",
        "a.jsonl": '{"text": "ek", "label": "protest", "date": "2026-03-04", "district": null}',
        "a.xlsx": saved.getvalue(),
    }
    [post] = read_file(name, content[name], read_labelled).posts
    assert (post.date, post.district, post.event) == ("2026-03-04", "", None)


def test_bad_bytes_spoil_a_post_only_in_its_text_and_a_tables_row_anywhere(read_file):
    content = b"text,author\nek,Jos\xe9\ncaf\xe9,x\n"
    posts, rows = read_file("a.csv", content), read_file("a.csv", content, read_table)
    assert (posts.posts, posts.faults) == ([Post("ek")], [(3, "bad_bytes")])
    assert (rows.posts, rows.faults) == ([], [(2, "bad_bytes"), (3, "bad_bytes")])


def test_labels_are_read_in_any_case_and_blank_differs_from_absent(read_file):
    content = "Text,Label,Status,Date\nek, Protest ,Canceled,25/03/2026\ndui,NEUTRAL,,\ntin,riot,,\n"
    read = read_file("a.csv", content, read_labelled)
    assert read.posts == [
        LabelledPost(text="ek", label="protesting", status="cancelled", date="2026-03-25"),
        LabelledPost(text="dui", label="neutral", date=""),
    ]
    assert read.faults == [(4, "bad_label")]


def test_a_file_with_no_labels_says_so(read_file):
    with pytest.raises(GhotonaError, match="--label-column"):
        read_file("a.jsonl", '{"text": "ek"}\n', read_labelled)


def test_any_table_gives_its_rows_as_text(read_file):
    read = read_file("a.tsv", "word\tscore\nek, dui, tin\t2\nchar\t-1\n", read_table)
    assert read.posts == [{"word": "ek, dui, tin", "score": "2"}, {"word": "char", "score": "-1"}]


@pytest.mark.parametrize(("name", "header"), [("a.csv", "text\n"), ("a.txt", "")])
def test_a_row_whose_bengali_became_question_marks_is_reported(read_file, name, header):
    real = ["???", "ki???? keno????", "কী ???? ????", "ok ?? ?? ??", "kal ki michil hobe ??? ???"]
    read = read_file(name, header + "\n".join([*real, "???? ?????", "???? 10?? ??????? ???"]))
    assert [post.text for post in read.posts] == real
    assert [problem.reason for problem in read.problems] == ["bad_row"] * 2
    assert "CSV UTF-8" in read.problems[0].message


@pytest.mark.parametrize(
    "name", ["Posted On", "Created On", "Published On", "Date Posted", "Post Time", "Comment Date"]
)
def test_the_usual_ways_to_head_a_time_column_are_recognised(read_file, name):
    read = read_file("a.csv", f"Text,{name}\nek,2026-03-04 06:00\n")
    assert (read.posts[0].created_at, read.account.notes) == (MIDNIGHT, [])


def test_a_table_with_unknown_columns_and_no_time_says_so_once(read_file):
    rows = f"{'ek ' * 100},2026-03-04\n" * (CHUNK_BYTES // 100)
    assert str(read_file("a.csv", "text,kobe\n" + rows).account).count("--time-column") == 1
    assert not read_file("a.csv", "text,kobe\nek,1\n", time_column="none").account.notes
    assert not read_file("a.csv", "text,id\nek,1\n").account.notes


@pytest.mark.parametrize("header", ["Date,Time", "Post Date,Post Time", "Date,Post Time", "Posted On,Time"])
def test_a_time_of_day_beside_its_date_is_read_or_reported(read_file, header):
    clocks = ["9.30 PM", "9 PM", "9pm", "9:30 P.M.", "২১.৩০", "12 AM", "", "2026-03-25 08:15", "Monday", "9", "25:00"]
    read = read_file("a.csv", f"{header},Text\n" + "".join(f"25/03/2026,{clock},ek\n" for clock in clocks))
    times = [f"{post.created_at + dt.timedelta(hours=6):%d %H%M}" for post in read.posts]
    assert times == [f"25 {time}" for time in ("2130", "2100", "2100", "2130", "2130", "0000", "0000", "0815")]
    assert read.faults == [(line, "bad_time") for line in (10, 11, 12)]


def test_a_dotted_time_in_the_cell_of_its_date_is_read(read_file):
    [post] = read_file("a.csv", "Date,Text\n2026-03-04 6.30 AM,ek\n").posts
    assert post.created_at == MIDNIGHT + dt.timedelta(minutes=30)


def test_a_workbook_without_a_header_is_told_to_add_one(read_file):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for text in ("kal michil hobe", "aj mela bosbe"):
        book.active.append([text])
    book.save(file)
    with pytest.raises(GhotonaError, match="add a first row with `text`") as error:
        read_file("a.xlsx", file.getvalue())
    assert "--input-format" not in str(error.value)


@pytest.mark.parametrize("content", ["kotha\nek", "text,date\nek,04/03/2026", "text,date\nek,soon", "text,kobe\nek,1"])
def test_advice_in_the_browser_names_no_option_of_the_command_line(read_file, content):
    try:
        read = read_file("a.csv", content)
        message = [*read.account.notes, *(problem.message for problem in read.problems)][0]
    except GhotonaError as error:
        message = str(error).partition("a.csv")[2]
    assert " --" in message
    assert " --" not in for_form(message)

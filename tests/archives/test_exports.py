import datetime as dt
import json

import pytest

TEXT = 'রবিবার বন্দরে "নৌকাবাইচ"'
CELL = '"' + TEXT.replace('"', '""') + '"'
TIME = dt.datetime(2026, 7, 1, 12, tzinfo=dt.UTC)
UNIX = int(TIME.timestamp())


def chat(kind, *messages):
    return {"name": "a chat", "type": kind, "id": 5, "messages": list(messages)}


MESSAGE = {
    "id": 77,
    "type": "message",
    "date": "2026-07-01T14:00:00",
    "date_unixtime": str(UNIX),
    "text": [TEXT[:6], {"type": "bold", "text": TEXT[6:]}],
}
GRAPH_POST = {"id": "5_77", "message": TEXT, "created_time": "2026-07-01T12:00:00+0000", "from": {"id": "9"}}
STORY = {"content": {"story": {"message": {"text": TEXT}}}, "meta": [{"story": {"creation_time": UNIX}}]}
EXPORTS = {
    "crowdtangle.csv": "Facebook Id,Page Created,Post Created,URL,Message,Description\n"
    f"5,2019-01-01,2026-07-01 08:00:00 EDT,https://a.example/5/posts/5_77/,{CELL},other\n",
    "crowdtangle of old.csv": "Group Name,Facebook Id,Created,URL,Message,Image Text\n"
    f"g,5,2026-07-01 07:00:00 EST,https://a.example/permalink.php?story_fbid=5_77&id=5,,{CELL}\n",
    "crowdtangle instagram.csv": "Account,Post Created,URL,Title,Description\n"
    f"a,2026-07-01 18:00:00 +06,https://a.example/p/5_77/,other,{CELL}\n",
    "content library.csv": "creation_time,id,mcl_url,post_owner.id,text\n"
    f"2026-07-01T12:00:00+00:00,5_77,https://a.example,9,{CELL}\n",
    "result.json": json.dumps(chat("public_channel", {"id": 1, "type": "service", "text": "pinned"}, MESSAGE)),
    "youtube.tab": "id\tpublishedAt\tauthorName\ttext\tisReplyTo\n"
    "5_77\t2026-07-01 12:00:00\ta\tরবিবার <b>বন্দরে</b> &quot;নৌকাবাইচ&quot;<br>\t\n",
    "4cat.csv": f"id,body,timestamp,unix_timestamp\n5_77,{CELL},undefined,{UNIX}\n",
    "4cat without seconds.csv": f"id,thread_id,body,timestamp\n5_77,1,{CELL},2026-07-01 12:00:00\n",
    "4cat facebook.ndjson": json.dumps({"id": "x", "post_id": "5_77", "comet_sections": STORY}),
    "4cat threads.ndjson": json.dumps({"id": "x", "code": "5_77", "caption": {"text": TEXT}, "taken_at": UNIX}),
    "facepager.csv": "id;object_id;object_type;query_status;query_time;id;message;created_time\n"
    f"1;5;offcut;;2027-01-01;;other;\n2;5_77;data;;2027-01-01;x;{CELL};2026-07-01T12:00:00+0000\n",
    "facepager wide.csv": "id;object_id;object_type;query_status;lvl_0_message;lvl_1_message;lvl_1_created_time\n"
    f"2;5_77;data;;parent;{CELL};2026-07-01T12:00:00+0000\n",
    "feed.json": json.dumps({"data": [{"id": "1", "created_time": "2026-01-01"}, GRAPH_POST], "paging": {}}, indent=1),
    "pages.jsonl": json.dumps({"data": [GRAPH_POST]}) + "\n" + json.dumps({"data": []}) + "\n",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_the_right_id_text_and_time(read_file, name):
    read = read_file(name, EXPORTS[name])
    assert [(post.id, post.text, post.created_at) for post in read.posts] == [("5_77", TEXT, TIME)]
    assert read.problems == []


@pytest.mark.parametrize("options", [{}, {"text_column": "text"}])
def test_private_chats_are_counted_and_never_read(read_file, options):
    private = [chat(kind, {**MESSAGE, "text": "private"}) for kind in ("personal_chat", "private_supergroup", None)]
    account = {
        "contacts": {"list": [{"first_name": "x"}]},
        "chats": {"about": "", "list": [*private, chat("public_supergroup", MESSAGE)]},
        "left_chats": {"list": [chat("public_channel", MESSAGE, {**MESSAGE, "text": ""})]},
    }
    read = read_file("result.json", json.dumps(account, indent=1), **options)
    assert [post.text for post in read.posts] == [TEXT, TEXT]
    assert str(read.account) == "Read 6: 2 accepted, 4 skipped (3 in private chats, 1 without text)."


def test_a_graph_posts_comments_are_posts_too(read_file):
    page = {"data": [{**GRAPH_POST, "comments": {"data": [{**GRAPH_POST, "id": "6"}]}}]}
    assert [post.id for post in read_file("feed.json", json.dumps(page)).posts] == ["5_77", "6"]


def test_the_timezone_option_beats_the_exports_own(read_file):
    read = read_file("a.tab", EXPORTS["youtube.tab"], timezone=dt.timezone(dt.timedelta(hours=2)))
    assert read.posts[0].created_at.hour == 10


def test_a_row_that_ends_before_its_text_is_counted_and_the_next_read(read_file):
    read = read_file("comments.csv", "id,authorName,isReplyTo,text\n1,x\n2,y,,ek\n")
    assert ([post.text for post in read.posts], read.account.skipped.total()) == (["ek"], 1)

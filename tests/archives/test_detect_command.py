import json
import os
import pty
import subprocess
import sys

import pytest
from click.testing import CliRunner

from ghotona.cli import main

PROTEST = "আগামীকাল সকালে খুলনায় শ্রমিকদের বিক্ষোভ মিছিল ও মানববন্ধন হবে"
ENGLISH = "The weather has been very nice this week and we are all happy"
DETECT = [sys.executable, "-m", "ghotona", "detect"]


def detect(*arguments, **keywords):
    result = CliRunner().invoke(main, ["detect", *map(str, arguments)], catch_exceptions=False, **keywords)
    return [json.loads(line) for line in result.stdout.splitlines()], result


def test_files_and_standard_input_give_alerts_in_order_and_an_account(tmp_path):
    (tmp_path / "a.csv").write_text(f"id,text\n1,{PROTEST}\n", encoding="utf-8")
    alerts, result = detect(tmp_path / "a.csv", "-", input=json.dumps({"id": 2, "text": ENGLISH}))
    assert [(alert["id"], alert["label"]) for alert in alerts] == [("1", "protesting"), ("2", None)]
    assert result.stderr == "Read 2: 1 alerted (1 of gatherings), 1 turned away (other languages), 0 skipped.\n"
    assert result.exit_code == 0


def test_a_bad_row_is_reported_with_its_line_and_fails_the_run():
    alerts, result = detect("-", input='{"text": "ek"}\n{"text": \n{"text": "dui"}\n')
    assert (len(alerts), result.exit_code) == (2, 3)
    assert "standard input, line 2: Broken JSON" in result.stderr
    assert "1 skipped (1 bad json)" in result.stderr


def test_the_files_after_an_unreadable_one_are_read(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n")
    alerts, result = detect(tmp_path / "a.csv", "-", input=PROTEST)
    assert (len(alerts), result.exit_code) == (1, 1)
    assert "--text-column" in result.stderr


def test_one_text_with_its_time_gets_a_date():
    [alert], _ = detect("--text", PROTEST, "--created-at", "2026-05-01 23:30")
    assert alert["date"] == "2026-05-02"


def test_an_explanation_has_the_alert_and_each_token():
    [explanation], _ = detect("--text", PROTEST, "--explain")
    assert explanation["alert"] == detect("--text", PROTEST)[0][0]
    assert [token["token"] for token in explanation["tokens"]] == PROTEST.split()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--text", " "], "no text"), (["--text", "a", "-"], "not both"), (["--timezone", "Mars", "-"], "Asia/Dhaka")],
)
def test_a_mistake_gets_a_message(arguments, cause):
    alerts, result = detect(*arguments)
    assert not alerts and result.exit_code and cause in result.stderr


@pytest.mark.parametrize(("header", "line"), [("", '{"text": "ek"}'), ("id,text\n", "1,ek"), ("", "ek")])
def test_a_slow_pipe_is_answered_line_by_line(header, line):
    with subprocess.Popen([*DETECT, "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for piece in (header + line, line):
            print(piece, file=process.stdin, flush=True)
            assert "language" in json.loads(process.stdout.readline())


def test_a_closed_pipe_ends_the_run_quietly(tmp_path):
    (tmp_path / "a.txt").write_text("ek dui\n" * 20_000)
    with subprocess.Popen([*DETECT, tmp_path / "a.txt"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("flags", [[], ["--explain"]])
def test_on_a_terminal_a_post_is_only_text(flags):
    ours, theirs = pty.openpty()
    text = f"{PROTEST} \x1b]0;title\x07 \u202e [/bold] :smile:"
    subprocess.run([*DETECT, *flags, "--text", text], stdout=theirs, check=True, env={**os.environ, "COLUMNS": "200"})
    shown = os.read(ours, 100_000).decode(errors="ignore")
    os.close(ours), os.close(theirs)
    assert "protesting" in shown and "[/bold] :smile:" in shown
    assert not any(code in shown for code in ("\x1b]", "\x07", "\u202e"))


def test_one_text_imports_no_reader_and_no_table_library():
    command = [sys.executable, "-X", "importtime", *DETECT[1:], "--text", PROTEST]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "msgspec" in imported
    assert imported.isdisjoint({"stream.archives.reader", "rich", "pyarrow", "openpyxl", "isal", "dateutil"})

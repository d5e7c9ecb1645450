import subprocess
import sys

from click.testing import CliRunner

from ghotona.cli import main
from stream.refusals import MAX_RECORD_BYTES


def run(*arguments, given=b""):
    return CliRunner().invoke(main, ["transliterate", *arguments], input=given)


def test_each_line_in_gives_one_line_out():
    assert run(given=b"\xef\xbb\xbfami\r\n\r\ntumi").stdout == "আমি\n\nতুমি\n"


def test_no_input_gives_no_output():
    result = run()
    assert (result.exit_code, result.stdout) == (0, "")


def test_bad_bytes_pass_through():
    assert run(given=b"ami \xff\n").stdout_bytes == "আমি ".encode() + b"\xff\n"


def test_a_text_is_read_with_the_users_spellings(tmp_path):
    (tmp_path / "transliterations.tsv").write_text("ঢাবি\tdu\n", encoding="utf-8")
    assert run("--text", "amader DU", "--lexicons", str(tmp_path)).stdout == "আমাদের ঢাবি\n"


def test_a_line_over_the_limit_is_refused_by_its_number():
    result = run(given=b"ami\n" + b"a" * (MAX_RECORD_BYTES + 1) + b"\n")
    assert (result.exit_code, result.stdout) == (1, "আমি\n")
    assert "Line 2: The line is over" in result.stderr


def test_a_line_is_answered_while_the_pipe_is_still_open():
    command = [sys.executable, "-m", "ghotona", "transliterate"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        print("amra", file=process.stdin, flush=True)
        assert process.stdout.readline() == "আমরা\n"

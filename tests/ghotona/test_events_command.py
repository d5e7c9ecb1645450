import json
from pathlib import Path

from click.testing import CliRunner

import ghotona
from ghotona.cli import main

SAMPLE = Path(ghotona.__file__).parent / "data" / "sample.jsonl"


def events(*arguments, status=0, **keywords):
    result = CliRunner().invoke(main, ["events", *map(str, arguments)], **keywords)
    assert result.exit_code == status, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_sample_gives_few_events_that_account_for_their_posts():
    found = events(SAMPLE)
    ids = [id_ for event in found for id_ in event["post_ids"]]
    assert len(set(ids)) == len(ids) == sum(event["post_count"] for event in found)
    assert len(ids) > 1.8 * len(found)
    assert any(event["status"] == "cancelled" and event["post_count"] > 1 for event in found)


def test_a_file_reversed_or_given_twice_gives_the_same_events():
    reversed_lines = b"\n".join(SAMPLE.read_bytes().splitlines()[::-1])
    assert events("-", input=reversed_lines) == events(SAMPLE, SAMPLE) == events(SAMPLE)


def test_undated_posts_are_grouped_and_a_bad_row_fails_the_run_but_not_the_rest():
    texts = ["বকেয়া বেতনের দাবিতে টঙ্গীতে শ্রমিকদের মানববন্ধন হবে", "টঙ্গীতে বেতনের দাবিতে শ্রমিকদের মানববন্ধন কাল"]
    lines = [json.dumps({"id": number, "text": text}) for number, text in enumerate(texts)]
    [event] = events("-", input="\n".join([*lines, "{broken"]), status=3)
    assert (event["post_ids"], event["date"], event["first_seen"]) == (["0", "1"], None, None)

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from ghotona.cli import main
from ghotona.reference import commands_of, with_tables

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
COMMANDS = commands_of(main)


def blocks(page, *kinds):
    text = PAGES[page].read_text(encoding="utf-8")
    return re.findall(rf"^```(?:{'|'.join(kinds)})\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh", "python")])
def test_the_examples_of_a_page_run_in_order(page, tmp_path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for kind, program in (("sh", ["bash", "-euo", "pipefail"]), ("python", [sys.executable])):
        for block in blocks(page, kind):
            done = subprocess.run([*program, "-c", block], cwd=tmp_path, env=environment, capture_output=True)
            assert done.returncode == 0, f"{block}\n{done.stderr.decode()}"


def test_examples_that_need_a_server_or_data_use_real_commands_flags_and_targets():
    lines = [line for page in PAGES for block in blocks(page, "console") for line in block.splitlines()]
    calls = [
        shlex.split(call, comments=True)
        for line in lines
        for call in re.findall(r"(?:^|[$|&] )ghotona ([^|>&\\]+)", line)
    ]
    assert len(calls) > 10
    for words in calls:
        command = COMMANDS.get(" ".join(words[:2])) or COMMANDS.get(words[0]) or COMMANDS[f"{words[0]} list"]
        flags = {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
        assert {word.split("=")[0] for word in words if word.startswith("--")} <= flags, words
    makefiles = "".join(path.read_text() for path in [ROOT / "Makefile", *ROOT.glob("make/*.mk")])
    for page in PAGES.values():
        for target in re.findall(r"(?:`|^\$? ?)make ([a-z][a-z/.-]*)", page.read_text(encoding="utf-8"), re.MULTILINE):
            assert f"\n{target}:" in makefiles, (page.name, target)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page].read_text(encoding="utf-8")):
        path = PAGES[page].parent / (target or page)
        assert path.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_in_its_help(name):
    assert f"ghotona {name}" in COMMANDS[name].help


def test_the_reference_is_current():
    page = PAGES["reference.md"].read_text(encoding="utf-8")
    assert page == with_tables(page), "Run `make reference`."

"""The manual's commands and examples run, and its links lead somewhere."""

import re
import shlex
import textwrap

import pytest

from explorer.export.texts import export
from explorer.lessons import library
from explorer.work import finish
from tests.making import sample_corpus
from tests.surroundings import ROOT, run_python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    return [*map(textwrap.dedent, found)]


def commands(page):
    """Those that end by themselves: the window's would wait for ever."""
    lines = "".join(blocks(page, "(?:sh|bash|console)")).replace("\\\n", " ").splitlines()
    found = (shlex.split(line.partition(" > ")[0], comments=True) for line in lines)
    ending = {"inspect", "train", "predict", "render"}
    return [
        words[1:] for words in found if words[:1] == ["sgd-explorer"] and ending & {*words[1:2]}
    ]


# The exercises have files of their own, and test_exercises.py runs them.
@pytest.mark.parametrize(
    "page",
    [own for own in PAGES if commands(own) and own.stem != "exercises"],
    ids=lambda page: page.name,
)
def test_commands_run(page, tmp_path):
    finish(export(sample_corpus("reviews"), tmp_path / "reviews.csv"))
    (tmp_path / "new.txt").write_text("A wonderful film\nDull and slow\n")
    if "train" not in [words[0] for words in commands(page)]:
        run_python(
            "-m", "explorer", "train", "reviews.csv", "--model", "model.json", folder=tmp_path
        )
    for words in commands(page):
        run_python("-m", "explorer", *words, folder=tmp_path)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path):
    # An example that opens the window gets it closed as soon as it is up.
    closing = (
        "from explorer.gui.app import application\n"
        "from PySide6.QtCore import QTimer\n"
        "app, timer = application(screen=False), QTimer(interval=200)\n"
        "timer.timeout.connect(lambda: app.exit())\n"
        "timer.start()\n"
    )
    code = "\n".join(blocks(page, "python"))
    run_python("-c", (closing if "explorer.show(" in code else "") + code, folder=tmp_path)


def test_the_example_lesson_opens(tmp_path):
    (example,) = blocks(ROOT / "docs/reference/lessons.md", "json")
    (path := tmp_path / "example.sgdlesson").write_text(example, encoding="utf-8")
    assert library.load(path).pages[0].has_reveal


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_every_page_is_listed(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
    listed = f"({page.relative_to(ROOT).as_posix()})"
    assert page == PAGES[0] or listed in PAGES[0].read_text(encoding="utf-8")

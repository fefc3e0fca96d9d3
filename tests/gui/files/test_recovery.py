"""For many kills: KILLS=200 pytest -s -k random_moments"""

import json
import os
import subprocess
import sys

import pytest

from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.gui.app import put_on_screen
from explorer.gui.files import recovery
from explorer.gui.lessons import editing
from explorer.lessons import library
from explorer.project.loading import LoadRequest
from explorer.project.project import Project
from explorer.project.storing import ProjectFile, load, save
from explorer.work import finish
from tests.gui.driver import Answer, pressing, second_window
from tests.gui.pinning import pin_run
from tests.making import disk_full, random_corpus, write_table

LONG_AGO = 1_000_000_000


@pytest.fixture
def leftover(own_folder):
    (path := own_folder / "recovery" / "crashed.sgdx").parent.mkdir()
    finish(save(ProjectFile(Project(Experiment(random_corpus(), Settings()))), path))
    return path


def age(path):
    os.utime(path, (LONG_AGO, LONG_AGO))


def run_out(timer):
    assert timer.isActive()
    timer.timeout.emit()


def copy_in(app, own_folder):
    app.wait(lambda: list(own_folder.glob("recovery/[!.]*.sgdx")))
    app.settle()
    return next(own_folder.glob("recovery/[!.]*.sgdx"))


@pytest.mark.parametrize("name", ["p.sgdx", "t.csv", "missing.csv"])
def test_recovery_is_offered_when_starting_with_a_file(app, leftover, tmp_path, name):
    finish(
        save(ProjectFile(Project(Experiment(random_corpus(3), Settings()))), tmp_path / "p.sgdx")
    )
    write_table(tmp_path / "t.csv", ["fine food", "cold food"] * 3, ["good", "bad"] * 3)
    app.window.opening.open(LoadRequest([tmp_path / name]))
    put_on_screen(app.window)
    app.settle()
    if name == "missing.csv":
        assert name in app.notice
        app.click("Dismiss")
    app.qtbot.waitUntil(lambda: "unsaved work" in app.notice)
    app.click("Recover")
    assert app.state.corpus.texts == random_corpus().texts


@pytest.mark.parametrize("elsewhere", [False, True], ids=["reused id", "another computer"])
def test_a_lock_that_nobody_touches_hides_nothing(app, leftover, elsewhere):
    path, lock = leftover.with_suffix(".lock"), recovery._lock_of(leftover)
    assert lock.tryLock(0)
    lines = path.read_text().splitlines()
    lock.unlock()
    path.write_text("\n".join([*lines[:2], "cache-7", "7" * 32, ""] if elsewhere else [*lines, ""]))
    assert not app.window.saving.recovery.leftovers()
    age(path)
    assert [copy for copy, _ in app.window.saving.recovery.leftovers()] == [leftover]


def test_a_lock_that_goes_stale_after_the_start_brings_the_offer(app, leftover):
    (lock := leftover.with_suffix(".lock")).write_text("1\npython\nlab-7\n")
    put_on_screen(app.window)
    assert not app.notice
    age(lock)
    run_out(app.window.recovery_offer._once_stale)
    app.wait(lambda: "unsaved work" in app.notice)


def test_a_lock_whose_date_cannot_be_changed_causes_no_rewriting(app, own_folder, monkeypatch):
    def refuse(*_):
        raise PermissionError

    app.add_text("mine")
    copy = copy_in(app, own_folder)
    monkeypatch.setattr(os, "utime", refuse)
    jobs, copies = app.watch_jobs(monkeypatch), app.window.saving.recovery
    run_out(copies._touching)
    app.wait(lambda: not copies._timer.isActive())
    assert "recovery" not in jobs
    assert copy.exists() and not recovery._abandoned(copy)


def test_a_failed_copy_is_tried_again_and_so_is_reported_again(app, own_folder, monkeypatch):
    app.add_text("mine")
    copy = copy_in(app, own_folder)
    for text in ("first failure", "second failure"):
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", disk_full)
            app.add_text(text)
            app.qtbot.waitUntil(lambda: "cannot keep a backup" in app.notice, timeout=20_000)
            assert text not in copy.read_text(encoding="utf-8")
        app.qtbot.waitUntil(
            lambda: "backup of your unsaved work again" in app.notice, timeout=20_000
        )
        assert text in copy.read_text(encoding="utf-8")


def test_a_living_window_makes_its_copy_again(app, own_folder):
    app.add_text("mine")
    copy = copy_in(app, own_folder)
    assert not recovery._abandoned(copy)
    copy.unlink()
    run_out(app.window.saving.recovery._touching)
    assert "mine" in copy_in(app, own_folder).read_text(encoding="utf-8")


@pytest.mark.skipif(
    sys.platform == "win32", reason="The test itself cannot age or delete a held lock on Windows"
)
def test_a_living_window_keeps_its_lock(app, own_folder):
    app.add_text("mine")
    lock = (copy := copy_in(app, own_folder)).with_suffix(".lock")
    age(lock)
    assert not recovery._abandoned(copy)
    run_out(touching := app.window.saving.recovery._touching)
    assert lock.stat().st_mtime > LONG_AGO
    lock.unlink()
    copy.unlink()
    run_out(touching)
    copy_in(app, own_folder)
    assert copy.exists() and lock.exists()
    assert "mine" in copy.read_text(encoding="utf-8")


def test_a_draft_pins_and_waiting_texts_come_back(app, own_folder):
    app.open_corpus(random_corpus())
    pin_run(app.state)
    app.tab("Texts").adding.box.setPlainText("not added yet")
    app.capture_page()
    editing.edit(app.state, lambda draft: draft.revised(0, note="Look here"))
    app.wait(lambda: not app.window.saving.recovery._timer.isActive())
    app.settle()
    copy = copy_in(app, own_folder)
    copy.with_stem("crashed").write_bytes(copy.read_bytes())
    with second_window(app) as other:
        other.window.opening.offer_recovery()
        other.click("Recover")
        mine, recovered = (
            own.state.document.draft.lesson().model_dump_json() for own in (app, other)
        )
        assert recovered == mine
        assert (other.state.document.shown.new_texts, [*other.state.pins]) == (
            "not added yet",
            ["A"],
        )
        with other.answering(pressing(Answer.Discard)):
            assert other.window.close()


def test_a_draft_recovered_during_a_lesson_outlasts_a_second_crash(app, own_folder):
    app.capture_page()
    draft, copy = app.state.document.draft, copy_in(app, own_folder)
    (crashed := copy.with_stem("crashed")).write_bytes(copy.read_bytes())
    with second_window(app) as other:
        other.open_sample("tiny")
        other.open_files(library.bundled()[0])
        assert other.state.document.page
        other.window.opening.offer_recovery()
        other.click("Recover")
        for _ in ("at once", "after the copy is renewed"):
            (left,) = set(own_folder.glob("recovery/[!.]*.sgdx")) - {copy}
            assert left != crashed
            assert len(finish(load(left)).draft["pages"]) == len(draft.pages) == 1
            other.wait(lambda: not other.window.saving.recovery._timer.isActive())
            other.settle()


@pytest.mark.skipif(sys.platform != "linux", reason="Needs fork, which Windows lacks")
def test_kills_at_random_moments_lose_nothing_older_than_two_seconds(tmp_path):
    kills = int(os.environ.get("KILLS", "4"))
    command = [sys.executable, "-m", "tests.gui.killing", str(kills), tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    lost = sorted(json.loads(done.stdout))
    print(f"{len(lost)} kills lost {lost[len(lost) // 2]:.2f} s (median), at most {lost[-1]:.2f} s")
    assert len(lost) == kills and lost[-1] < 2

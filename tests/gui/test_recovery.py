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
from explorer.gui.files.opening import Request
from explorer.project.storing import Project, save
from explorer.work import finish
from tests.gui.driver import Answer, pressing, second_window
from tests.gui.pinning import pin_run
from tests.making import random_corpus, write_table

LONG_AGO = 1_000_000_000


@pytest.fixture
def leftover(own_folder):
    (path := own_folder / "recovery" / "crashed.sgdx").parent.mkdir()
    finish(save(Project(Experiment(random_corpus(), Settings())), path))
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
    finish(save(Project(Experiment(random_corpus(3), Settings())), tmp_path / "p.sgdx"))
    write_table(tmp_path / "t.csv", ["fine food", "cold food"] * 3, ["good", "bad"] * 3)
    app.window.opening.open(Request([tmp_path / name]))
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


@pytest.mark.skipif(
    sys.platform == "win32", reason="Windows cannot change the date of an open lock"
)
def test_a_living_window_keeps_its_copy(app, own_folder):
    app.add_text("mine")
    lock = (copy := copy_in(app, own_folder)).with_suffix(".lock")
    age(lock)
    assert not recovery._abandoned(copy)
    run_out(touching := app.window.saving.recovery._touching)
    assert lock.stat().st_mtime > LONG_AGO
    lock.unlink()
    copy.unlink()
    run_out(touching)
    app.settle()
    assert copy.exists() and lock.exists()
    assert "mine" in copy.read_text(encoding="utf-8")


def test_a_draft_pins_and_waiting_texts_come_back(app, own_folder):
    app.open_corpus(random_corpus())
    app.state.draft.add_page(app.state)
    app.state.draft.revise(0, note="Look here")
    pin_run(app.state)
    app.tab("Texts").adding.box.setPlainText("not added yet")
    copy = copy_in(app, own_folder)
    copy.with_stem("crashed").write_bytes(copy.read_bytes())
    with second_window(app) as other:
        other.window.opening.offer_recovery()
        other.click("Recover")
        mine, recovered = (own.state.draft.lesson().model_dump_json() for own in (app, other))
        assert recovered == mine
        assert (other.state.new_texts, [*other.state.scene.pins]) == ("not added yet", ["A"])
        with other.answering(pressing(Answer.Discard)):
            assert other.window.close()


@pytest.mark.skipif(sys.platform != "linux", reason="Needs fork, which Windows lacks")
def test_kills_at_random_moments_lose_nothing_older_than_two_seconds(tmp_path):
    kills = int(os.environ.get("KILLS", "4"))
    command = [sys.executable, "-m", "tests.gui.killing", str(kills), tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    lost = sorted(json.loads(done.stdout))
    print(f"{len(lost)} kills lost {lost[len(lost) // 2]:.2f} s (median), at most {lost[-1]:.2f} s")
    assert len(lost) == kills and lost[-1] < 2

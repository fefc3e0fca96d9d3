"""Kills working windows at random moments: python -m tests.gui.killing KILLS FOLDER

Each child is forked once the imports are done. It notes its work after every action, and what is
on the disk after the kill must be one of those states. Prints, for each, the seconds of work lost.

Of every four children, one only saves now and then, one makes a lesson, one follows a lesson, and
one does both.

So that a busy machine changes nothing, the seconds are a timer's ticks, and leave out the writing
itself. With KILLS set in the environment they are real seconds.
"""

import hashlib
import json
import os
import random
import signal
import sys
import time
import traceback
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget

from explorer.corpus import edits
from explorer.document.saved import SavedFile
from explorer.engine.plan import SetWeight
from explorer.experiment.experiment import Experiment
from explorer.experiment.settings import Settings
from explorer.gui.files.recovery import _abandoned
from explorer.gui.files.saving import Saving
from explorer.gui.lessons import editing
from explorer.gui.lessons.course import Course
from explorer.gui.state import pinning
from explorer.gui.state.state import State
from explorer.lessons.schema import Lesson
from explorer.project.project import Project
from explorer.project.storing import ProjectFile, load, save
from explorer.work import finish
from tests.gui.pinning import pin_run
from tests.making import random_corpus

AT_ONCE = 8
TICK = 0.05
REAL_TIME = "KILLS" in os.environ


LESSON = Lesson(title="Killed", pages=[{"setup": {"texts": "tiny"}}] * 3)


def work_on(corpus, run, new_texts):
    texts = None if corpus is None else (corpus.texts, corpus.labels, corpus.classes)
    return texts, run.settings.word_lists, run.interventions, new_texts


def summary(project, draft_notes):
    pins = {name: pin.position for name, pin in project.pins.items()}
    work = [work_on(project.corpus, project.experiment, project.new_texts)]
    work += pins, project.notes, draft_notes
    for title, made in sorted(project.lessons.items()):
        pages = {
            key: work_on(page.corpus, page, page.new_texts) for key, page in made.pages.items()
        }
        work += title, sorted(pages.items()), [pin.position for pin in made.pins]
    return hashlib.sha256(repr(work).encode()).hexdigest()


def work_until_killed(seed, folder):
    os.environ["SGD_EXPLORER_HOME"] = str(folder)
    app, chance = QApplication(["killed"]), random.Random(seed)
    state = State(window := QWidget())
    saving = Saving(window, state)
    content, course = finish(load(folder / "p.sgdx")), Course(window, state)
    state.open_project(content.project, file=SavedFile(folder / "p.sgdx", content.digest))
    log = (folder / "log").open("w", buffering=1)

    def pin():
        pinning.remove(state, chance.choice("ABCD"))
        if state.snapshot:
            pin_run(state)

    def draft(word):
        editing.capture_page(state)
        if state.document.draft.pages:
            editing.edit(state, lambda draft: draft.revised(0, note=word))

    def follow():
        if course.lesson:
            chance.choice([course.forward, course.forward, course.back, course.leave])()
        else:
            course.start(LESSON)

    def save_project():
        """Without the draft, for which a dialog would ask for a file."""
        if not state.document.draft.pages:
            saving.save()

    def act():
        word, name = f"w{chance.getrandbits(40)}", chance.choice(state.corpus.classes).name
        weight = SetWeight(feature="w1", column=name, value=chance.random())
        actions = [
            partial(state.edit, partial(edits.add_texts, texts=[word])),
            partial(state.edit, lambda own: edits.set_labels(own, [len(own) - 1], (name,))),
            partial(state.edit, partial(edits.rename_class, name=name, new_name=word)),
            partial(state.change, word_lists=[("mine", f"w1 {word}")]),
            partial(state.set_weights, [weight]),
            partial(state.do, "the new texts", lambda own: own.with_shown(new_texts=word)),
            partial(state.do, "the notes", lambda own: own.with_project(notes=word)),
            state.undo,
            state.player.step_epoch,
            pin,
            save_project,
            *[partial(draft, word)] * 2 * drafts,
            *[follow] * 2 * follows,
        ]
        chance.choice(actions)()
        note()
        QTimer.singleShot(chance.choice([10, 50, 150, 400]), act)

    def note():
        now = time.monotonic() - started if REAL_TIME else ticks * TICK
        draft_notes = [page.note for page in state.document.draft.pages]
        print(now, summary(state.document.project, draft_notes), file=log)

    def tick():
        nonlocal ticks
        ticks += not state.worker.is_running("recovery", "save")
        note()

    started, ticks, timer = time.monotonic(), 0, QTimer(interval=round(1000 * TICK))
    timer.timeout.connect(tick)
    timer.start()
    note()
    drafts, follows = seed % 2, seed // 2 % 2
    if drafts:
        draft("first")
    if follows:
        course.start(LESSON)
    QTimer.singleShot(0, act)
    app.exec()


def seconds_lost(folder):
    """The age of the oldest action that the disk does not have."""
    copies = [copy for copy in folder.glob("recovery/[!.]*.sgdx") if _abandoned(copy)]
    content = finish(load(copies[0] if copies else folder / "p.sgdx"))
    pages = Lesson.model_validate(content.draft).pages if content.draft else ()
    found = summary(content.project, [page.note for page in pages])
    notes = [line.split() for line in (folder / "log").read_text().splitlines()]
    last = max(at for at, (_, state) in enumerate(notes) if state == found)
    return float(notes[-1][0]) + TICK - float(notes[last + 1][0]) if last + 1 < len(notes) else 0.0


def main(kills, root):
    project, living, lost = Project(Experiment(random_corpus(), Settings())), {}, []
    waiting = list(range(kills))
    while waiting or living:
        if waiting and len(living) < AT_ONCE:
            (folder := root / str(seed := waiting.pop())).mkdir()
            finish(save(ProjectFile(project), folder / "p.sgdx"))
            if (child := os.fork()) == 0:
                try:
                    work_until_killed(seed, folder)
                except BaseException:
                    traceback.print_exc()
                os._exit(1)
            living[child] = folder, random.Random(seed).uniform(2.2, 4.5)
        for child, (folder, life) in list(living.items()):
            notes = (folder / "log").exists() and (folder / "log").read_text().splitlines()
            if notes and float(notes[-1].split()[0]) > life:
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
                lost.append(partial(seconds_lost, folder))
                del living[child]
            elif os.waitpid(child, os.WNOHANG)[0]:
                print("A window ended by itself.", file=sys.stderr)
                del living[child]
        time.sleep(0.02)
    print(json.dumps([each() for each in lost]))


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))

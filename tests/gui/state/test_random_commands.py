"""Random sequences of every command can be undone, redone, saved and loaded."""

from dataclasses import fields, is_dataclass, replace
from functools import partial
from random import Random

import pytest

from explorer.corpus import edits
from explorer.engine.plan import SetWeight
from explorer.explain.comparison.pins import Candidate
from explorer.gui.lessons import editing
from explorer.gui.state import pinning
from explorer.lessons import library
from explorer.lessons.draft import Draft
from explorer.lessons.schema import Lesson
from explorer.project import storing
from explorer.work import finish

LESSON = Lesson.model_validate(
    {
        "title": "Three pages",
        "pages": [
            {"setup": {"texts": "tiny"}, "reveal": {"settings": {"penalty": "l1"}}},
            {"setup": {"texts": "tiny", "step": 3, "pins": [{"settings": {"loss": "hinge"}}]}},
            {"setup": {"texts": "two-words"}},
        ],
    }
)


class User:
    """Each public method is one command, with random arguments."""

    def __init__(self, app, random):
        self._state, self._teaching, self._random = app.state, app.window.teaching, random

    def change_a_setting(self):
        choices = {"learning_rate": [0.1, 0.3], "penalty": ["l1", "l2"], "epochs": [3, 5]}
        name = self._random.choice([*choices])
        self._state.change(**{name: self._random.choice(choices[name])})

    def change_a_setting_from_here(self):
        self._state.scene.set(from_here=True)
        self._state.player.seek(self._random.randrange(6))
        self._state.change(learning_rate=self._random.choice([0.2, 0.4]))

    def make_a_word_list(self):
        self._state.change(word_lists=[(self._word(), "good bad")])

    def choose_a_map(self):
        self._state.choose_map(self._random.choice(["features", "centroids"]))

    def type_a_weight(self):
        weight = SetWeight(feature="good", column=self._class(), value=self._random.random())
        self._state.set_weights([weight])

    def clear_the_typed_weights(self):
        self._state.clear_interventions()

    def type_new_texts(self):
        typed = self._word()
        self._state.do("the new texts", lambda d: d.with_shown(new_texts=typed), "new texts")

    def add_the_new_texts(self):
        self._state.add_new_texts()

    def label_a_text(self):
        self._edit(edits.set_labels, rows=[self._row()], labels=(self._class(),))

    def rewrite_a_text(self):
        self._edit(edits.set_text, row=self._row(), text=f"good {self._word()}")

    def delete_a_text(self):
        if len(self._state.corpus) > 2:
            self._edit(edits.delete_texts, rows=[self._row()])

    def add_a_class(self):
        self._edit(edits.add_class, name=self._word())

    def rename_a_class(self):
        self._edit(edits.rename_class, name=self._class(), new_name=self._word())

    def recolour_a_class(self):
        self._edit(edits.recolour_class, name=self._class(), colour="#123456")

    def remove_a_class(self):
        if len(self._state.corpus.classes) > 1:
            self._edit(edits.remove_class, name=self._class())

    def merge_two_classes(self):
        if (name := self._class()) != (into := self._class()):
            self._state.edit(partial(edits.merge_classes, name=name, into=into), merged_into=into)

    def allow_several_labels(self):
        self._edit(edits.set_multi_label, multi_label=not self._state.corpus.multi_label)

    def type_the_author_or_notes(self):
        name, typed = self._random.choice(["author", "notes"]), self._word()
        self._state.do("the notes", lambda d: d.with_project(**{name: typed}), name)

    def add_a_row(self):
        state = self._state
        pinning.add(state, Candidate(state.variant({"loss": "hinge"}), state.player.point).pinned())

    def rename_a_row(self):
        pinning.revise(self._state, self._letter(), "name", name=self._word())

    def remove_a_row(self):
        pinning.remove(self._state, self._letter())

    def use_a_row(self):
        state = self._state
        if pin := state.pins.get(self._letter()):
            model = Candidate.of(pin, state.experiment).in_place_of(state.experiment)
            pinning.use(state, model, Candidate(state.experiment, state.player.point).pinned())

    def change_every_row(self):
        pinning.change_every_row(self._state, train_on_axes=not self._state.settings.train_on_axes)

    def cross_validate(self):
        pinning.set_cross_validated(self._state, not self._state.document.shown.cross_validated)

    def start_a_lesson(self):
        self._teaching.course.start(LESSON)

    def turn_the_page(self):
        course = self._teaching.course
        if not course.lesson:
            course.start(LESSON)
        for _ in range(self._random.randint(1, 3)):
            course.forward()

    def turn_back(self):
        self._teaching.course.back()

    def reset_the_page(self):
        if self._teaching.course.lesson:
            self._teaching.course.reset_page()

    def leave_the_lesson(self):
        if self._teaching.course.lesson:
            self._teaching.course.leave()

    def capture_a_page(self):
        self.leave_the_lesson()
        self._state.scene.set(lessons="making")
        editing.capture_page(self._state)

    def select_a_page(self):
        self.leave_the_lesson()
        if not self._state.document.draft.pages:
            self.capture_a_page()
        number = self._random.randrange(len(self._state.document.draft.pages))
        editing.select_page(self._state, number, revealed=self._random.random() < 0.3)

    def capture_a_reveal(self):
        self._selected()
        editing.capture_moment(self._state, revealed=True)

    def replace_a_setup(self):
        self._selected()
        editing.capture_moment(self._state, revealed=False)

    def write_on_a_page(self):
        words = {name: self._word() for name in ("title", "note", "question", "answer")}
        changes = words | {"point_at": "map", "hide": ("loss",)}
        name = self._random.choice([*changes])
        revised = partial(Draft.revised, number=self._selected(), **{name: changes[name]})
        editing.edit(self._state, revised, name)

    def choose_a_slide(self):
        chosen = partial(Draft.with_slide, number=self._selected(), panels=("map",))
        editing.edit(self._state, chosen)

    def name_the_lesson(self):
        editing.edit(self._state, partial(replace, title=self._word()), "title")

    def move_a_page(self):
        self._selected()
        editing.move_page(self._state, self._random.choice([-1, 1]))

    def duplicate_a_page(self):
        self._selected()
        editing.duplicate_page(self._state)

    def delete_a_page(self):
        self._selected()
        editing.remove_page(self._state)

    def try_the_draft(self):
        self._teaching.try_draft()

    def close_the_editor(self):
        self._teaching.close_editor()

    def _selected(self):
        if editing.selected_page(self._state) is None:
            self.select_a_page()
        return editing.wait_for_page(self._state)

    def _edit(self, edit, **arguments):
        self._state.edit(partial(edit, **arguments))

    def _word(self):
        return f"word{self._random.randrange(1000)}"

    def _row(self):
        return self._random.randrange(len(self._state.corpus))

    def _class(self):
        if not self._state.corpus.classes:
            self.add_a_class()
        return self._random.choice(self._state.corpus.classes).name

    def _letter(self):
        return self._random.choice([*self._state.pins] or ["A"])


COMMANDS = [command for name, command in vars(User).items() if not name.startswith("_")]


def content(value):
    """To compare by. A corpus is otherwise equal only to itself, and `==` skips some fields."""
    if is_dataclass(value):
        names = [field.name for field in fields(value) if field.name != "identity"]
        return {name: content(getattr(value, name)) for name in names}
    if isinstance(value, dict):
        return {key: content(item) for key, item in value.items()}
    return value


def work_in(state):
    return content(state.document.project), content(state.document.draft)


def check_saving(state, folder):
    project, draft = state.document.project, state.document.draft
    finish(storing.save(storing.ProjectFile(project), folder / "work.sgdx"))
    assert content(finish(storing.load(folder / "work.sgdx")).project) == content(project)
    if draft.pages:
        library.save(draft.lesson(), folder / "draft.sgdlesson")
        loaded = library.load(folder / "draft.sgdlesson")
        assert loaded.model_dump(mode="json") == draft.lesson().model_dump(mode="json")


@pytest.mark.parametrize("seed", range(40))
def test_random_commands_can_be_undone_redone_and_saved(app, tmp_path, seed):
    app.open_sample("tiny")
    state, course, random = app.state, app.window.teaching.course, Random(seed)
    user, first = User(app, random), work_in(state)
    commands = random.sample(COMMANDS * 2, 2 * len(COMMANDS))
    saving_points = random.sample(range(len(commands)), 8)
    for number, command in enumerate(commands):
        command(user)
        for job in ("lesson", "show a page"):
            state.worker.wait_for(job)
        page = state.document.page
        assert course.lesson == (page and page.lesson), command.__name__
        if number in saving_points:
            check_saving(state, tmp_path)
    last = work_in(state)
    assert last != first

    while state.history.can_undo:
        state.undo()
    assert work_in(state) == first
    assert not state.unsaved
    while state.history.can_redo:
        state.redo()
    assert work_in(state) == last
    check_saving(state, tmp_path)
    app.settle()

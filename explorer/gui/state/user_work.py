"""What counts as the user's work. The unsaved mark, the question and recovery all go by this."""

from collections.abc import Hashable, Mapping
from typing import TypeAlias

from explorer.project.storing import Project

UserWork: TypeAlias = Mapping[str, frozenset[Hashable]]
"""The pieces of each kind of work, under the name that the user is told."""

TEXTS = "texts and labels"
NEW_TEXTS = "texts waiting under New texts"
WEIGHTS = "typed weights"
SETTINGS = "settings"
DRAFT = "the lesson that you are making"


def work_in(project: Project, revision: int) -> UserWork:
    """`revision` names the version of the texts, labels and classes."""
    settings, changes = project.experiment.settings, project.experiment.interventions
    axes = [axis for axis in enumerate((settings.x_feature, settings.y_feature)) if axis[1]]
    others = settings.model_copy(update={"word_lists": (), "x_feature": None, "y_feature": None})
    mid_run = [(change.step, *each) for change in changes for each in change.settings.items()]
    return {
        TEXTS: frozenset([revision]),
        NEW_TEXTS: frozenset(filter(None, [project.new_texts.strip()])),
        "the author's name": frozenset(filter(None, [project.author.strip()])),
        "notes": frozenset(filter(None, [project.notes.strip()])),
        "word lists": frozenset([*settings.word_lists, *axes]),
        WEIGHTS: frozenset((change.step, own) for change in changes for own in change.weights),
        "pinned runs": frozenset(map(repr, project.pins.values())),
        SETTINGS: frozenset([others, *mid_run]),
    }


def unsaved_kinds(now: UserWork, saved: UserWork, *, in_project: bool) -> list[str]:
    """In a project every difference counts. Elsewhere only what the user has made does."""
    if in_project:
        return [kind for kind in now if now[kind] != saved.get(kind, frozenset())]
    return [kind for kind in now if kind != SETTINGS and now[kind].difference(saved.get(kind, ()))]

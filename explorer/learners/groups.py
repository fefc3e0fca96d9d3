"""For the learners that sum up each class by itself, and only then compare the classes.

A group is a class. With several labels a text there are two groups a label: first, for every label,
the texts without it, and then the texts with it.
"""

import numpy as np

from explorer.arrays import Floats
from explorer.engine.problem import Problem
from explorer.errors import Refusal


def group_members(problem: Problem) -> Floats:
    """(training texts, groups) of 0 and 1."""
    targets = problem.training.targets
    both_sides = problem.multi_label or targets.shape[1] == 1
    members = np.hstack([1 - targets, targets]) if both_sides else targets
    for name, size in zip(group_names(problem), members.sum(axis=0), strict=True):
        if not size:
            raise Refusal(f"No training text is “{name}”, so it cannot be summed up. Add one.")
    return members


def group_names(problem: Problem) -> tuple[str, ...]:
    lacking = [f"not {name}" for name in problem.classes if problem.multi_label]
    return (*lacking, *problem.classes)


def rival_groups(problem: Problem, focus: int | None) -> list[int]:
    """The groups that compete for a text: every class, or the two sides of the label in focus."""
    count, label = len(problem.classes), focus or 0
    return [label, count + label] if problem.multi_label else [*range(count)]


def as_columns(by_group: Floats, columns: int) -> Floats:
    """(…, groups) → (…, columns). A column for two groups is the second's less the first's."""
    if by_group.shape[-1] == columns:
        return by_group
    return by_group[..., columns:] - by_group[..., :columns]

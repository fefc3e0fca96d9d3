"""Groups of texts, for learners such as naive Bayes that model each class separately.

Usually a group is a class. In a multi-label task each label has two groups: the texts without it
and the texts with it. All the groups "without" come first.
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
            raise Refusal(
                f"No training text is “{name}”, but this learner needs an example of every "
                "class. Add one."
            )
    return members


def group_names(problem: Problem) -> tuple[str, ...]:
    lacking = [f"not {name}" for name in problem.classes if problem.multi_label]
    return (*lacking, *problem.classes)


def rival_groups(problem: Problem, focus: int | None) -> list[int]:
    """The groups that compete for a text: every class, or the two sides of the label in focus."""
    count, label = len(problem.classes), focus or 0
    return [label, count + label] if problem.multi_label else [*range(count)]


def as_columns(by_group: Floats, columns: int) -> Floats:
    """(…, groups) → (…, columns). Where two groups share a column, it is second − first."""
    if by_group.shape[-1] == columns:
        return by_group
    return by_group[..., columns:] - by_group[..., :columns]

"""Texts move: a text's place comes from its scores, and the regions never change."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from explorer.arrays import Floats, Indices, evenly_spread
from explorer.engine.metrics import second_class_lead
from explorer.engine.outputs import highest, predicted_with_lead
from explorer.engine.problem import Problem
from explorer.maps.picture import Field

SMALLEST_LIMIT = 4.0
_SHARE_IN_VIEW = 0.95
_FAR_AWAY = 1e12


@dataclass(frozen=True, eq=False)
class ScoreAxes:
    """How scores become places: along one axis, in a triangle of three, or on a wheel."""

    problem: Problem
    focus: int | None
    """The class that is set against the rest."""

    @property
    def shape(self) -> Literal["axis", "triangle", "wheel"]:
        classes = len(self.problem.classes)
        if self.focus is not None or classes == 2:
            return "axis"
        return "triangle" if classes == 3 else "wheel"

    @property
    def score_name(self) -> str:
        classes = self.problem.classes
        if self.focus is None:
            one = self.problem.shares_a_column
            return "score z" if one else f"z({classes[1]}) − z({classes[0]})"
        name = classes[self.focus]
        if self.problem.multi_label:
            return f"score z of {name}"
        return f"score of {name} minus the best other score"

    @cached_property
    def directions(self) -> Floats:
        """(2, classes): the middle of each class's wedge, clockwise."""
        count = len(self.problem.classes)
        angles = np.pi / 2 - 2 * np.pi / count * (np.arange(count) + 0.5)
        return np.array([np.cos(angles), np.sin(angles)])

    @cached_property
    def field(self) -> Field:
        if self.shape == "axis":
            return Field(np.array([[0.0, 1.0], [0.0, 0.0]]), np.zeros(2), self.regions, self.cutoff)
        # In the triangle, place · direction k is 1.5 × (z[k] − the mean score).
        return Field(self.directions / 1.5, np.zeros(len(self.regions)), self.regions)

    @property
    def cutoff(self) -> float:
        """The score at the boundary. A threshold of 0 or 1 puts it far outside any view."""
        return min(max(self.problem.task.cutoff, -_FAR_AWAY), _FAR_AWAY)

    @property
    def regions(self) -> tuple[int | None, ...]:
        return (*range(len(self.problem.classes)),) if self.focus is None else (None, self.focus)

    def across(self, scores: Floats) -> Floats:
        """(texts,): the one score that decides between two sides."""
        if self.focus is None:
            return second_class_lead(scores)
        focus_scores = scores[:, self.focus]
        if self.problem.multi_label:
            return focus_scores
        lead: Floats = focus_scores - highest(np.delete(scores, self.focus, axis=1))
        return lead

    def region_scores(self, scores: Floats) -> Floats:
        """(texts, regions). A single score z stands for two regions, with the scores 0 and z."""
        if self.shape != "axis":
            return scores
        return np.column_stack([np.zeros(len(scores)), self.across(scores)])

    def places(self, scores: Floats, heights: Floats, rows: Indices) -> Floats:
        """(2, texts). `heights` serve the axis, and `rows` give each text its angle on a wheel."""
        if self.shape == "axis":
            return np.array([self.across(scores), heights])
        if self.shape == "triangle":
            return self.directions @ scores.T
        return self.on_wheel(*predicted_with_lead(scores), rows)

    def on_wheel(self, predicted: Indices, leads: Floats, rows: Indices) -> Floats:
        """In the predicted class's wedge, as far out as the lead over the runner-up."""
        turns = predicted + 0.5 + 0.88 * (evenly_spread(rows) - 0.5)
        angles = np.pi / 2 - 2 * np.pi / len(self.problem.classes) * turns
        return np.array([leads * np.cos(angles), leads * np.sin(angles)])

    def distances(self, scores: Floats) -> Floats:
        """(texts,): how far each is from where all start."""
        if self.shape == "axis":
            return np.abs(self.across(scores))
        if self.shape == "triangle":
            return np.asarray(np.hypot(*self.directions @ scores.T))
        return predicted_with_lead(scores)[1]

    def limit(self, scores: Floats) -> float:
        """The least of 4, 8, 16, … within which 95% of the texts lie.

        A round map also has 5, 6, 10, 12, …, because doubling it would quarter the texts' area.
        """
        distances = self.distances(scores)
        rank = math.ceil(_SHARE_IN_VIEW * len(distances)) - 1
        furthest = max(SMALLEST_LIMIT, float(np.partition(distances, rank)[rank]))
        power = 2.0 ** math.ceil(math.log2(furthest))
        shares = (1,) if self.shape == "axis" else (5 / 8, 6 / 8, 1)
        return next((share * power for share in shares if share * power >= furthest), power)

"""All that the map needs to draw a model, whichever learner found it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from explorer.arrays import Flags, Floats
from explorer.engine.losses import calibrated
from explorer.engine.model import LinearModel
from explorer.engine.network import Classifier, Network
from explorer.engine.problem import Problem
from explorer.engine.settings import LossName
from explorer.experiment.dataset import Dataset
from explorer.maps.layout import MapLayout
from explorer.maps.picture import Picture


class Drawing(NamedTuple):
    scores: Floats
    """(texts shown, columns)"""
    wrong: Flags
    """(texts shown,): whether the map's question is answered wrongly for a labelled text."""
    picture: Picture


@dataclass(frozen=True, eq=False)
class MapData:
    dataset: Dataset
    map_layout: MapLayout
    model: Classifier
    """The model that predicts. With averaging, its weights are the mean of those so far."""
    loss: LossName
    """It decides whether the map shades probabilities or draws margins."""
    step: int
    """How many steps of SGD led here. The Line moves map shows the boundaries before it."""
    limit: float | None
    """How far the view of moving texts reaches. None fits it to them."""

    @cached_property
    def drawing(self) -> Drawing:
        """Worked out when first asked for, since quick play of very many texts can do without."""
        scores, answers, picture = self.map_layout.draw(
            self.model, self.loss, self.step, self.limit
        )
        truth = self.dataset.truth_on_map[self.map_layout.places]
        wrong = (answers != truth) & (truth >= 0) & (not self.untrained)
        for array in (scores, wrong, picture.points):
            array.flags.writeable = False
        return Drawing(scores, wrong, picture)

    @property
    def scores(self) -> Floats:
        return self.drawing.scores

    @property
    def wrong(self) -> Flags:
        return self.drawing.wrong

    @property
    def picture(self) -> Picture:
        return self.drawing.picture

    @property
    def problem(self) -> Problem:
        return self.map_layout.problem

    @property
    def network(self) -> Network | None:
        return self.model if isinstance(self.model, Network) else None

    @property
    def weights(self) -> Floats:
        """(features, columns). A word has no one weight in a network, so ask `network` first."""
        assert isinstance(self.model, LinearModel)
        return self.model.weights

    @property
    def bias(self) -> Floats:
        """(columns,)"""
        return self.model.layers[-1].bias

    @property
    def untrained(self) -> bool:
        """Whether every weight and bias is 0, so that the model prefers no class anywhere."""
        return self.model.untrained

    @property
    def calibrated(self) -> bool:
        """Whether the loss in use makes the squashed scores true probabilities."""
        return calibrated(self.loss, len(self.problem.classes))

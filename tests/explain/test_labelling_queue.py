import numpy as np

from explorer.engine.task import ManyClasses, MultiLabel
from explorer.explain.labelling_queue import sureness


def test_sureness_is_the_distance_from_another_answer():
    scores = np.array([[3.0, -0.5, 1.0], [-2.0, -4.0, -2.25]])
    assert sureness(scores, ManyClasses(("a", "b", "c"))).tolist() == [2, 0.25]
    assert sureness(scores, MultiLabel(("a", "b", "c"))).tolist() == [0.5, 2]

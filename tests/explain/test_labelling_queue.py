import numpy as np

from explorer.explain.labelling_queue import sureness


def test_sureness_is_the_distance_from_another_answer():
    scores = np.array([[3.0, -0.5, 1.0], [-2.0, -4.0, -2.25]])
    assert sureness(scores, False).tolist() == [2, 0.25]
    assert sureness(scores, True).tolist() == [0.5, 2]

import numpy as np

from explorer.charts import Curve
from explorer.explain.weights.choosing import OneWeight, strongest_word
from explorer.explain.weights.history import Replay
from explorer.explain.weights.history_chart import history_chart, history_tooltip
from explorer.work import finish
from tests.making import random_corpus, snapshots


def test_the_curve_is_pale_after_the_present_step():
    earlier, later = snapshots(random_corpus(), [10, 30])
    subject = OneWeight(strongest_word(earlier), 0)
    replay = Replay(later.problem, later.plan, subject)
    finish(replay.history(later))
    history = finish(replay.history(earlier))
    chart = history_chart(history, "#000001", "#000002")

    future, past = (element for element in chart.elements if isinstance(element, Curve))
    assert (len(past.y), len(future.y)) == (11, 21)
    assert past.y[-1] == future.y[0] == earlier.weights[subject]
    assert np.isclose(future.y[-1], later.weights[subject])
    assert future.stroke.opacity < past.stroke.opacity
    assert chart.elements[-1].colour == ("#000002" if history.weight > 0 else "#000001")
    assert history_tooltip(history, past.x[4]).lines[0][0] == "step 4"
    assert history_tooltip(history, chart.x.high) is None

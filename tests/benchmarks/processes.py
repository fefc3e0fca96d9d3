"""Whole processes, from their start."""

import compileall
import subprocess
import sys

import explorer
from tests.benchmarks.corpora import REVIEWS
from tests.benchmarks.engine import seconds

SCIKIT_LEARN_SCRIPT = """
import sys
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import train_test_split
lines = [line for path in sys.argv[1:] for line in open(path, encoding="utf-8")]
texts, labels = zip(*(line.rstrip().rsplit("\\t", 1) for line in lines))
train, held, train_labels, held_labels = train_test_split(texts, labels, test_size=0.2)
vectors = CountVectorizer()
model = SGDClassifier("log_loss", alpha=2e-4, learning_rate="constant", eta0=0.1)
model.set_params(max_iter=10, tol=None)
model.fit(vectors.fit_transform(train), train_labels)
print(model.score(vectors.transform(held), held_labels))
"""

SCIKIT_LEARN_FOLDS = """
import sys
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

lines = [line for path in sys.argv[1:] for line in open(path, encoding="utf-8")]
texts, labels = zip(*(line.rstrip().rsplit("\\t", 1) for line in lines))
model = SGDClassifier("log_loss", alpha=2e-4, learning_rate="constant", eta0=0.1)
model.set_params(max_iter=10, tol=None)
print(cross_val_score(make_pipeline(CountVectorizer(), model), texts, labels, cv=5))
"""

EMPTY_PLOT = """
import os
import pyqtgraph as pg
import scipy.sparse
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        os._exit(0)
pg.mkQApp()
plot = Plot()
plot.show()
pg.exec()
"""

FIRST_MAP = """
import os
from explorer.cli import main
from explorer.gui import app
application = app.application
def watched_application():
    made = application()
    from explorer.gui.plots.map.plot import MapPlot
    paint = MapPlot.paintEvent
    def paint_and_end(self, event):
        paint(self, event)
        if self.snapshot:
            os._exit(0)
    MapPlot.paintEvent = paint_and_end
    return made
app.application = watched_application
main([])
"""


def milliseconds(*commands):
    # As after any first start. PYTHONDONTWRITEBYTECODE would have ours alone compiled every time.
    compileall.compile_dir(explorer.__path__[0], quiet=1)

    def running(words):
        return lambda: subprocess.run([sys.executable, *words], check=True, capture_output=True)

    return [1e3 * taken for taken in seconds(*map(running, commands))]


def train_command():
    return milliseconds(
        ["-m", "explorer", "train", *REVIEWS], ["-c", SCIKIT_LEARN_SCRIPT, *REVIEWS]
    )


def folds_command():
    ours = ["-m", "explorer", "train", *REVIEWS, "--folds", "5"]
    return milliseconds(ours, ["-c", SCIKIT_LEARN_FOLDS, *REVIEWS])


def launch():
    return milliseconds(["-c", FIRST_MAP], ["-c", EMPTY_PLOT])

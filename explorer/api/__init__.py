"""Training and showing from Python. The settings are the commands' options, with underscores."""

from explorer.api.classifier import Classifier, load, train
from explorer.api.notebook import Trace
from explorer.api.samples import sample
from explorer.api.showing import show

__all__ = ["Classifier", "Trace", "load", "sample", "show", "train"]

"""Every learner. The commands, the API and the Compare tab offer whatever is listed here."""

from explorer.learners import baseline, bayes, centroid, max_margin, perceptron, regression, sgd

_ALL = (
    sgd.SGD,
    regression.LOGISTIC_REGRESSION,
    max_margin.MAXIMUM_MARGIN,
    regression.LEAST_SQUARES,
    perceptron.PERCEPTRON,
    bayes.NAIVE_BAYES,
    bayes.BERNOULLI_BAYES,
    centroid.NEAREST_CENTROID,
    baseline.BASELINE,
)
LEARNERS = {learner.name: learner for learner in _ALL}

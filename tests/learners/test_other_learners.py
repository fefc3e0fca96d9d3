"""The other learners against scikit-learn, and against sums by hand."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression, Perceptron, Ridge
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import NearestCentroid
from sklearn.svm import SVC, LinearSVC

from explorer.cli import main
from explorer.engine.losses import LOSSES
from explorer.engine.outputs import predicted_class
from explorer.errors import Refusal
from explorer.experiment import training
from explorer.experiment.experiment import Experiment
from explorer.experiment.model import Model
from explorer.experiment.preparing import Preparer
from explorer.experiment.samples import Sample
from explorer.experiment.settings import Settings
from explorer.explain.comparison.landmarks import draw_model
from explorer.learners.catalogue import LEARNERS
from explorer.learners.fitted import Fitted, margin
from explorer.learners.learner import FitRequest
from explorer.wording import percent
from explorer.work import finish
from tests.making import dataset_of, problem_of, random_corpus, sample_corpus

pytestmark = pytest.mark.filterwarnings("ignore:self.within_class_std_dev_")
SHAPES = [(2, "sigmoid"), (2, "softmax"), (3, "sigmoid"), (5, "softmax")]


def fit(name, problem, **settings):
    return finish(LEARNERS[name].fit(problem, FitRequest(Settings(**settings)))).model


def map_of(name, corpus, **settings):
    experiment = Experiment(corpus, Settings(learner=name, **settings))
    return finish(draw_model(finish(training.fit(experiment)), Preparer()))


def problem_with(classes, output=None, **settings):
    return dataset_of(random_corpus(classes, texts=150), output=output, **settings).problem


def dense(part):
    return part.matrix.toarray(), part.class_numbers


def by_hand(points, classes):
    return problem_of(np.array(points, float), np.eye(2, dtype=bool)[classes], "sigmoid")


def hinge_objective(problem, weights, bias, strength):
    scores = problem.training.matrix @ weights + bias
    losses = LOSSES[problem.output, "hinge"].value(scores, problem.training.targets)
    return losses.mean() + strength * np.square(weights).sum()


@pytest.mark.parametrize(("classes", "output"), SHAPES)
@pytest.mark.parametrize(
    ("name", "outsider"),
    [("centroid", NearestCentroid()), ("naive-bayes", MultinomialNB(alpha=0.3))],
)
def test_predictions_and_f1_equal_scikit_learns(name, outsider, classes, output):
    problem = problem_with(classes, output)
    fitted, outsider = fit(name, problem, add_k=0.3), outsider.fit(*dense(problem.training))
    for part in (problem.training, problem.validation):
        scores, expected = fitted.scores(part.matrix), outsider.predict(dense(part)[0])
        assert_array_equal(predicted_class(scores), expected)
        assert_allclose(scores, part.matrix @ fitted.weights + fitted.bias, atol=1e-10)
        f1 = f1_score(part.class_numbers, expected, average="macro")
        assert part.figures(problem.task.predict(scores)) == pytest.approx(
            {"accuracy": (expected == part.class_numbers).mean(), "macro-f1": f1}
        )


def test_with_several_labels_each_is_its_own_question():
    problem = dataset_of(random_corpus(3, multi_label=True)).problem
    counts = problem.training.matrix.toarray()
    for name, outsider in (("centroid", NearestCentroid()), ("naive-bayes", MultinomialNB())):
        scores = fit(name, problem).scores(problem.training.matrix)
        for column, targets in enumerate(problem.training.targets.T):
            assert_array_equal(scores[:, column] > 0, outsider.fit(counts, targets).predict(counts))


def test_the_centroid_formula():
    fitted = fit("centroid", by_hand([[0, 1], [2, 1], [3, 4], [5, 2]], [0, 0, 1, 1]))
    assert fitted.weights[:, 0].tolist() == [4 - 1, 3 - 1]
    assert fitted.bias.tolist() == [(2 - 25) / 2]


def test_one_zero_count_rules_a_class_out_and_two_leave_a_tie():
    problem = by_hand([[9, 1, 0], [0, 1, 1]], [0, 1])
    texts = by_hand([[0, 1, 0], [0, 0, 1], [30, 0, 1]], [0, 1, 0]).training.matrix
    bayes = fit("naive-bayes", problem, add_k=0)
    assert_allclose(np.exp(bayes.log_joint(texts)), [[0.05, 0.25], [0, 0.25], [0, 0]])
    assert predicted_class(bayes.scores(texts)).tolist() == [1, 1, 0]
    assert not bayes.finite
    assert margin(problem, bayes) is None


def test_learners_say_why_they_cannot_apply():
    with pytest.raises(Refusal, match="negative"):
        fit("naive-bayes", problem_with(2, train_on_axes=True))
    with pytest.raises(Refusal, match="Raise the penalty strength"):
        fit("max-margin", problem_with(2), strength=0)
    with pytest.raises(Refusal, match="No training text is “c1”"):
        fit("centroid", by_hand([[1], [2]], [0, 0]))


@pytest.mark.parametrize("on_axes", [False, True])
@pytest.mark.parametrize("strength", [1e-4, 1e-2, 1])
def test_the_maximum_margin_has_a_linear_svcs_objective(strength, on_axes):
    problem = dataset_of(sample_corpus("reviews"), train_on_axes=on_axes).problem
    svc = SVC(kernel="linear", C=1 / (2 * len(problem.training) * strength), tol=1e-6)
    svc.fit(*dense(problem.training))
    fitted = fit("max-margin", problem, strength=strength)
    assert hinge_objective(problem, fitted.weights, fitted.bias, strength) == pytest.approx(
        hinge_objective(problem, svc.coef_.T, svc.intercept_, strength), rel=1e-3
    )
    assert not fitted.remark
    leads = (2 * problem.training.class_numbers - 1) * svc.decision_function(
        dense(problem.training)[0]
    )
    assert fitted.support[leads < 0.99].all()
    assert not fitted.support[leads > 1.01].any()


def test_under_softmax_it_has_crammer_and_singers_objective():
    problem, strength = problem_with(5), 0.02
    cost = 1 / (2 * len(problem.training) * strength)
    # This SVC penalises its bias, unless the bias is scaled up until that costs next to nothing.
    svc = LinearSVC(multi_class="crammer_singer", C=cost, intercept_scaling=5, random_state=0)
    svc.fit(*dense(problem.training))
    fitted = fit("max-margin", problem, strength=strength)
    assert hinge_objective(problem, fitted.weights, fitted.bias, strength) == pytest.approx(
        hinge_objective(problem, svc.coef_.T, svc.intercept_, strength), rel=0.01
    )


def test_the_widest_street_by_hand():
    problem = by_hand([[1, 1], [0, 3], [4, 5], [9, 9]], [0, 0, 1, 1])
    assert margin(problem, Fitted(np.array([[2.0], [0]]), np.array([-4.0]))) == 1
    assert margin(problem, Fitted(np.array([[2.0], [0]]), np.array([-12.0]))) == -2
    fitted = fit("max-margin", problem)
    assert margin(problem, fitted) == pytest.approx(20**0.5 / 2, rel=1e-3)
    assert fitted.support[2:, 0].tolist() == [True, False]


def test_a_tiny_maximum_margin_is_right_to_the_figures_shown():
    problem = dataset_of(sample_corpus("tiny")).problem
    found = fit("max-margin", problem, strength=0.05).weights[:, 0]
    expected = {"good": 4 / 3, "bad": -2 / 3, "dull": -2 / 3}
    assert_allclose(found, [expected.get(word, 0) for word in problem.features], atol=1e-5)


@pytest.mark.parametrize("strength", [0, 0.01])
def test_least_squares_solves_the_normal_equations(strength):
    problem = problem_with(3)
    counts, wanted = problem.training.matrix.toarray(), 2 * problem.training.targets - 1
    ridge = Ridge(alpha=2 * len(counts) * strength + 1e-9, solver="svd").fit(counts, wanted)
    fitted = fit("least-squares", problem, strength=strength)
    assert_allclose(fitted.weights, ridge.coef_.T, atol=1e-5)
    assert_allclose(fitted.bias, ridge.intercept_, atol=1e-5)


@pytest.mark.parametrize("classes", [2, 4])
def test_logistic_regression_reaches_scikit_learns_weights(classes):
    problem = problem_with(classes)
    outsider = LogisticRegression(C=1 / (2 * len(problem.training) * 0.01), tol=1e-10)
    expected = outsider.fit(*dense(problem.training)).coef_.T
    assert_allclose(fit("logistic", problem, strength=0.01).weights, expected, atol=2e-3)


def test_the_perceptron_has_scikit_learns_weights():
    problem = problem_with(2)
    outsider = Perceptron(shuffle=False, max_iter=10, tol=None).fit(*dense(problem.training))
    fitted = fit("perceptron", problem, shuffle=False)
    assert_array_equal(fitted.weights, outsider.coef_.T)
    assert_array_equal(fitted.bias, outsider.intercept_)


@pytest.mark.parametrize("classes", [2, 3, 5])
@pytest.mark.parametrize("name", LEARNERS)
def test_each_map_is_exact_even_if_the_runs_is_not(name, classes):
    result = map_of(name, random_corpus(classes), plane="pca")
    picture = result.drawn.picture
    scores = result.trained.model.scores(result.drawn.map_layout.inputs)
    ordered = np.sort(np.hstack([scores, 0 * scores]) if classes == 2 else scores)
    clear = ordered[:, -1] - ordered[:, -2] > 1e-6
    regions = picture.field.region_at(picture.points)
    assert_array_equal(regions[clear], predicted_class(scores)[clear])


def test_the_other_lines_all_separate_and_differ():
    result = map_of("max-margin", sample_corpus("tiny"))
    texts = result.trained.problem.training
    lines, points = result.other_lines, result.drawn.picture.points[:, texts.rows]
    assert len(np.unique(lines[:, 0].round(6))) >= 10
    assert ((lines[:, :2] @ points + lines[:, 2:] > 0) == texts.class_numbers).all()


@pytest.mark.parametrize("name", [name for name in LEARNERS if name not in ("sgd", "baseline")])
def test_the_command_saves_the_model_that_it_reports(name, tmp_path, capsys):
    path, (corpus, settings) = tmp_path / "model.json", Sample.named("topics").load()
    words = ["train", "--sample", "topics", "--learner", name, "--output", "sigmoid"]
    assert not main([*words, "--json", "--model", str(path)])
    reported, model = json.loads(capsys.readouterr().out), Model.load(path)
    problem = dataset_of(corpus, **settings.model_dump()).problem
    scores = finish(model.scores([corpus.texts[row] for row in problem.validation.rows]))
    accuracy = (predicted_class(scores) == problem.validation.class_numbers).mean()
    assert reported["validation"]["accuracy"] == accuracy > 0.5
    if name == "naive-bayes":
        outsider = MultinomialNB().fit(*dense(problem.training))
        expected = outsider.predict_proba(problem.validation.matrix)
        assert_allclose(model.probabilities(scores), expected)
    assert not main([*words, "--learning-rate", "3"])
    printed, notes = capsys.readouterr()
    assert percent(accuracy) in printed
    assert "--learning-rate has no effect" in notes


def test_the_command_reports_but_does_not_save_infinite_weights(tmp_path, capsys):
    words = ["train", "--sample", "reviews", "--learner", "naive-bayes", "--add-k", "0"]
    assert not main(words)
    assert "no margin" in capsys.readouterr().out
    assert main([*words, "--model", str(tmp_path / "model.json")])
    assert "--add-k" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())

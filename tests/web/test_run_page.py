"""A run's web page, in a real browser."""

import base64
import gzip
import json
import re
import subprocess
import sys
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer
from explorer.cli import main
from explorer.corpus.corpus import Part
from explorer.experiment.experiment import Experiment
from explorer.experiment.run_cache import RunCache
from explorer.experiment.samples import NAMES, Sample
from explorer.experiment.settings import Settings
from explorer.features.tokens import tokens
from explorer.gui.widgets.chain import ValueChain
from explorer.web import document, sentence
from explorer.web.runs import Budget, run_page
from explorer.wording import figure
from explorer.work import finish
from tests.gui.driver import choosing
from tests.making import corpus_of

ONE_RUN = Budget(0, 0)
MARKUP = '</script><img src=x onerror="alert(1)"> <!-- $x$'


@pytest.fixture(scope="module")
def reviews(tmp_path_factory):
    path = tmp_path_factory.mktemp("web") / "run.html"
    assert main(["render", "--sample", "reviews", "--out", str(path)]) == 0
    return path


def written(tmp_path, experiment, point=Fraction(0)):
    document.write(finish(run_page(experiment, point, ONE_RUN)), path := tmp_path / "run.html")
    return path


def data_of(path):
    packed = re.search(r'id="data">(.*?)<', path.read_text(encoding="utf-8"))[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_the_default_page_is_small_and_has_every_toggle(reviews):
    assert reviews.stat().st_size < 2_000_000
    toggles = {one["name"]: one["labels"] for one in data_of(reviews)["families"][0]["toggles"]}
    assert toggles["penalty"] == ["None", "L1", "L2"] and toggles["output"] == [
        "Sigmoid",
        "Softmax",
    ]
    assert len(toggles["learning_rate"]) == 3 and len(toggles["strength"]) >= 2


def test_the_figures_are_the_windows_at_the_same_step_for_every_toggle(app, reviews, visit):
    page = visit(reviews)
    page.get_by_label("Place in the run").fill("18")
    step = int(re.match(r"step ([\d,]+)", page.inner_text(".place"))[1].replace(",", ""))
    toggles = data_of(reviews)["families"][0]["toggles"]
    train, seen = app.tab("Train"), set()
    app.seek(step)
    for labels in product(*(toggle["labels"] for toggle in toggles)):
        chosen = {toggle["name"]: label for toggle, label in zip(toggles, labels, strict=True)}
        if chosen["penalty"] == "None":
            del chosen["strength"]
        if (key := tuple(chosen.values())) in seen:
            continue
        seen.add(key)
        page.evaluate(
            """labels => labels.forEach((label, at) => [...document.querySelectorAll(
                ".controls .choices")[at].children]
                .find(one => one.textContent === label).click())""",
            key,
        )
        app.state.change(
            **{n: float(v) if v[0].isdigit() else v.lower() for n, v in chosen.items()}
        )
        app.settle()
        snapshot = app.snapshot
        assert page.inner_text(".place") == train.transport.position.text
        assert page.inner_text(".headline") == train.transport.accuracy.text
        assert page.locator(".chain dd").all_inner_texts() == [
            value for _, value in train.findChild(ValueChain).links
        ]
        assert f"validation {figure(snapshot.measures.validation.loss)}" in page.inner_text(
            ".curves"
        )
        assert f"wrong about {snapshot.wrong.sum()} of" in page.get_attribute(
            ".map canvas", "aria-label"
        )
        for word, weight in (
            one.split("\n") for one in page.locator(".classes ul >> nth=1 >> li").all_inner_texts()
        ):
            assert weight == figure(
                snapshot.weights[snapshot.problem.features.index(word), -1], signed=True
            )
    assert len(seen) >= 60


@pytest.mark.parametrize("name", NAMES)
def test_every_samples_texts_are_where_the_map_has_them(name, tmp_path, visit):
    experiment = Experiment(*Sample.named(name).load())
    page = visit(path := written(tmp_path, experiment, Fraction(1)))
    data, snapshot = data_of(path), finish(RunCache().frame(experiment, Fraction(1))).snapshot
    frames = data["families"][0]["runs"][0]["frames"]
    assert f"step {snapshot.step:,} of" in page.inner_text(".place")
    if len(snapshot.map_layout.rows) <= 600:
        left, right, *_ = snapshot.picture.bounds
        across = (
            np.sum(frames["x"][: frames["step"].index(snapshot.step) + 1], axis=0) / data["grid"]
        )
        truth = snapshot.picture.points[0].clip(left, right)
        assert np.abs(left + across * (right - left) - truth).max() <= (right - left) / 799


def test_it_plays_and_can_be_read_from_the_keyboard(reviews, visit, serious_faults):
    page = visit(reviews)
    reached = []
    for _ in range(30):
        page.keyboard.press("Tab")
        reached.append(
            page.evaluate("document.activeElement.ariaLabel || document.activeElement.textContent")
        )
        if reached[-1].startswith("A map"):
            page.keyboard.press("ArrowRight")
            assert re.fullmatch(r"“.+” \((positive|negative)\)", page.inner_text(".reading"))
        if reached[-1] == "Play":
            break
    assert {"Hinge", "L1", "Accuracy", "Your sentence"} <= {*reached}
    page.keyboard.press("Enter")
    page.wait_for_selector("text=step 2 of")
    page.keyboard.press("Enter")
    assert not serious_faults(page)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_typed_sentence_gets_the_models_score(reviews, visit):
    page, typed = visit(reviews), "Not a GREAT film, but it’s great-ish! zzz"
    model = explorer.train(
        *explorer.sample("reviews"), strength=0.002, learning_rate=0.1, epochs=10
    )
    page.get_by_label("Your sentence").fill(typed)
    score = float(page.inner_text(".terms strong").rpartition(" ")[2].replace("−", "-"))
    assert score == pytest.approx(model.scores([typed])[0, 0], abs=1e-3)
    page.get_by_label("Your sentence").fill("great :)")
    assert "can only read" in page.inner_text(".sentence")


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text("aZwW.9éÉİıßЖё' ,!?\"-:)<&", max_size=14))
def test_a_plain_sentence_has_the_apps_tokens(text):
    if re.match(sentence.PLAIN, text):
        assert re.findall(sentence.WORD, text.lower()) == tokens(text, Settings())


def test_users_text_stays_text_and_test_texts_stay_out(tmp_path, visit):
    texts = [f"{MARKUP} word{n} {'good' if n % 2 else 'bad'}" for n in range(60)]
    corpus = corpus_of(texts, [MARKUP if n % 2 else "b" for n in range(60)])
    experiment = Experiment(corpus, Settings(test_share=0.2, tidy=False, ngrams=2))
    page = visit(path := written(tmp_path, experiment))
    press(page, "Step")
    assert MARKUP in page.inner_text(".step") and not page.locator("img").count()
    assert page.locator(".sentence").is_hidden()
    content = json.dumps(data_of(path))
    parts = finish(RunCache().dataset(experiment)).parts
    assert [bool(re.search(rf"word{n}\b", content)) for n in range(60)] == [*(parts != Part.TEST)]


def test_large_data_is_a_named_sample(tmp_path, visit):
    corpus = corpus_of([f"w{n} v{n % 7}" for n in range(2000)], "ab" * 1000)
    page = visit(written(tmp_path, Experiment(corpus, Settings(epochs=1))))
    assert "sample of 600 of the 2,000 texts" in page.inner_text(".reading")


def test_the_window_exports_it_and_says_who_sees_the_texts(app, tmp_path, visit):
    app.open_sample("tiny")
    app.seek(5)
    with app.answering(choosing(path := tmp_path / "tiny.html")):
        app.menu("File", "Export", "The run as a web page")
    assert "shows its texts to whoever gets it" in app.notice
    assert "step 5 of" in visit(path).inner_text(".place")


NOTEBOOK = """
import sys, numpy as np, explorer
model = explorer.Classifier().fit(*explorer.sample("tiny"))
trace = explorer.Trace(np.eye(2), [0, 1], 0.1)
trace.record(np.zeros(2), 0.0)
trace.record(np.array([0.05, 0]), 0.05, batch=0)
print("<!DOCTYPE html><meta charset=utf-8><link rel=icon href=data:,>")
print(model._repr_html_(), trace._repr_html_())
assert "PySide6" not in sys.modules
assert explorer.Classifier()._repr_html_() is None
"""


def test_several_stand_in_one_notebook_without_qt(tmp_path, visit):
    (path := tmp_path / "notebook.html").write_bytes(
        subprocess.check_output([sys.executable, "-X", "utf8", "-c", NOTEBOOK])
    )
    page = visit(path, "iframe")
    model, trace = (page.frame_locator(f"iframe >> nth={at}") for at in range(2))
    model.get_by_role("button", name="Step back").click()
    assert "first wrong step is step 1" in trace.locator("summary").inner_text()
    assert "step 1 of 1" in trace.locator(".place").inner_text()
    assert "Training accuracy" in model.locator(".headline").inner_text()


def test_a_labels_own_side_of_the_map_has_its_name(tmp_path):
    data = data_of(written(tmp_path, Experiment(*Sample.named("aspects").load())))
    ground = data["shared"][data["families"][0]["runs"][0]["frames"]["ground"][-1]]
    assert {name: x > 0 for name, _, x, _ in ground["names"]} == {"others": False, "food": True}

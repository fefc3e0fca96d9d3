import json
import re
from pathlib import Path
from typing import get_args

import pytest

from explorer.errors import Refusal
from explorer.gui.lessons.teaching import read_lesson
from explorer.gui.looks.registry import LOOKS
from explorer.gui.shell.tabs import TABS
from explorer.lessons.migrations import MIGRATIONS
from explorer.lessons.scene import Panel, SceneChoices, Tab
from explorer.lessons.schema import Page


def page_from(folder, version, scene, **page):
    page = {"setup": {"scene": scene}, **page}
    content = {"format": "sgd-explorer lesson", "version": version, "title": "T", "pages": [page]}
    (path := folder / "a.sgdlesson").write_text(json.dumps(content))
    return read_lesson(path).pages[0]


@pytest.mark.parametrize(
    ("scene", "page", "message"),
    [
        ({"lok": "step"}, {}, "no scene choice “lok”; perhaps “look”"),
        ({"look": "stpe"}, {}, "no closer look “stpe”. Use one of these: step, "),
        ({"tab": "Train"}, {}, "scene.tab: Input should be 'texts', "),
        ({"squash_scores": [{"not": "usable"}]}, {}, "squash_scores.0: Input should be a valid"),
        ({"hidden": []}, {}, "no scene choice “hidden”"),
        ({}, {"point_at": "Map"}, "no panel or setting “Map”; perhaps “map”"),
        ({}, {"hide": ["penality"]}, "no setting “penality”; perhaps “penalty”"),
    ],
)
def test_a_misspelt_name_or_value_is_refused(tmp_path, scene, page, message):
    with pytest.raises(Refusal, match=message):
        page_from(tmp_path, 2, scene, **page)


def test_format_1_opens_with_what_it_passed_over(tmp_path):
    scene = {"lok": "step", "tab": "Language model", "fill": "Zipf's law", "quiz": 1}
    scene |= {"weights": "table", "step.phase": 3, "squash.scores": [1, 2.5], "hidden": 7}
    scene |= {"strengths.words": ["good", 7], "surface.up class": "a", "evaluate.threshold": "0.7"}
    reveal = {"scene": {"weights": "tabel", "fill": None}}
    page = page_from(tmp_path, 1, scene, point_at="Mpa", hide=["penalty", "x"], reveal=reveal)
    assert (page.point_at, page.hide) == ("", ("penalty",))
    assert page.setup.scene.model_dump(exclude_defaults=True) == {
        **{"tab": "language", "fill": "zipf", "quiz": True, "weights": "table"},
        **{"squash_scores": (1, 2.5), "strengths_words": ("good",), "surface_up_class": "a"},
        **{"curves_batch": True, "curves_penalty": True},
    }
    assert page.revealed.scene.differences(page.setup.scene) == {"weights", "fill"}


def test_every_name_has_its_view_and_is_in_the_manual():
    assert tuple(TABS) == get_args(Tab)
    manual = (Path(__file__).parents[2] / "docs/reference/lessons.md").read_text(encoding="utf-8")
    names = {*SceneChoices().model_dump(), *TABS, *LOOKS, *get_args(Panel)}
    assert names <= set(re.findall(r"`(\w+)`", manual))


@pytest.mark.parametrize(
    ("look", "tab", "view", "panel"),
    [
        ("compare", "compare", "models", "compared_curves"),
        ("strengths", "compare", "strength", "sweep"),
        ("overfit", "train", "models", "curves"),
    ],
)
def test_format_1_looks_that_moved_open_where_they_now_are(look, tab, view, panel):
    setup = {"scene": {"look": look, "fill": "Closer look"}}
    page = {"point_at": "Closer look", "setup": setup, "reveal": {"scene": {"look": "step"}}}
    MIGRATIONS[0]({"pages": [page]})
    page = Page.model_validate(page)
    before, after = page.setup.scene, page.revealed.scene
    assert (before.tab, before.compare_view, before.look) == (tab, view, None)
    assert before.fill == page.point_at == panel
    assert (after.tab, after.look, after.fill) == ("train", "step", "look")

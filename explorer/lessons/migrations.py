"""From each released format of the lesson file to the next, keeping every figure."""

import re
from typing import Any, Literal

from pydantic import Field, ValidationError

from explorer import markup
from explorer.documents import Migration
from explorer.experiment.settings import Settings
from explorer.explain.comparison.pins import MOST_PINS, PIN_NAMES
from explorer.learners.settings import LearnerName
from explorer.lessons.scene import SceneChoices
from explorer.project.migrations import (
    FORMAT_1_DEFAULTS,
    FORMAT_2_DEFAULTS,
    format_1_positive,
    with_format_1_axes,
)

_SAMPLES_1: dict[str, dict[str, Any]] = {"reviews": {"split_seed": 6}, "authors": {"scale": True}}
_CURVES_1 = {"curves.batch": True, "curves.penalty": True}
_TABS_1 = {
    "Texts": "texts", "Vectors": "vectors", "Evaluate": "evaluate", "Language model": "language",
}  # fmt: skip
_PANELS_1 = {
    "k-means": "clusters",
    "Texts": "texts", "Text": "text", "Classes": "classes", "About these texts": "about",
    "New texts": "new_texts", "Selected text": "selected_text", "Document-term matrix": "matrix",
    "Vocabulary": "vocabulary", "Map": "map", "Curves": "curves", "Weights": "weights",
    "This step": "step", "Closer look": "look", "Scores": "scores", "Confusion matrix": "confusion",
    "Threshold": "threshold", "Most confident mistakes": "mistakes", "Zipf's law": "zipf",
    "Commonest words": "commonest", "Next word": "next_word", "The method": "method",
    "A sentence": "sentence", "Perplexity by method": "perplexities",
    "Perplexity curve": "perplexity_curve",
}  # fmt: skip
_LOOKS_1 = {
    "compare": ({"tab": "compare", "compare_view": "models"}, "compared_curves"),
    "strengths": ({"tab": "compare", "compare_view": "strength"}, "sweep"),
    "overfit": ({"tab": "train", "curves": "loss"}, "curves"),
}
"""The looks that are now elsewhere: the choices that show each, and its panel."""


_OldLook = Literal["step", "sentence", "word", "losses", "squash", "surface", "learners"]


class _Format2Scene(SceneChoices):
    """With the choices that only formats 1 and 2 had."""

    look: _OldLook | None = None
    learners_apart: bool = False
    learners_shown: LearnerName | None = None
    evaluate_threshold: float = Field(default=0.5, ge=0, le=1)


def _objects(value: Any) -> list[dict[str, Any]]:
    return [own for own in value if isinstance(own, dict)] if isinstance(value, list) else []


def _scene_from_format_1(scene: dict[str, Any]) -> dict[str, Any]:
    """Format 1 passed over an unknown name, and took an unusable value for the default."""
    choices = {}
    for old, value in scene.items():
        name = old.replace(".", "_").replace(" ", "_")
        if "_" in old or not (field := _Format2Scene.model_fields.get(name)) or field.exclude:
            continue
        if name in ("tab", "fill"):
            value = (_TABS_1 | {"Train": "train"} if name == "tab" else _PANELS_1).get(str(value))
        elif field.default is False and value != "alone":
            value = bool(value)
        elif isinstance(value, list):
            value = tuple(own for own in value if name != "strengths_words" or type(own) is str)
        try:
            choices[name] = getattr(_Format2Scene.model_validate({name: value}, strict=True), name)
        except ValidationError:
            choices[name] = field.default
    return choices


def _move_k_means(page: dict[str, Any]) -> None:
    """In format 1 it was a closer look, on the Train tab."""
    given, was_shown = dict[str, Any](), False
    for setup in _objects([page.get("setup"), page.get("reveal")]):
        if not isinstance(scene := setup.get("scene", {}), dict):
            return
        given |= scene
        shown = given.get("look") == "clusters" and str(given.get("tab")) not in _TABS_1
        if scene.get("look") == "clusters":
            scene["look"] = None
        if shown or was_shown:
            fill = "k-means" if shown and given.get("fill") == "Closer look" else given.get("fill")
            tab = "Texts" if shown else given.get("tab", "Train")
            setup["scene"] = scene | {"texts.clusters": shown, "tab": tab, "fill": fill}
        if shown and page.get("point_at") == "Closer look":
            page["point_at"] = "k-means"
        was_shown = shown


def _move_looks(page: dict[str, Any], scenes: list[tuple[dict[str, Any], dict[str, Any]]]) -> None:
    """`scenes` has the set-up's and the reveal's, each in format 1 and as it is now."""
    shown, moved = dict[str, Any](), False
    for old, new in scenes:
        shown |= old
        if moved:
            new |= _scene_from_format_1({name: shown.get(name) for name in ("tab", "fill")})
        if (look := str(shown.get("look"))) in _LOOKS_1 and str(shown.get("tab")) not in _TABS_1:
            (choices, panel), moved = _LOOKS_1[look], True
            new |= choices
            if shown.get("fill") == "Closer look":
                new["fill"] = panel
            if page.get("point_at") == "look":
                page["point_at"] = panel


def _from_format_1(lesson: dict[str, Any]) -> None:
    own_texts = lesson["texts"] if isinstance(lesson.get("texts"), dict) else {}
    for page in _objects(lesson.get("pages")):
        _move_k_means(page)
        for field in ("note", "question", "answer"):
            if isinstance(words := page.get(field), str):
                page[field] = words.replace("$", "\\$")  # Format 1 had no formulas.
        if isinstance(name := page.get("point_at"), str) and name not in Settings.model_fields:
            page["point_at"] = _PANELS_1.get(name, "")
        if isinstance(page.get("hide"), list):
            known = ["controls", *Settings.model_fields]
            page["hide"] = [name for name in page["hide"] if name in known]
        texts, given = "reviews", dict[str, Any]()
        scenes = []
        # A reveal takes from its set-up whatever it does not name.
        for setup in _objects([page.get("setup"), page.get("reveal")]):
            if not isinstance(settings := setup.get("settings", {}), dict):
                break
            texts, given = str(setup.get("texts", texts)), given | settings
            own = own_texts.get(texts)
            sample = format_1_positive(own) if own else _SAMPLES_1.get(texts, {})
            defaults = FORMAT_1_DEFAULTS | {"split_seed": 0} | sample
            setup["settings"] = with_format_1_axes(defaults | given)
            if isinstance(scene := setup.get("scene", {}), dict):
                setup["scene"] = _scene_from_format_1(_CURVES_1 | scene)
                scenes.append((scene, setup["scene"]))
            for pin in _objects(setup.get("pins")):
                if isinstance(pin.setdefault("settings", {}), dict):
                    pin["settings"] = with_format_1_axes(pin["settings"]) | {"learner": "sgd"}
        _move_looks(page, scenes)


_GONE_SINCE_2 = ("learners_apart", "learners_shown", "evaluate_threshold")
_FORMULA_2 = re.compile(r"\\\$|\$(?!\s)((?:\\[^\n]|[^$\\\n]){1,400})(?<!\s)\$(?!\d)")
_LEARNERS_2 = (
    "centroid", "naive-bayes", "bernoulli-bayes", "perceptron", "least-squares", "logistic",
    "max-margin",
)  # fmt: skip


def _from_format_2(lesson: dict[str, Any]) -> None:
    """The threshold became a setting, and the look Other learners moved to the Compare tab.

    A text's vector was always shown in full, so a page may be about its zeros. The histogram
    always had its prior.
    """
    for page in _objects(lesson.get("pages")):
        for field in ("note", "question", "answer"):
            if isinstance(words := page.get(field), str):
                page[field] = _as_markdown(words)
        # A reveal takes from its set-up whatever it does not name, so each is spelt out in full.
        scene, settings, pins = dict[str, Any](), dict[str, Any](), list[Any]()
        for setup in _objects([page.get("setup"), page.get("reveal")]):
            given = setup.get("scene", {}), setup.get("settings", {}), setup.get("pins", pins)
            if [*map(type, given)] != [dict, dict, list]:
                break
            scene, settings, pins = scene | given[0], settings | given[1], given[2]
            was_moved = "compare_details" in scene
            setup["scene"] = {name: v for name, v in scene.items() if name not in _GONE_SINCE_2}
            setup["settings"], setup["pins"] = FORMAT_2_DEFAULTS | settings, pins
            if scene.get("tab") == "vectors":
                setup["scene"]["vector_view"] = "full"
            if scene.get("weights") == "histogram":
                setup["scene"]["weights_prior"] = True
            if "evaluate_threshold" in scene:
                # It changed only what the Evaluate tab showed.
                shown = scene.get("tab") == "evaluate"
                setup["settings"]["threshold"] = scene["evaluate_threshold"] if shown else 0.5
            if scene.get("look") == "learners":
                setup["scene"]["look"] = None
            if scene.get("look") == "learners" and scene.get("tab", "train") == "train":
                _move_learners(page, setup, scene.get("learners_shown") or settings.get("learner"))
                scene["compare_details"] = None
            elif was_moved:
                setup["scene"] = {"tab": "train"} | setup["scene"]


def _as_markdown(words: str) -> str:
    """In format 2, only formulas and \\$ had a meaning."""
    formulas = []

    def set_aside(found: re.Match[str]) -> str:
        if not found[1]:
            return "$"
        # Markdown reads no formula straight after a digit, or after another formula.
        touches = found.start() and words[found.start() - 1] in "0123456789$"
        formulas.append("&NoBreak;" * bool(touches) + found[0])
        return "\0"

    plain = markup.literal(_FORMULA_2.sub(set_aside, words := words.replace("\0", "")))
    return re.sub("\0", lambda _: formulas.pop(0), plain)


def _move_learners(page: dict[str, Any], setup: dict[str, Any], shown: object) -> None:
    """Each learner becomes a row, while there is room. The one shown has its details open."""
    pins, scene = setup["pins"], setup["scene"]
    names = sorted(_LEARNERS_2, key=lambda name: name != shown)
    setup["pins"] = [*pins, *({"settings": {"learner": name}} for name in names)][:MOST_PINS]
    setup["settings"]["learner"] = "sgd"
    row = PIN_NAMES[len(pins)] if shown in _LEARNERS_2 and len(pins) < MOST_PINS else "Now"
    scene |= {"tab": "compare", "compare_view": "models", "compare_details": row}
    if scene.get("fill") == "look":
        scene["fill"] = "learner"
    if isinstance(slide := scene.get("slide"), list | tuple):
        scene["slide"] = ["learner" if panel == "look" else panel for panel in slide]
    if page.get("point_at") == "look":
        page["point_at"] = "learner"


MIGRATIONS: list[Migration] = [_from_format_1, _from_format_2]

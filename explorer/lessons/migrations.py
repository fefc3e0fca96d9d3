"""From each released format of the lesson file to the next, keeping every figure."""

from typing import Any

from explorer.documents import Migration
from explorer.project.migrations import FORMAT_1_DEFAULTS, with_format_1_axes

_SAMPLES_1: dict[str, dict[str, Any]] = {"reviews": {"split_seed": 6}, "authors": {"scale": True}}
_CURVES_1 = {"curves.batch": True, "curves.penalty": True}


def _objects(value: Any) -> list[dict[str, Any]]:
    return [own for own in value if isinstance(own, dict)] if isinstance(value, list) else []


def _from_format_1(lesson: dict[str, Any]) -> None:
    own_texts = lesson["texts"] if isinstance(lesson.get("texts"), dict) else {}
    for page in _objects(lesson.get("pages")):
        texts, given = "reviews", dict[str, Any]()
        # A reveal takes from its set-up whatever it does not name.
        for setup in _objects([page.get("setup"), page.get("reveal")]):
            if not isinstance(settings := setup.get("settings", {}), dict):
                break
            texts, given = str(setup.get("texts", texts)), given | settings
            sample = {} if texts in own_texts else _SAMPLES_1.get(texts, {})
            defaults = FORMAT_1_DEFAULTS | {"split_seed": 0} | sample
            setup["settings"] = with_format_1_axes(defaults | given)
            if isinstance(scene := setup.get("scene", {}), dict):
                setup["scene"] = _CURVES_1 | scene
            for pin in _objects(setup.get("pins")):
                if isinstance(pin.get("settings"), dict):
                    pin["settings"] = with_format_1_axes(pin["settings"])


MIGRATIONS: list[Migration] = [_from_format_1]

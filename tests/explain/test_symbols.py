"""A symbol has one meaning in the app, the bundled lessons and the manual."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def places_with(pattern):
    paths = [*ROOT.glob("explorer/**/*.py"), *ROOT.glob("resources/lessons/*.sgdlesson")]
    paths += ROOT.glob("docs/**/*.md")
    assert len(paths) > 100
    return [
        f"{path.name}: {found[0]}"
        for path in paths
        for found in re.finditer(pattern, path.read_text(encoding="utf-8"))
    ]


def test_sigma_is_never_a_number_such_as_a_standard_deviation():
    assert not places_with(r"(σ|\\sigma)( ?= ?\d|\^|²)|\d(σ|\\sigma)|(width|deviation) σ")


def test_the_batch_size_is_never_n():
    assert not places_with(r"(?i)\b(batch(es)? (of|size),?|η ?/|δ ?/) ?\$?n\b")

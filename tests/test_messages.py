"""Messages that name an option."""

import ast
import copy
from dataclasses import fields
from pathlib import Path
from string import Formatter

import pytest

import explorer
from explorer.errors import Option, message, worded
from explorer.experiment.settings import Settings
from explorer.reading.options import ReadOptions
from explorer.reading.table import Notes


def bracketed(text):
    return worded(text, lambda option: f"[{option.name}={option.value}]")


def test_a_template_has_options_and_named_parts():
    text = message(
        "{count:,} rows: {--header no}, {--text-column} or {other}.",
        count=1200,
        other=Option("sheet", "My data"),
    )
    assert text == "1,200 rows: --header no, --text-column or --sheet My data."
    assert bracketed(text) == "1,200 rows: [header=no], [text_column=] or [sheet=My data]."
    assert bracketed(copy.deepcopy(text)) == bracketed(text)


@pytest.mark.parametrize("name", ["{--sheet}", "--sheet", "{name}", "{remark}", "{", "}}", "{0}"])
def test_a_users_text_is_never_a_placeholder_or_an_option(name):
    notes = Notes()
    notes.add(message("“{name}” needs {--sheet}.", name=name), 3)
    (note,) = notes.sentences(name)
    assert bracketed(note) == f"{name}, line 3: “{name}” needs [sheet=]."


def test_every_template_is_a_literal_that_names_its_parts_and_real_options():
    """Many refusals are rare, so a slip in a template could otherwise go unseen."""
    options = {field.name for field in fields(ReadOptions)} | {"step", "folds"}
    flags = {Option(name).flag() for name in options | set(Settings.model_fields)}
    calls = [
        (f"{path}:{node.lineno}", node)
        for path in Path(explorer.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "message" and node.args
    ]
    assert calls
    for where, call in calls:
        assert isinstance(call.args[0], ast.Constant), where
        names = {name.split()[0] for _, name, _, _ in Formatter().parse(call.args[0].value) if name}
        assert names - flags == {keyword.arg for keyword in call.keywords}, where

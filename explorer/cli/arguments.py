"""The commands' arguments. Every setting of the window is an option, made from its definition."""

import math
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, Literal, NoReturn, get_args, get_origin

from explorer.experiment import samples
from explorer.experiment.settings import Settings
from explorer.features.word_lists import presence_of
from explorer.reading.options import ReadOptions

_SUMMARIES = {
    "window": "Open the window. Other commands, each with --help: inspect, train, predict, render.",
    "inspect": "Say what is read from files, and what is skipped.",
    "train": "Train, with no window.",
    "predict": "Classify texts with a saved model, and print CSV.",
    "render": "Write a picture, an animation, a table or a script of the run, with no screen.",
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"sgd-explorer: {message}. See {self.prog} --help.\n")


def parse(words: Sequence[str]) -> tuple[str, Namespace]:
    named = bool(words) and words[0] in _SUMMARIES and words[0] != "window"
    name = words[0] if named else "window"
    program = f"sgd-explorer {name}" if named else "sgd-explorer"
    parser = _Parser(prog=program, description=_SUMMARIES[name], allow_abbrev=False)
    if name == "predict":
        parser.add_argument("model", type=Path, metavar="MODEL", help="from train --model")
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help="files or folders of texts"
    )
    if name == "predict":
        _add_reading(parser, with_test=False)
        return name, parser.parse_intermixed_args(words[1:])
    parser.add_argument(
        "--sample", choices=samples.NAMES, help="a bundled sample, with its settings"
    )
    if name == "window":
        parser.add_argument("--play", action="store_true", help="start playing at once")
        parser.add_argument("--speed", type=_speed, metavar="N|max", help="steps a second")
    if name in ("inspect", "train"):
        parser.add_argument("--json", action="store_true", help="print JSON")
    if name == "train":
        parser.add_argument("--model", type=Path, metavar="FILE", help="write the model here")
    if name == "render":
        parser.add_argument("--step", type=int, metavar="N", help="default: the last")
        parser.add_argument(
            "--out", type=Path, metavar="FILE", required=True, help=".png, .pdf, .gif, .csv or .py"
        )
        parser.add_argument(
            "--panel",
            choices=("map", "curves", "accuracy", "weights"),
            help="default: the map, which a GIF shows beside the curves",
        )
    _add_reading(parser)
    if name != "inspect":
        _add_settings(parser)
    return name, parser.parse_intermixed_args(words[named:])


def given_settings(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(arguments).items() if name in Settings.model_fields}


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(
        **{field.name: getattr(arguments, field.name) for field in fields(ReadOptions)}
    )


def _add_reading(parser: ArgumentParser, *, with_test: bool = True) -> None:
    add = parser.add_argument_group("reading (found from the file unless given)").add_argument
    if with_test:
        add(
            "--test",
            type=Path,
            action="append",
            default=[],
            metavar="PATH",
            help="sealed test texts",
        )
    add("--text-column", metavar="COLUMN", help="a name, or a number from 1")
    add("--label-column", metavar="COLUMN", help="a name, a number from 1, or none")
    add("--split-column", metavar="COLUMN", help="a name, a number from 1, or none")
    add("--sheet", help="a workbook's sheet: a name, or a number from 1")
    add("--separator", help="a character; tab, comma, semicolon, pipe or space; or none")
    add("--encoding", help="such as utf-8 or windows-1252")
    add("--header", type=_yes, metavar="yes|no", help="whether the first row names the columns")
    add("--quoting", type=_yes, metavar="yes|no", help="whether quote marks enclose cells")


def _add_settings(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("settings")
    for name, field in Settings.model_fields.items():
        if name in ("word_lists", "other_columns"):
            continue
        details: dict[str, Any] = {}
        kinds = [field.annotation, *get_args(field.annotation)]
        choices = next((get_args(kind) for kind in kinds if get_origin(kind) is Literal), ())
        if bool in kinds:
            details["action"] = BooleanOptionalAction
        elif len(choices) > 1:
            details.update(choices=choices, type=type(choices[0]))
        else:
            details["metavar"] = "NAME" if str in kinds else "|".join(["N", *choices])
        default = "" if field.default is None else f" Default: {field.default}."
        # Spelt out, because a Windows console may have no Greek letters.
        text = f"{field.description}{default}".replace("λ", "Lambda").replace("η", "Eta")
        group.add_argument(f"--{name.replace('_', '-')}", default=SUPPRESS, help=text, **details)
    _add_repeatable(parser)


def _add_repeatable(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "designed features (repeat for more; they replace a sample's or a project's)"
    )
    add = partial(group.add_argument, action="append", default=SUPPRESS)
    for option, kind, typed, text in (
        ("--word-list", _word_list, "NAME=WORDS", "count these words, as in praise=good,great"),
        ("--has", presence_of, "WORD", "1 if the text has this word or mark"),
    ):
        add(option, dest="word_lists", type=kind, metavar=typed, help=text)
    about = Settings.model_fields["other_columns"].description
    add("--column", dest="other_columns", metavar="NAME", help=about)
    for option, name in (("--no-word-lists", "word_lists"), ("--no-columns", "other_columns")):
        add(option, dest=name, action="store_const", const=[], help="use none")


def _word_list(text: str) -> tuple[str, str]:
    name, _, words = text.partition("=")
    if not (name.strip() and words.strip()):
        raise ArgumentTypeError("give a name and its words, as in praise=good,great")
    return name, words


def _yes(text: str) -> bool:
    if text not in ("yes", "no"):
        raise ArgumentTypeError("give yes or no")
    return text == "yes"


def _speed(text: str) -> float | str:
    if text in ("max", "auto"):
        return text
    try:
        if 1 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError("give max, or a number of steps a second from 1 up")

"""The commands' arguments. Every setting of the window is an option, made from its definition."""

import math
import os
from argparse import (
    SUPPRESS,
    ArgumentParser,
    ArgumentTypeError,
    BooleanOptionalAction,
    Namespace,
    RawDescriptionHelpFormatter,
    _ArgumentGroup,
)
from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import partial
from glob import glob
from pathlib import Path
from typing import Any, Literal, NoReturn, get_args, get_origin

from explorer.engine.settings import MetricSettings, TrainSettings
from explorer.errors import Option, Refusal, message
from explorer.experiment import samples
from explorer.experiment.settings import Settings
from explorer.features.patterns import checked, name_and_expression
from explorer.features.settings import (
    CorruptionSettings,
    FeatureSettings,
    SplitSettings,
    TokenSettings,
)
from explorer.features.word_lists import presence_of
from explorer.language.settings import LanguageSettings
from explorer.learners.settings import ClusterSettings, LearnerSettings
from explorer.maps.settings import MapSettings
from explorer.reading.options import ReadOptions

_HELP = {
    "window": """Open the window, on your texts or on a sample.

  sgd-explorer reviews.csv
  sgd-explorer --sample topics --loss hinge --play

The other commands are inspect, train, predict, render, course, mark, agree, check and desktop.
Each has its own --help.""",
    "inspect": """Show which texts and labels are read from the files, and what is skipped.

  sgd-explorer inspect reviews.csv --text-column review""",
    "train": """Train a model without opening the window, and print the loss and accuracy.

  sgd-explorer train reviews.csv --model model.json
  sgd-explorer train --sample reviews --penalty l1 --strength 0.001
  sgd-explorer train --sample topics --learner naive-bayes --json""",
    "predict": """Classify texts with a saved model, and print CSV.

  sgd-explorer predict model.json new.txt > predictions.csv""",
    "render": """Write a picture, an animation, a web page, a table or a script of the run.

  sgd-explorer render reviews.csv --epochs 2 --out map.png
  sgd-explorer render --sample topics --step 200 --panel curves --out loss.pdf
  sgd-explorer render reviews.csv --out run.html
  sgd-explorer render mine.sgdx --panel report --out report.pdf
  sgd-explorer render mine.sgdlesson --answers --out handout.pdf""",
    "course": """Write lessons as a folder of web pages, with an index.

  sgd-explorer course --out site
  sgd-explorer course week-1.sgdlesson week-2.sgdlesson --out site""",
    "agree": """Measure how well two people's labels agree, over the texts that both files label.

  sgd-explorer agree mine.csv partner.csv --out merged.csv""",
    "check": """Check each step of your own training loop, from a file that trace.save wrote.

  sgd-explorer check run.sgdtrace""",
    "desktop": """Add SGD Explorer to your applications menu, so that a double-click also opens a
project, a lesson or a trace. This is for Linux and Windows, and changes only your own account.

  sgd-explorer desktop add
  sgd-explorer desktop remove""",
    "mark": """Mark projects, answers, traces and predictions, and print a row of CSV for each.

  sgd-explorer mark handed-in --starter key.sgdlesson --test hidden.csv > marks.csv""",
}
_ALL = ("window", "train", "render")
_GROUPS: tuple[tuple[str, Iterable[str], tuple[str, ...]], ...] = (
    (
        "common settings",
        ("epochs", "learning_rate", "batch_size", "loss", "penalty", "strength"),
        _ALL,
    ),
    ("more training settings", TrainSettings.model_fields, _ALL),
    ("validation and test sets", (*SplitSettings.model_fields, *MetricSettings.model_fields), _ALL),
    ("words", ("values", "min_count", *TokenSettings.model_fields), _ALL),
    ("designed features", FeatureSettings.model_fields, _ALL),
    ("other learners", LearnerSettings.model_fields, ("window", "train")),
    ("spoiling the training set", CorruptionSettings.model_fields, _ALL),
    ("training on two axes", ("train_on_axes",), _ALL),
    ("the map", MapSettings.model_fields, ("window", "render")),
    ("language model", LanguageSettings.model_fields, ("window", "train")),
    ("k-means", ClusterSettings.model_fields, ("window",)),
)
"""A title, its settings but those listed above it, and the commands whose help shows them."""


class _ArgumentParser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"sgd-explorer: {message}. See {self.prog} --help.\n")


def parse(words: Sequence[str]) -> tuple[str, Namespace]:
    named = bool(words) and words[0] in _HELP and words[0] != "window"
    name = words[0] if named else "window"
    program = f"sgd-explorer {name}" if named else "sgd-explorer"
    parser = _ArgumentParser(
        prog=program,
        usage=f"{program} {'MODEL ' * (name == 'predict')}[PATH ...] [options]",
        description=_HELP[name],
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    if name == "check":
        parser.usage = f"{program} TRACE [--json]"
        parser.add_argument("trace", type=Path, metavar="TRACE", help="a .sgdtrace file")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        return name, parser.parse_args(words[1:])
    if name == "desktop":
        parser.usage = f"{program} add|remove"
        about = "add the launcher and the file types, or remove them"
        parser.add_argument("action", choices=("add", "remove"), help=about)
        return name, parser.parse_args(words[1:])
    if name == "course":
        parser.usage = f"{program} [LESSON ...] --out FOLDER"
        about = "lesson files (default: the bundled course)"
        parser.add_argument("paths", nargs="*", type=Path, metavar="LESSON", help=about)
        about = "the folder to write"
        parser.add_argument("--out", type=Path, metavar="FOLDER", required=True, help=about)
        return name, _expanded(parser.parse_intermixed_args(words[1:]))
    if name == "agree":
        parser.usage = f"{program} FILE FILE [--json] [--out FILE] [options]"
        about = "a project, or a file of labelled texts"
        parser.add_argument("paths", nargs=2, type=Path, metavar="FILE", help=about)
        parser.add_argument("--json", action="store_true", help="print the results as JSON")
        about = "write the merged labels as .csv, .xlsx or .jsonl, with disagreements unlabelled"
        parser.add_argument("--out", type=Path, metavar="FILE", help=about)
        _add_reading(parser)
        return name, parser.parse_intermixed_args(words[1:])
    if name == "mark":
        parser.usage = f"{program} PATH ... [--starter FILE] [--test PATH] [options]"
        about = "the files that were handed in, or folders that contain them"
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=about)
        about = "your own copy of the lesson, or the project or texts that you handed out"
        _add_held_out(parser, "--starter", about)
        about = "also write one submission's result in Gradescope's format"
        parser.add_argument("--gradescope", type=Path, metavar="FILE", help=about)
        _add_held_out(
            parser, "--test", "a file of test texts to use instead of each project's own test set"
        )
        _add_reading(parser)
        return name, _expanded(parser.parse_intermixed_args(words[1:]))
    if name == "predict":
        parser.add_argument(
            "model",
            type=Path,
            metavar="MODEL",
            help="a model file that was written by train --model",
        )
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help="files or folders of texts"
    )
    if name != "predict":
        about = f"a bundled sample, with its settings: {', '.join(samples.NAMES)}"
        parser.add_argument("--sample", choices=samples.NAMES, metavar="NAME", help=about)
        _add_held_out(parser, "--validation", "a file to use as the validation set")
        _add_held_out(parser, "--test", "a file to use as the test set")
    if name == "window":
        parser.add_argument("--version", action="store_true", help="print the version")
        parser.add_argument("--play", action="store_true", help="start playing at once")
        parser.add_argument(
            "--speed", type=_speed, metavar="N|max", help="the number of steps per second"
        )
    if name in ("inspect", "train"):
        parser.add_argument("--json", action="store_true", help="print the results as JSON")
    if name == "train":
        parser.add_argument(
            "--model", type=Path, metavar="FILE", help="save the trained model to this file"
        )
        parser.add_argument("--step", type=int, metavar="N", help="stop after this step")
        parser.add_argument(
            "--folds", type=int, metavar="K", help="also run cross-validation with K folds"
        )
    if name == "render":
        parser.add_argument(
            "--step",
            type=int,
            metavar="N",
            help="show the run at this step (default: the last step)",
        )
        parser.add_argument(
            "--out",
            type=Path,
            metavar="FILE",
            required=True,
            help="the file to write, ending in .png, .pdf, .gif, .html, .csv or .py",
        )
        about = "include the slides with the answers in a lesson's handout"
        parser.add_argument("--answers", action="store_true", help=about)
        parser.add_argument(
            "--panel",
            choices=(
                "map",
                "curves",
                "accuracy",
                "weights",
                "confusion",
                "worksheet",
                "key",
                "report",
            ),
            help="what to write (default: the map, or for a GIF the map beside the curves)",
        )
    parser.set_defaults(start_weights=None)
    if name in _ALL:
        about = "start from the weights in this table, as written by render --panel weights"
        parser.add_argument("--start-weights", type=Path, metavar="FILE", help=about)
        _add_settings(parser, name)
    _add_reading(parser)
    return name, _expanded(parser.parse_intermixed_args(words[named:]))


def _expanded(arguments: Namespace) -> Namespace:
    """Windows's shells leave a pattern such as *.txt to the program."""
    for name in vars(arguments).keys() & {"paths", "validation", "test", "starter"}:
        given = getattr(arguments, name)
        setattr(arguments, name, [match for path in given for match in _matches(path) or [path]])
    return arguments


def _matches(path: Path) -> list[Path]:
    """None, unless it is a pattern and no file has that very name."""
    if os.path.lexists(path) or not {*str(path)} & {*"*?"}:
        return []
    return [*map(Path, sorted(glob(str(path).replace("[", "[[]"))))]  # noqa: PTH207


def given_settings(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(arguments).items() if name in Settings.model_fields}


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(
        **{field.name: getattr(arguments, field.name) for field in fields(ReadOptions)}
    )


def refuse_reading_options(arguments: Namespace) -> None:
    for name, value in vars(read_options(arguments)).items():
        if value is not None:
            raise Refusal(
                message(
                    "{option} applies only to files of texts, not to a sample or a project.",
                    option=Option(name),
                )
            )


def _add_held_out(parser: ArgumentParser, flag: str, about: str) -> None:
    about += " (may be repeated)"
    parser.add_argument(flag, type=Path, action="append", default=[], metavar="PATH", help=about)


def _add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(
        "reading files (detected automatically unless you give them)"
    ).add_argument
    add(
        "--text-column",
        metavar="COLUMN",
        help=(
            "the column that holds the texts, by name or by number (the first is 1). "
            "Separate several columns with commas. Give none if the table has only numbers"
        ),
    )
    about = (
        "the column that holds the labels, by name or by number, or none. If each label "
        "has its own column of 0s and 1s, list those columns, as in A,B,C"
    )
    add("--label-column", metavar="COLUMN", help=about)
    about = (
        "where the labels are, in a file with one text per line: first-word, before-colon, "
        "after-at, last-word, other-file, file-name or none"
    )
    add("--labels-in", metavar="PLACE", help=about)
    about = (
        "what separates several labels in one cell: any one character, or the word "
        "comma, hash, space or none"
    )
    add("--label-separator", metavar="MARK", help=about)
    add(
        "--split-column",
        metavar="COLUMN",
        help=(
            "the column that assigns each text to the training, validation or test set, by "
            "name or by number, or none"
        ),
    )
    add("--sheet", help="the sheet of a workbook to read, by name or by number (the first is 1)")
    add(
        "--separator",
        help=(
            "what separates the columns: any one character, or the word tab, comma, "
            "semicolon, pipe, space or none"
        ),
    )
    add("--encoding", help="the character encoding of the file, such as utf-8 or windows-1252")
    add("--header", type=_yes, metavar="yes|no", help="whether the first row names the columns")
    add(
        "--quoting",
        type=_quoting,
        metavar="yes|no|single",
        help="whether quote marks enclose cells",
    )


def _add_settings(parser: ArgumentParser, command: str) -> None:
    """A command takes every setting, so that one list of options serves them all."""
    for title, names, commands in _GROUPS:
        group = parser.add_argument_group(title)
        for name in names:
            if parser.get_default(name) == SUPPRESS:
                continue
            if name == "word_lists":
                _add_repeatable(group)
            else:
                details = _details(name)
                if command not in commands:
                    details["help"] = SUPPRESS
                flags = [Option(name).flag()]
                if name == "optimiser":
                    flags.append("--optimizer")
                group.add_argument(*flags, default=SUPPRESS, **details)


def _details(name: str) -> dict[str, Any]:
    field = Settings.model_fields[name]
    default = ("off", "on")[field.default] if isinstance(field.default, bool) else field.default
    text = f"{field.description}" + ("" if default in (None, "") else f" Default: {default}.")
    # Spelt out, because a Windows console may have no Greek letters.
    spellings = {"λ": "Lambda", "η:": "Eta:", "η": "eta", "β": "Beta", "√t": "its root", "±": "+/-"}
    for symbol, spelling in spellings.items():
        text = text.replace(symbol, spelling)
    details = {"help": text}
    kinds = [field.annotation, *get_args(field.annotation)]
    choices = next((get_args(kind) for kind in kinds if get_origin(kind) is Literal), ())
    if bool in kinds:
        return {**details, "action": BooleanOptionalAction}
    if name == "stem":
        text += f" The choices are {', '.join(choices)}."
        return {"help": text, "choices": choices, "type": str.lower, "metavar": "LANGUAGE"}
    if len(choices) > 1:
        return {**details, "choices": choices, "type": type(choices[0])}
    return {**details, "metavar": "NAME" if str in kinds else "|".join(["N", *choices])}


def _add_repeatable(group: _ArgumentGroup) -> None:
    add = partial(group.add_argument, action="append", default=SUPPRESS)
    for flag, kind, typed, text in (
        (
            "--word-list",
            _word_list,
            "NAME=WORDS",
            "add a feature that counts these words, as in praise=good,great",
        ),
        (
            "--has",
            presence_of,
            "WORD",
            "add a feature that is 1 if the text contains this word or punctuation mark",
        ),
    ):
        add(flag, dest="word_lists", type=kind, metavar=typed, help=f"{text} (may be repeated)")
    about = f"{Settings.model_fields['pattern'].description} May be repeated."
    add("--pattern", type=_pattern, metavar="NAME=REGEX", help=about)
    about = f"{Settings.model_fields['other_columns'].description} May be repeated."
    add("--column", dest="other_columns", metavar="NAME", help=about)
    for flag, name in (
        ("--no-word-lists", "word_lists"),
        ("--no-patterns", "pattern"),
        ("--no-columns", "other_columns"),
    ):
        add(
            flag,
            dest=name,
            action="store_const",
            const=[],
            help="leave out the ones that come with the sample or the project",
        )


def _word_list(text: str) -> tuple[str, str]:
    name, _, words = text.partition("=")
    if not (name.strip() and words.strip()):
        raise ArgumentTypeError("give a name and its words, as in praise=good,great")
    return name, words


def _pattern(text: str) -> tuple[str, str]:
    try:
        return checked([name_and_expression(text)])[0]
    except ValueError as fault:
        raise ArgumentTypeError(str(fault)) from None


def _yes(text: str) -> bool:
    if text not in ("yes", "no"):
        raise ArgumentTypeError("give yes or no")
    return text == "yes"


def _quoting(text: str) -> bool | str:
    if text not in ("yes", "no", "single"):
        raise ArgumentTypeError("give yes, no or single")
    return text if text == "single" else text == "yes"


def _speed(text: str) -> float | str:
    if text in ("max", "auto"):
        return text
    try:
        if 1 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError("give max, or a number of steps per second that is 1 or more")

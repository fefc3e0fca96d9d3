"""The title of an exported figure: what it shows, and which texts and model it is about."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from PySide6.QtWidgets import QWidget

from explorer.corpus.corpus import Corpus, Part
from explorer.experiment.snapshot import Snapshot
from explorer.experiment.training import Trained
from explorer.explain.comparison.pins import settings_used
from explorer.explain.evaluation import Evaluation
from explorer.export.setting_words import changes_in_words, model_in_words, settings_in_words
from explorer.features.settings import SplitSettings, TokenSettings
from explorer.gui.state.state import State
from explorer.gui.widgets.model_words import metric_title
from explorer.language.settings import LanguageSettings
from explorer.lessons.scene import Panel
from explorer.wording import counted, one_line


class Title(NamedTuple):
    heading: str
    """What the figure shows."""
    subject: str
    """Which texts it is about, and which model."""


@runtime_checkable
class _Named(Protocol):
    """A panel whose own name does not say what it shows now."""

    def figure_name(self) -> str: ...


@runtime_checkable
class _Evaluated(Protocol):
    evaluation: Evaluation | None


_OF_THE_RUN = ("map", "curves", "weights", "step", "look")
_OF_SEVERAL_MODELS = ("results", "intervals", "compared_curves", "difference", "learner", "sweep")
_OF_THE_LANGUAGE_MODEL = ("next_word", "method", "sentence", "perplexities", "perplexity_curve")
_OF_WORD_COUNTS = ("zipf", "commonest")


def panel_title(state: State, panel: QWidget) -> Title:
    heading = panel.figure_name() if isinstance(panel, _Named) else panel.accessibleName()
    name: Panel = panel.property("panel")
    if isinstance(panel, _Evaluated) and panel.evaluation:
        # The scores' own heading names only the part.
        return evaluation_title("Scores" if name == "scores" else heading, panel.evaluation)
    if name in _OF_THE_RUN and state.snapshot:
        if name == "curves":
            loss = state.scene.choices.curves == "loss"
            heading = f"{'Loss' if loss else metric_title(state.snapshot.metric)} curves"
        return run_title(heading, state.snapshot, name)
    if name in _OF_SEVERAL_MODELS:
        return _title(heading, state.corpus, _compared_texts(state, name))
    if name in (*_OF_THE_LANGUAGE_MODEL, *_OF_WORD_COUNTS):
        return _language_title(heading, state, name)
    return _title(heading, state.corpus)


def table_title(state: State, panel: QWidget, table: QWidget) -> Title:
    title = panel_title(state, panel)
    if table is not panel and isinstance(table, _Named):
        return title._replace(heading=table.figure_name())
    return title


def panel_settings(state: State, panel: QWidget) -> str:
    """The settings that shape what the panel shows, as whole sentences."""
    name: Panel = panel.property("panel")
    run, names = state.experiment, {*SplitSettings.model_fields}
    if isinstance(panel, _Evaluated) and panel.evaluation:
        run = panel.evaluation.trained.experiment
    elif name in _OF_THE_RUN and state.snapshot:
        run = state.snapshot.experiment
    if name in (*_OF_THE_LANGUAGE_MODEL, *_OF_WORD_COUNTS):
        names |= {*TokenSettings.model_fields}
        names |= {*LanguageSettings.model_fields} if name in _OF_THE_LANGUAGE_MODEL else set()
        return f"Settings: {settings_in_words(run.settings, names)}."
    # The Train tab shows SGD, whichever learner is in use elsewhere.
    settings = run.settings.changed(learner="sgd") if name in _OF_THE_RUN else run.settings
    words = settings_in_words(settings, names | settings_used(settings))
    lines = [f"Settings: {words}. {changes_in_words(run.interventions)}".strip()]
    if name in _OF_SEVERAL_MODELS:
        lines += [f"Row {letter}: {model_in_words(pin)}" for letter, pin in state.pins.items()]
    return "\n".join(lines)


def evaluation_title(heading: str, evaluation: Evaluation) -> Title:
    trained = evaluation.trained
    texts = counted(len(evaluation.assessment), f"{evaluation.part.name.lower()} text")
    return _title(heading, trained.experiment.corpus, texts, _model(trained))


def run_title(heading: str, snapshot: Snapshot, panel: str) -> Title:
    parts = [Part.TRAINING]
    if panel == "map":
        drawn = snapshot.dataset.parts[snapshot.map_layout.rows]
        parts += [part for part in (Part.VALIDATION, Part.TEST) if np.any(drawn == part)]
    elif panel in ("curves", "accuracy") and len(snapshot.problem.validation):
        parts.append(Part.VALIDATION)
    # A closer look may follow any text, so it names only those that the model learned from.
    texts = "" if panel == "look" else _texts(parts)
    model = _model(snapshot.trained)
    if panel == "look":
        model += f", trained on {counted(len(snapshot.problem.training), 'text')}"
    return _title(heading, snapshot.dataset.corpus, texts, model)


def _compared_texts(state: State, panel: Panel) -> str:
    validated = bool(state.dataset and len(state.dataset.rows_of(Part.VALIDATION)))
    parts = [Part.TRAINING, Part.VALIDATION][: 1 + validated]
    folded = state.document.shown.cross_validated
    if panel == "compared_curves":
        curve = state.scene.choices.compare_curve or "validation"
        return _texts(parts[-1:] if curve.startswith("validation") else parts[:1])
    if panel in ("intervals", "difference"):
        return "cross-validation" if folded else _texts(parts[-1:])
    if panel == "results":
        return _texts(parts + [Part.TEST] * state.unsealed) + ", with cross-validation" * folded
    return _texts(parts)


def _language_title(heading: str, state: State, panel: Panel) -> Title:
    settings = state.settings
    scored = panel in ("perplexities", "perplexity_curve")
    texts = _texts([Part.TRAINING, Part.VALIDATION][: 1 + scored])
    if settings.lm_class is not None:
        texts += f" of the class “{one_line(settings.lm_class, 40)}”"
    model = "" if panel in _OF_WORD_COUNTS else f"{settings.lm_order}-gram language model"
    return _title(heading, state.corpus, texts, model)


def _texts(parts: Iterable[Part]) -> str:
    *others, last = (part.name.lower() for part in parts)
    return f"{', '.join(others)} and {last} texts" if others else f"{last} texts"


def _model(trained: Trained) -> str:
    step = trained.solution.step
    return trained.title if step is None else f"{trained.title}, step {step:,}"


def _title(heading: str, corpus: Corpus, texts: str = "", model: str = "") -> Title:
    subject = f"Texts: {one_line(corpus.name, 80)}" + (f" ({texts})." if texts else ".")
    return Title(one_line(heading, 160), f"{subject} Model: {model}." if model else subject)

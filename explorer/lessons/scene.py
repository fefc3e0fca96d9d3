"""What the views are set to show. Lesson files hold these names, so a rename needs a migration."""

from collections.abc import Callable
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import Field, model_validator

from explorer.experiment.class_changes import ClassChange
from explorer.explain.prediction.squashing import LARGEST_SCORE, MOST_SCORES
from explorer.explain.step.details import Phase
from explorer.options import Options

Tab: TypeAlias = Literal["texts", "vectors", "train", "evaluate", "compare", "language"]
Panel: TypeAlias = Literal[
    "texts", "text", "classes", "about", "new_texts", "selected_text", "clusters", "agreement",
    "matrix", "vocabulary",
    "map", "curves", "weights", "step", "look", "scores", "confusion", "threshold", "mistakes",
    "results", "intervals", "compared_curves", "difference", "learner", "sweep",
    "zipf", "commonest", "next_word", "method", "sentence", "perplexities", "perplexity_curve",
]  # fmt: skip
NotationName: TypeAlias = Literal["summed", "theta"]
_Score: TypeAlias = Annotated[float, Field(ge=-LARGEST_SCORE, le=LARGEST_SCORE)]


class SceneChoices(Options):
    """docs/reference/lessons.md describes each. A class or word that the texts lack is ignored."""

    tab: Tab = "train"
    look: str | None = None
    """The window checks this against its registry of closer looks."""
    fill: Panel | None = None
    slide: tuple[Panel, ...] = Field(default=(), max_length=2)
    quiz: bool = False
    notation: NotationName | None = None
    from_here: bool = False
    map_centroids: Literal[False, True, "alone"] = False
    curves: Literal["loss", "accuracy"] = "loss"
    curves_batch: bool = False
    curves_penalty: bool = False
    weights: Literal["bars", "histogram", "table"] = "bars"
    weights_prior: bool = False
    weights_search: str = ""
    step_phase: Phase = "pick"
    step_text: int | Literal["mean"] | None = None
    step_column: str | None = None
    step_word: str | None = None
    step_unit: int | None = None
    step_table: Literal["words", "units", "texts", "classes"] | None = None
    sentence_text: str | None = None
    sentence_row: int | None = None
    sentence_class: str | None = None
    word_class: str | None = None
    word_bias: bool = False
    losses_class: str | None = None
    losses_across: Literal["margin", "probability"] = "margin"
    squash_function: Literal["sigmoid", "softmax"] | None = None
    squash_scores: tuple[_Score, ...] = Field(default=(), max_length=MOST_SCORES)
    surface_figure: Literal["descent", "lasso", "race"] = "descent"
    surface_across: str | None = None
    surface_across_class: str | None = None
    surface_up: str | None = None
    surface_up_class: str | None = None
    strengths_words: tuple[str, ...] = ()
    strengths_class: str | None = None
    compare_view: Literal[
        "models", "strength", "learning_rate", "batch_size", "training_share"
    ] = "models"  # fmt: skip
    compare_pair: tuple[str, str] | None = None
    compare_curve: Literal[
        "validation_loss", "training_loss", "validation_accuracy", "training_accuracy",
        "validation_macro_f1", "training_macro_f1", "penalty",
    ] | None = None  # fmt: skip
    compare_details: str | None = None
    texts_clusters: bool = False
    texts_partner: bool = False
    clusters_step: int | Literal["end"] = 1
    vector_view: Literal["words", "full"] = "words"
    evaluate_part: Literal["training", "validation"] = "validation"
    evaluate_list: Literal["mistakes", "wrong_labels"] = "mistakes"
    evaluate_label: str | None = None
    evaluate_classes: Literal[True] | str | None = None
    evaluate_cell: tuple[str, str] | None = None
    language_view: Literal["zipf", "next", "sentence", "perplexity"] = "next"
    language_context: str | None = None
    language_sentence: str | None = None
    lessons: Literal["open", "making"] | None = Field(default=None, exclude=True)
    hidden: tuple[str, ...] | None = Field(default=None, exclude=True)
    """What the open page of a lesson hides. Like `lessons`, it is never in a file."""
    controls: tuple[str, ...] = Field(default=(), exclude=True)
    """The settings that the open page is about."""
    words_alone: bool = Field(default=False, exclude=True)
    """Whether the open page has no panel."""
    full_app: bool = Field(default=False, exclude=True)
    """Whether a presenter has left the slide, for a question from the room."""

    @property
    def hidden_now(self) -> tuple[str, ...]:
        return () if self.full_app else self.hidden or ()

    @model_validator(mode="before")
    @classmethod
    def _names_exist(cls, given: Any) -> Any:
        for name in given if isinstance(given, dict) else ():
            if name not in cls.model_fields:
                raise unknown("scene choice", name, [*cls.model_fields])
        return given

    def then(self, later: "SceneChoices") -> Self:
        """These choices, with those that `later` was given."""
        return self.model_copy(update={own: getattr(later, own) for own in later.model_fields_set})


def unknown(kind: str, name: str, names: list[str]) -> ValueError:
    near = get_close_matches(name.lower(), names, n=1)
    cure = f"perhaps “{near[0]}” is meant" if near else "docs/reference/lessons.md lists them"
    return ValueError(f"there is no {kind} “{name}”; {cure}")


def choice_after(change: ClassChange, choice: tuple[str, Any]) -> tuple[str, Any]:
    """One choice, with its name, after a class was renamed, merged or removed."""
    name, value = choice
    if name.endswith("_class") or name in ("step_column", "evaluate_label", "evaluate_cell"):
        follow: Callable[[str | None], str | None] = change.name
    elif name in ("surface_across", "surface_up", "step_word", "strengths_words"):
        follow = change.feature
    else:
        return choice
    if not isinstance(value, tuple):
        return name, follow(value)
    names = tuple(map(follow, value))
    return name, None if None in names else names

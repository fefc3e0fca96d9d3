"""What a lesson file holds. docs/teaching.md describes each field."""

from typing import Any, Self

from pydantic import Field, JsonValue, model_validator

from explorer import limits
from explorer.engine.plan import Intervention
from explorer.experiment import samples
from explorer.experiment.settings import Settings
from explorer.explain.comparison.pins import MOST_PINS
from explorer.options import Options
from explorer.project.schema import StoredCorpus

KIND = "lesson"
VERSION = 2
SUFFIX = ".sgdlesson"


class Moment(Options):
    """A run, and a place in it."""

    settings: dict[str, Any] = Field(default_factory=dict)
    interventions: tuple[Intervention, ...] = ()
    epochs_done: float = Field(default=0, ge=0, le=limits.EPOCHS)
    step: int | None = Field(default=None, ge=0)
    """In place of `epochs_done`."""

    @model_validator(mode="after")
    def _settings_exist(self) -> Self:
        Settings().with_values(self.settings)
        return self


class Setup(Moment):
    """A state of the whole app."""

    texts: str = samples.DEFAULT
    scene: dict[str, JsonValue] = Field(default_factory=dict)
    row: int | None = Field(default=None, ge=0)
    feature: str | None = None
    pins: tuple[Moment, ...] = Field(default=(), max_length=MOST_PINS)

    @model_validator(mode="after")
    def _places_are_named(self) -> Self:
        if not all(
            isinstance(self.scene.get(name), str | None) for name in ("tab", "look", "fill")
        ):
            raise ValueError("the scene's tab, look and fill must be names")
        return self

    def then(self, later: "Setup") -> "Setup":
        """This setup with what `later` names changed. Settings and scene change one by one."""
        changes = {name: getattr(later, name) for name in later.model_fields_set}
        if "epochs_done" in changes:
            changes.setdefault("step", None)
        changes["settings"] = self.settings | later.settings
        changes["scene"] = self.scene | later.scene
        return self.changed(**changes)


class Page(Options):
    title: str = ""
    note: str = ""
    question: str = ""
    answer: str = ""
    point_at: str = ""
    hide: tuple[str, ...] = ()
    setup: Setup
    reveal: Setup | None = None
    play: bool = False

    @property
    def revealed(self) -> Setup:
        return self.setup.then(self.reveal) if self.reveal else self.setup

    @property
    def has_reveal(self) -> bool:
        return bool(self.reveal or self.answer)


class Lesson(Options):
    title: str = Field(min_length=1)
    summary: str = ""
    pages: tuple[Page, ...] = Field(min_length=1)
    texts: dict[str, StoredCorpus] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _texts_exist(self) -> Self:
        for page in self.pages:
            for name in {page.setup.texts, page.revealed.texts} - {*self.texts, *samples.NAMES}:
                raise ValueError(f"the texts “{name}” are neither a sample nor in the lesson")
        return self

"""What a lesson file holds. docs/reference/lessons.md describes each field."""

from typing import Annotated, Any, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from explorer import limits
from explorer.engine.plan import Intervention
from explorer.errors import Refusal
from explorer.experiment import samples
from explorer.experiment.settings import Settings
from explorer.explain.comparison.pins import MOST_PINS
from explorer.lessons.asking import Ask
from explorer.lessons.scene import Panel, SceneChoices, unknown
from explorer.options import Options
from explorer.pictures import checked_picture
from explorer.project.schema import StoredCorpus

KIND = "lesson"
VERSION = 3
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
    scene: SceneChoices = Field(default_factory=SceneChoices)
    row: int | None = Field(default=None, ge=0)
    feature: str | None = None
    pins: tuple[Moment, ...] = Field(default=(), max_length=MOST_PINS)

    @model_validator(mode="after")
    def _scene_may_be_stored(self) -> Self:
        for name in self.scene.model_fields_set & {
            "lessons",
            "hidden",
            "controls",
            "words_alone",
            "full_app",
        }:
            raise unknown("scene choice", name, [])
        return self

    def then(self, later: "Setup") -> "Setup":
        """This setup with what `later` names changed. Settings and scene change one by one."""
        changes = {name: getattr(later, name) for name in later.model_fields_set}
        if "epochs_done" in changes:
            changes.setdefault("step", None)
        changes["settings"] = self.settings | later.settings
        changes["scene"] = self.scene.then(later.scene)
        return self.changed(**changes)


class Page(Options):
    title: str = ""
    note: str = ""
    line_by_line: bool = False
    """Whether the note's paragraphs and formulas appear one at a time."""
    words_alone: bool = False
    """Whether the page shows no panel of the app."""
    picture: Annotated[str, AfterValidator(checked_picture)] = ""
    picture_description: str = ""
    question: str = ""
    ask: Ask | None = None
    answer: str = ""
    point_at: str = ""
    hide: tuple[str, ...] = ()
    setup: Setup = Field(default_factory=Setup)
    reveal: Setup | None = None
    play: bool = False

    @model_validator(mode="after")
    def _controls_exist(self) -> Self:
        if self.point_at not in (names := ["", *get_args(Panel), *Settings.model_fields]):
            raise unknown("panel or setting", self.point_at, names)
        for name in set(self.hide).difference(names := ["controls", *Settings.model_fields]):
            raise unknown("setting", name, names)
        return self

    @property
    def revealed(self) -> Setup:
        return self.setup.then(self.reveal) if self.reveal else self.setup

    @property
    def has_reveal(self) -> bool:
        return bool(self.reveal or self.answer or (self.ask and self.ask.quantity))


class Lesson(Options):
    title: str = Field(min_length=1)
    summary: str = ""
    assignment: bool = False
    """True in the students' copy, which has no keys and checks nothing."""
    pages: tuple[Page, ...] = Field(min_length=1)
    texts: dict[str, StoredCorpus] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _texts_exist(self) -> Self:
        for page in self.pages:
            for name in {page.setup.texts, page.revealed.texts} - {*self.texts, *samples.NAMES}:
                raise ValueError(f"the texts “{name}” are neither a sample nor in the lesson")
        return self

    @property
    def questions(self) -> dict[int, Page]:
        """The pages that take an answer, by their numbers from 1."""
        return {number: page for number, page in enumerate(self.pages, 1) if page.ask}

    def can_reveal(self, page: Page) -> bool:
        return page.has_reveal and not (self.assignment and page.ask)

    def check_keys(self) -> None:
        for number, page in self.questions.items():
            if page.ask and (fault := page.ask.fault()):
                raise Refusal(f"The answer to page {number} could not be marked. {fault}")

    def for_students(self) -> "Lesson":
        """Without the keys, and without the answers and reveals of the pages that are marked."""
        if self.assignment:
            return self
        if not self.questions:
            raise Refusal("No page of this lesson takes an answer, so it is not an assignment.")
        self.check_keys()
        pages = [
            page.model_copy(
                update={
                    "ask": page.ask.model_copy(update={"key": None}),
                    "answer": "",
                    "reveal": None,
                    "play": False,
                }
            )
            if page.ask
            else page
            for page in self.pages
        ]
        used = {setup.texts for page in pages for setup in (page.setup, page.revealed)}
        texts = {name: stored for name, stored in self.texts.items() if name in used}
        return self.model_copy(update={"assignment": True, "pages": tuple(pages), "texts": texts})

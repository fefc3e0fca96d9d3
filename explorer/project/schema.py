"""What a project file holds. docs/reference/projects.md describes each field."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from explorer import limits
from explorer.engine.plan import Intervention
from explorer.experiment.settings import Settings
from explorer.explain.comparison.pins import PIN_NAMES, Pin
from explorer.options import Options
from explorer.project.project import Answer
from explorer.project.report import MOST_ITEMS, ReportItem

KIND = "project"
VERSION = 3
SUFFIX = ".sgdx"

PartName = Literal["training", "validation", "test", "unused"]


class StoredClass(Options):
    name: str = Field(min_length=1)
    slot: int = Field(ge=0, lt=limits.CLASSES)
    colour: Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")] | None = None


class StoredCorpus(Options):
    name: str
    description: str = ""
    multi_label: bool = False
    classes: list[StoredClass] = Field(max_length=limits.CLASSES)
    # The long lists are checked below, by kind, which is many times as quick as item by item.
    texts: list[Any] = Field(max_length=limits.TEXTS)
    labels: list[Any]
    parts: list[PartName | None]
    columns: dict[str, list[Any]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        lists = (self.labels, self.parts, *self.columns.values())
        if any(len(each) != len(self.texts) for each in lists):
            raise ValueError("the labels, parts and columns must each have one entry per text")
        if any(set(map(type, cells)) - {str} for cells in (self.texts, *self.columns.values())):
            raise ValueError("a text or a column's cell is not a string")
        if max(map(len, self.texts), default=0) > limits.TEXT_CHARACTERS:
            raise ValueError(f"a text exceeds the limit of {limits.TEXT_CHARACTERS:,} characters")
        names, slots = (
            {label_class.name for label_class in self.classes},
            {label_class.slot for label_class in self.classes},
        )
        if not len(names) == len(slots) == len(self.classes):
            raise ValueError("two classes have the same name or slot")
        if set(map(type, self.labels)) - {list, type(None)}:
            raise ValueError("a text's labels must be a list, or null")
        try:
            kinds = {tuple(text_labels) for text_labels in self.labels if text_labels is not None}
        except TypeError:
            raise ValueError("a label is not a string") from None
        for kind in kinds:
            if not names.issuperset(kind) or len(set(kind)) < len(kind):
                raise ValueError(f"the labels {list(kind)} are not distinct names of classes")
            if len(kind) != 1 and not self.multi_label:
                raise ValueError("a text must have just one label unless multi_label is true")
        return self


class StoredPageWork(Options):
    texts: StoredCorpus | None = None
    settings: Settings
    interventions: tuple[Intervention, ...] = ()
    new_texts: str = ""


class StoredLessonWork(Options):
    pages: dict[str, StoredPageWork] = Field(default_factory=dict)
    pins: tuple[Pin, ...] = ()
    answers: dict[Annotated[int, Field(ge=1)], Answer] = Field(default_factory=dict)
    seed: int | None = Field(default=None, ge=0, lt=2**31)
    assignment: dict[str, Any] | None = None


class StoredProject(StoredCorpus):
    settings: Settings
    interventions: tuple[Intervention, ...] = ()
    given: frozenset[str] = frozenset()
    position: tuple[Annotated[int, Field(ge=0)], Annotated[int, Field(ge=1)]]
    pins: dict[Annotated[str, Field(pattern=f"^[{PIN_NAMES}]$")], Pin] = Field(default_factory=dict)
    new_texts: str = ""
    author: str = ""
    notes: str = ""
    report: tuple[ReportItem, ...] = Field(default=(), max_length=MOST_ITEMS)
    cross_validated: bool = False
    times_unsealed: int = Field(default=0, ge=0)
    lessons: dict[str, StoredLessonWork] = Field(default_factory=dict)
    draft: dict[str, Any] | None = None

"""What is safe on disk. The unsaved mark, the question on closing and recovery all go by this."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from explorer.document.document import Document
from explorer.lessons.draft import Draft
from explorer.project.project import Project, changed_since, made_since

DRAFT = "the lesson that you are making"


class SavedFile(NamedTuple):
    path: Path
    digest: bytes | None
    """Of its content, as this window last read or wrote it."""
    intact: bool = True
    """False once something else has deleted or replaced it."""


@dataclass(frozen=True)
class Saved:
    project: Project = field(default_factory=Project)
    """As it was opened, or last saved."""
    project_file: SavedFile | None = None
    draft: Draft = field(default_factory=Draft)
    draft_file: SavedFile | None = None

    def unsaved(self, document: Document) -> list[str]:
        """The kinds of work that closing the window would lose."""
        return self.unsaved_in_project(document) + self.unsaved_in_draft(document)

    def unsaved_in_project(self, document: Document) -> list[str]:
        """The kinds of work that opening other texts would lose."""
        if self.project_file is None:
            return made_since(document.project, self.project)
        if not self.project_file.intact:
            return [f"the project, because {self.project_file.path.name} was deleted or replaced"]
        return changed_since(document.project, self.project)

    def unsaved_in_draft(self, document: Document) -> list[str]:
        lost = self.draft_file is not None and not self.draft_file.intact
        return [DRAFT] if document.draft.pages and (lost or document.draft != self.draft) else []

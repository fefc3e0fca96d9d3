"""What a student did on a lesson's goal pages."""

from explorer.explain.comparison.pins import Candidate
from explorer.lessons.loading import SetupLoader
from explorer.lessons.schema import Page
from explorer.marking.changes import added_test_copies
from explorer.marking.copies import CopyFinder
from explorer.project.project import LessonWork
from explorer.work import Work


def last_goal(loader: SetupLoader, work: LessonWork) -> Work[Candidate | None]:
    """The model that answers the lesson's last goal, on that page's own texts."""
    for number, page in [*_goal_pages(loader).items()][-1:]:
        if (answer := work.answers.get(number)) and answer.model:
            loaded = yield from loader.load(loader.setup_of(page))
            return Candidate.of(answer.model, loaded.experiment)
    return None


def copies_on_goal_pages(
    loader: SetupLoader, work: LessonWork, test_copies: CopyFinder
) -> Work[list[str]]:
    """A sentence for each page on which the student added copies of the test texts."""
    problems = []
    for number, page in _goal_pages(loader).items():
        if (kept := work.pages.get(str(number))) and kept.corpus:
            given = (yield from loader.load(loader.setup_of(page))).experiment.corpus
            if copies := (yield from added_test_copies(kept.corpus, given, test_copies)):
                problems.append(
                    f"Texts that were added on page {number} are copies or near copies of test "
                    f"texts ({copies:,} in all). The goal is judged without them."
                )
    return problems


def _goal_pages(loader: SetupLoader) -> dict[int, Page]:
    pages = loader.lesson.questions.items()
    return {number: page for number, page in pages if page.ask and page.ask.kind == "goal"}

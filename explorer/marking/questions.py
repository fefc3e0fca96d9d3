"""Marking a student's answers against the key or, without one, listing them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from explorer.corpus.class_matching import listed
from explorer.corpus.corpus import Corpus
from explorer.errors import Refusal
from explorer.experiment.experiment import Experiment
from explorer.explain.answers import RIGHT, WRONG, Verdict
from explorer.lessons.judging import expected_number, judge
from explorer.lessons.loading import SetupLoader
from explorer.lessons.schema import Lesson, Page
from explorer.marking.marks import MarkedAnswer, Question, Submission
from explorer.marking.models import described
from explorer.project.project import Answer, LessonWork
from explorer.wording import brief
from explorer.work import Work


class AnswerMarker:
    def __init__(self, key: Lesson) -> None:
        self._key, self.loader = key, SetupLoader(key)
        self._asks = {number: page.ask for number, page in key.questions.items() if page.ask}
        self.questions = [
            Question(number, None if ask.kind == "text" else _plain(ask.points))
            for number, ask in self._asks.items()
        ]

    def mark(self, row: Submission) -> Work[None]:
        work = self._work(row)
        if not work.answers:
            row.problems.append(f"It has no answers to “{self._key.title}”.")
            if others := [title for title, other in row.lessons.items() if other.answers]:
                row.problems.append(f"It has answers to {listed(others)}.")
        self.loader.seed = work.seed or 0
        for number, (page_number, points) in enumerate(self.questions, 1):
            page, answer = self._key.questions[page_number], work.answers.get(page_number)
            earned: float | None = None if points is None else 0
            if answer and answer.question and answer.question.split() != page.question.split():
                row.problems.append(
                    f"The answer to q{number} was given to another question than the key's."
                )
            feedback = "" if answer else "Not answered."
            try:
                if answer:
                    verdict = yield from judge(page, answer, self.loader)
                    earned = points if verdict.right else earned
                    feedback = yield from self._feedback(page, verdict)
            except Refusal as refusal:
                row.problems.append(f"q{number} could not be marked. {refusal}")
                earned = None
            shown = _shown(answer) if answer else ""
            row.answers[page_number] = MarkedAnswer(shown, earned, feedback)
        if strays := sorted(work.answers.keys() - self._asks.keys()):
            pages = ", ".join(map(str, strays[:8]))
            row.problems.append(f"It answers pages that ask nothing in the key: {pages}.")
        row.cells["score"] = _plain(sum(answer.earned or 0 for answer in row.answers.values()))
        row.cells["out_of"] = _plain(sum(question.points or 0 for question in self.questions))

    def _feedback(self, page: Page, verdict: Verdict) -> Work[str]:
        """The right answer and any hint for this wrong one, or how a goal was judged."""
        assert page.ask is not None
        hint = "" if verdict in (RIGHT, WRONG) else verdict.feedback
        if page.ask.kind == "number":
            expected = yield from expected_number(page, self.loader)
            value, tolerance = brief(expected.value, 6), brief(expected.tolerance, 2)
            return f"The right answer is {value} ± {tolerance}. {hint}".strip()
        if page.ask.kind == "choice" and page.ask.key:
            return f"The right answer is “{page.ask.key.right}”. {hint}".strip()
        return hint

    def report_shared_seeds(self, rows: Sequence[Submission]) -> None:
        personal = {number for number, ask in self._asks.items() if ask.personal}
        with_seed: dict[int, list[Submission]] = defaultdict(list)
        for row in rows:
            # A web page has only a few seeds, so its students may share one by chance.
            if personal & (work := self._work(row)).answers.keys() and row.kind != "answers":
                with_seed[work.seed or 0].append(row)
        for group in with_seed.values():
            for row in group if len(group) > 1 else ():
                # Students' files often have the same name, each in a folder of its own.
                others = [
                    one.path.parent.name if one.path.name == row.path.name else one.path.name
                    for one in group
                    if one is not row
                ]
                row.problems.append(
                    f"Its personal questions have the same seed as those of {listed(others, 3)}."
                )

    def _work(self, row: Submission) -> LessonWork:
        return row.lessons.get(self._key.title, LessonWork())


def list_answers(rows: Sequence[Submission]) -> list[Question]:
    """Fills in the answers to the lesson that most files answer, and returns its questions."""
    titles = Counter(title for row in rows for title, work in row.lessons.items() if work.answers)
    pages: set[int] = set()
    for title, _ in titles.most_common(1):
        for row in rows:
            answers = row.lessons.get(title, LessonWork()).answers
            row.answers = {page: MarkedAnswer(_shown(answer)) for page, answer in answers.items()}
            pages.update(answers, _pages_asked(row.lessons.get(title, LessonWork())))
            if not answers and any(work.answers for work in row.lessons.values()):
                row.problems.append(f"Its answers are to another lesson than “{title}”.")
    return [Question(page) for page in sorted(pages)]


def _pages_asked(work: LessonWork) -> list[int]:
    """So that a question which nobody answered keeps its number."""
    pages = (work.assignment or {}).get("pages")
    numbered = enumerate(pages if isinstance(pages, list) else (), 1)
    return [number for number, page in numbered if isinstance(page, dict) and page.get("ask")]


def _shown(answer: Answer) -> str:
    if answer.text or answer.model is None:
        return answer.text
    model = answer.model
    settings = described(Experiment(Corpus(), model.settings, model.interventions))
    return f"Epochs trained: {float(model.point):g}. Settings: {settings or 'the defaults'}"


def _plain(points: float) -> float:
    """Whole points are written without a decimal point."""
    rounded = round(points, 6)
    return int(rounded) if rounded == int(rounded) else rounded

"""A small homework, and ways to hand it in and to mark it."""

from fractions import Fraction

import numpy as np

from explorer.corpus import edits
from explorer.corpus.corpus import Corpus
from explorer.experiment.experiment import Experiment
from explorer.experiment.held_out import with_present_parts
from explorer.experiment.settings import Settings
from explorer.explain.comparison.pins import Pin
from explorer.lessons import library
from explorer.lessons.judging import expected_number
from explorer.lessons.loading import SetupLoader
from explorer.lessons.schema import Lesson
from explorer.marking.folder import mark_files
from explorer.project.project import Answer, LessonWork, Project
from explorer.project.storing import ProjectFile, save
from explorer.tracing.trace import Trace
from explorer.work import finish
from tests.making import sample_corpus, write_table

REVIEWS = sample_corpus("reviews")
TEST = Corpus.of(REVIEWS.texts[::5], REVIEWS.labels[::5])
GIVEN = edits.delete_texts(REVIEWS, range(0, len(REVIEWS), 5))
CHOICE = {"choices": ["up", "down"], "key": {"right": "down", "hints": {"up": "It is the other."}}}
KEY = Lesson.model_validate(
    {
        "title": "Homework 1",
        "pages": [
            {"note": "Read this first.", "setup": {"texts": "reviews"}},
            *(
                {"question": question, "ask": ask, "setup": {"texts": "reviews", "step": 30}}
                for question, ask in {
                    "Which way?": {"kind": "choice", **CHOICE},
                    "What is z?": {"kind": "number", "quantity": "score", "personal": True},
                    "Why?": {"kind": "text", "points": 5},
                    "Reach 70%.": {"kind": "goal", "goal": {"accuracy": 0.7}, "points": 2.5},
                }.items()
            ),
        ],
    }
)


def right_answers(seed):
    z = finish(expected_number(KEY.pages[2], SetupLoader(KEY, seed))).value
    return {
        2: Answer(question="Which way?", text="down"),
        3: Answer(question="What is z?", text=f"{z:.4f}"),
        4: Answer(question="Why?", text="=1+1 <b>because</b>"),
        5: Answer(question="Reach 70%.", model=Pin(settings=Settings(), position=(5, 1))),
    }


def hand_in(path, corpus=GIVEN, *, answers=None, seed=None, interventions=(), **settings):
    lessons = {KEY.title: LessonWork(answers=answers, seed=seed)} if answers else {}
    experiment = Experiment(corpus, Settings(**settings), interventions)
    path.parent.mkdir(parents=True, exist_ok=True)
    project = Project(experiment, author=path.stem.title(), lessons=lessons)
    finish(save(ProjectFile(project, Fraction(3)), path))
    return path


def write_key(folder, lesson=KEY):
    library.save(lesson, path := folder / "key.sgdlesson")
    return path


def write_texts(path, corpus=TEST):
    return write_table(path, corpus.texts, [", ".join(labels) for labels in corpus.labels])


def write_trace(path, bias_penalty=0.0):
    random = np.random.default_rng(0)
    x, y = random.poisson(0.6, (30, 8)).astype(float), random.integers(0, 2, 30)
    trace, w, b = Trace(x, y, 0.1, penalty="l2", strength=0.05), np.zeros(8), 0.0
    trace.record(w, b)
    for row in range(30):
        error = 1 / (1 + np.exp(-(x[row] @ w + b))) - y[row]
        w, b = w - 0.1 * (error * x[row] + 0.1 * w), b - 0.1 * (error + bias_penalty * b)
        trace.record(w, b, batch=row)
    trace.save(path)
    return path


def rows_in(corpus, part, **settings):
    parts = finish(with_present_parts(corpus, Settings(**settings))).parts
    return [row for row, found in enumerate(parts) if found == part]


def marked(paths, starters=(), test=()):
    """Each file's cells, by the file's name without its suffix."""
    marks = finish(mark_files(paths, starters, test))
    return {row.path.stem: marks.cells_of(row) for row in marks.submissions}

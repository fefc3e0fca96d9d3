"""A page's question, with all that the web page needs to ask it and, in practice, to check it."""

from itertools import pairwise

from explorer.explain.answers import Expected, judge_value
from explorer.explain.step.givens import given_facts, given_words
from explorer.lessons import judging
from explorer.lessons.loading import SetupLoader
from explorer.lessons.schema import Page
from explorer.project.project import Answer
from explorer.typesetting import as_html
from explorer.web.document import PALETTE, Data
from explorer.wording import number, one_line
from explorer.work import Work

SEEDS = range(1, 61)
"""A web page cannot train, so each student gets one of these."""


def question_of(page: Page, loader: SetupLoader) -> Work[Data | None]:
    """An assignment's question has no verdicts, and no number that gives its answer away."""
    if (ask := page.ask) is None:
        return None
    is_practice = not loader.lesson.assignment
    question: Data = {"kind": ask.kind, "asked": page.question, "versions": [], "choices": []}
    for choice in ask.choices:
        verdict = None
        if is_practice:
            right, feedback = yield from judging.judge(page, Answer(text=choice), loader)
            verdict = [right, html_of(feedback)]
        question["choices"].append({"text": choice, "html": html_of(choice), "verdict": verdict})
    for loader.seed in SEEDS if ask.personal else [0]:
        version: Data = {"prompt": (yield from judging.prompt_of(page, loader))}
        if ask.quantity:
            details = yield from judging.asked_step(page, loader)
            text = details.dataset.corpus.texts[details.rows[0]]
            version |= {"text": one_line(text, 600), "facts": given_facts(details)}
            version["words"] = given_words(details)
        if ask.kind == "number" and is_practice:
            expected = yield from judging.expected_number(page, loader)
            version |= {"ranges": _ranges(expected), "percentage": expected.is_percentage}
            if ask.quantity:
                version["solution"] = html_of(f"The answer is {number(expected.value, 4)}.")
        if ask.kind == "choice" and ask.key:
            version["solution"] = html_of(ask.key.right)
        question["versions"].append(version)
    return question


def html_of(text: str) -> str:
    return "".join(as_html(text, PALETTE.ink))


def _ranges(expected: Expected) -> list[list[object]]:
    """The verdict on each range of numbers, by its upper end. The last range has none."""
    tolerance = expected.tolerance + 1e-9
    centres = sorted({expected.value, -expected.value, *(slip.value for slip in expected.slips)})
    reaches = tolerance, expected.closeness
    ends = sorted(
        {centre + way * reach for centre in centres for reach in reaches for way in (-1, 1)}
        | {(one + other) / 2 for one in centres for other in centres if one != other}
    )
    ranges: list[list[object]] = []
    for low, high in pairwise([ends[0] - 1, *ends, ends[-1] + 1]):
        right, feedback = judge_value((low + high) / 2, expected)
        if ranges and ranges[-1][1] == [right, html_of(feedback)]:
            ranges.pop()
        ranges.append([high, [right, html_of(feedback)]])
    ranges[-1][0] = None
    return ranges

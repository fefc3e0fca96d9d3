"""One submission's marks as Gradescope's results.json.

The format is that of https://gradescope-autograders.readthedocs.io/en/latest/specs/.
"""

import json
from pathlib import Path
from typing import Any

from explorer.errors import Refusal
from explorer.files import replacing
from explorer.marking.marks import Marks, Submission
from explorer.wording import percent

_FULL_MARKS = 100


def write_results(marks: Marks, path: Path) -> None:
    """With several files to mark, it tells the student so in the results, and then refuses."""
    marked = [row for row in marks.submissions if row.kind]
    several = f"Gradescope takes one submission, but {len(marked):,} files could be marked."
    if len(marked) == 1:
        tests = _tests(marks, marked[0])
    elif marked:
        tests = [_receipt(f"{several} Hand in only one of them.", read=False)]
    else:
        reasons = (f"{row.path.name}: {' '.join(row.problems)}" for row in marks.submissions)
        tests = [_receipt("\n".join(reasons), read=False)]
    results = {
        "score": round(sum(test.get("score", 0) for test in tests), 6),
        # A student who saw the marks at once could try each choice in turn.
        "visibility": "after_published",
        "stdout_visibility": "hidden",
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests,
    }
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(results, indent=1), encoding="utf-8")
    if len(marked) > 1:
        raise Refusal(f"{several} Give one student's file or folder.")


def _receipt(output: str, *, read: bool) -> dict[str, Any]:
    status = "passed" if read else "failed"
    return {"name": "Your file", "status": status, "output": output, "visibility": "visible"}


def _tests(marks: Marks, row: Submission) -> list[dict[str, Any]]:
    receipt, cells = f"{row.path.name} was read.", row.cells
    if marks.questions:
        answered = sum(bool(answer.text) for answer in row.answers.values())
        receipt += f" Questions answered: {answered:,} of {len(marks.questions):,}."
    tests, details = [], [*row.problems]
    for number, (page, points) in enumerate(marks.questions, 1):
        answer = row.answers.get(page)
        output = f"Your answer: {answer.text}" if answer and answer.text else "Not answered."
        test: dict[str, Any] = {"name": f"Question {number}", "output": output}
        if points is not None:
            test |= {"score": (answer and answer.earned) or 0, "max_score": points}
        tests.append(test)
        if answer and answer.feedback:
            details.append(f"q{number}_feedback: {answer.feedback}")
    has_points = any(question.points is not None for question in marks.questions)
    if result := _result(row):
        name, output, share = result
        tests.append({"name": name, "output": output})
        if not has_points:
            tests[-1] |= {"score": round(_FULL_MARKS * share, 2), "max_score": _FULL_MARKS}
    tests = [test | {"visibility": "after_published"} for test in tests]
    details += (f"{name}: {cell}" for name, cell in cells.items() if cell != "")
    staff = {"name": "For the marker", "output": "\n".join(details), "visibility": "hidden"}
    return [_receipt(receipt, read=True), *tests, staff]


def _result(row: Submission) -> tuple[str, str, float] | None:
    """What is judged besides the questions: its name, a sentence, and the share that is right."""
    if row.kind == "trace":
        output = " ".join(row.problems) or "Every step is correct."
        return "Training loop", output, float(row.cells["trace_correct"] == "yes")
    if "test_accuracy" in row.cells:
        accuracy = float(row.cells["test_accuracy"])
        return "Test accuracy", f"The accuracy on the test set is {percent(accuracy)}.", accuracy
    return None

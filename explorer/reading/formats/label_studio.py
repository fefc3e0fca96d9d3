"""Label Studio's tasks, as flat records."""

from typing import Any

from explorer.reading import clues
from explorer.reading.table import Notes, unique_name


def is_task(record: dict[str, Any]) -> bool:
    return isinstance(record.get("data"), dict) and not any(
        clues.is_among(key, clues.TEXT_NAMES) and isinstance(value, str)
        for key, value in record.items()
    )


def fields_of(task: dict[str, Any], notes: Notes, line: int) -> dict[str, Any]:
    """The task's data, and a field for each question's choices. Predictions are never labels."""
    answers: dict[str, list[Any]] = {}
    for annotation in _objects(task.get("annotations") or task.get("completions")):
        for result in () if annotation.get("was_cancelled") else _objects(annotation.get("result")):
            value = result.get("value")
            choices = value.get("choices") if isinstance(value, dict) else None
            if isinstance(choices, list):
                question = str(result.get("from_name", "label"))
                answers.setdefault(question, []).append(choices)
            else:
                notes.add("an annotation that is not a choice of labels was left out.", line)
    fields = dict(task["data"])
    for question, (first, *others) in answers.items():
        agreed = all(set(map(str, other)) == set(map(str, first)) for other in others)
        if not agreed:
            notes.add("the annotations disagree, so the text is not labelled.", line)
        # The choice outranks any label that was imported with the text.
        if question in fields:
            fields[unique_name(f"imported {question}", fields)] = fields[question]
        fields[question] = first if agreed else None
    return fields | {key: task[key] for key in ("id", "label") if key in task and key not in fields}


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []

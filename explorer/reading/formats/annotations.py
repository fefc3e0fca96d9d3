"""What annotation tools write (Label Studio, spaCy, Prodigy), as flat records and plain labels."""

from typing import Any

from explorer.reading import clues
from explorer.reading.table import Notes, Table, unique_name

LABEL_FIELDS = (*clues.LABEL_NAMES, {"cats", "categories", "classes", "tags", "topics", "emotions"})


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


def chosen(key: str, value: dict[str, Any]) -> object:
    """The labels in an object, if it lists choices or gives each class a 0 or a 1."""
    if value.keys() == {"choices"}:
        return value["choices"]
    if all(isinstance(mark, int | float) for mark in value.values()) and clues.is_among(
        key, LABEL_FIELDS
    ):
        return [name for name, mark in value.items() if mark >= 0.5] if value else None
    return value


def apply_answers(table: Table) -> None:
    """If one label was asked about, the answer is the class. Else only accepted labels count."""
    asked = [table.names.index(name) for name in ("accept", "label") if name in table.names]
    if "answer" not in table.names:
        return
    answer = table.names.index("answer")
    if {row[answer] for row in table.rows} - {"accept", "reject", "ignore", ""}:
        return
    binary = not asked or (
        "accept" not in table.names and len({row[asked[0]] for row in table.rows} - {""}) < 2
    )
    label = answer if binary else asked[0]
    table.label_column, table.exported = label, False
    for place, row in enumerate(table.rows):
        if row[answer] == "ignore" or (row[answer] == "reject" and not binary):
            table.rows[place] = (*row[:label], "", *row[label + 1 :])
            remark = f"the answer is “{row[answer]}”, so the text is not labelled."
            table.notes.add(remark, table.lines[place])


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []

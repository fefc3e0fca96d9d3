"""What annotation tools write (Label Studio, spaCy, Prodigy), as flat records and plain labels."""

from typing import Any

from explorer.corpus.corpus import plain
from explorer.errors import message
from explorer.reading import clues
from explorer.reading.options import AmbiguousFile, ReadOptions
from explorer.reading.spellings import list_in
from explorer.reading.table import Table, unique_name

LABEL_FIELDS = (*clues.LABEL_NAMES, {"cats", "categories", "classes", "tags", "topics", "emotions"})


def is_task(record: dict[str, Any]) -> bool:
    return isinstance(record.get("data"), dict) and not any(
        clues.is_among(key, clues.TEXT_NAMES) and isinstance(value, str)
        for key, value in record.items()
    )


class Tasks:
    """Label Studio's tasks. An annotation wins over a label that was imported with the text."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.answered: dict[str, set[int]] = {}
        """For each question, the rows in which it has an annotation."""

    def flat(self, task: dict[str, Any], line: int) -> dict[str, Any]:
        """The next row's data, and a field for each question. Other records stay as they are."""
        if not is_task(task):
            return task
        fields = dict(task["data"])
        for question, (first, *others) in self._answers(task, line).items():
            self.answered.setdefault(question, set()).add(len(self.table.rows))
            agreed = all(set(map(str, other)) == set(map(str, first)) for other in others)
            if not agreed:
                self.table.notes.add("The annotations disagree, so the text is not labelled.", line)
            if question in fields:
                fields[unique_name(f"imported {question}", fields)] = fields[question]
            fields[question] = first if agreed else None
        return fields | {key: task[key] for key in ("id", "label") if key in task.keys() - fields}

    def _answers(self, task: dict[str, Any], line: int) -> dict[str, list[list[Any]]]:
        """For each question, the labels from each annotator. Predictions are never labels."""
        answers: dict[str, list[list[Any]]] = {}
        for annotation in _objects(task.get("annotations") or task.get("completions")):
            results = None if annotation.get("was_cancelled") else annotation.get("result")
            for result in _objects(results):
                if (labels := _labels_in(result.get("value"))) is not None:
                    answers.setdefault(str(result.get("from_name", "label")), []).append(labels)
                else:
                    remark = "An annotation was left out, because it is not a choice of labels."
                    self.table.notes.add(remark, line)
        return answers

    def declare_labels(self, columns: dict[str, int], options: ReadOptions) -> None:
        if not self.answered or options.label_column not in (None, *self.answered):
            return
        table = self.table
        imported = {
            name: column
            for name, column in columns.items()
            if name not in self.answered and clues.hints_at(name, clues.LABEL_NAMES)
        }
        question = options.label_column or self._main_question()
        table.label_column, table.exported = columns[question], False
        classes = _classes_in(table, columns[question])
        for name, column in imported.items():
            if name == f"imported {question}":
                return
            if classes & _classes_in(table, column):
                self._keep_imported(question, columns[question], column)
                table.notes.add(
                    f"The labels are from the annotations of “{question}”. A text with no "
                    f"annotation keeps its imported “{name}”."
                )
                return
        if imported:
            table.notes.add(
                message(
                    "The labels are from the annotations of “{question}”, not from the imported "
                    "“{imported}”. To choose, use {--label-column}.",
                    question=question,
                    imported=next(iter(imported)),
                )
            )

    def _main_question(self) -> str:
        questions = [*self.answered]
        for names in clues.LABEL_NAMES:
            questions = [name for name in questions if plain(name) in names] or questions
        if len(questions) > 1:
            listed = ", ".join(f"“{name[:40]}”" for name in questions[:20])
            raise AmbiguousFile(
                message(
                    "The annotations in {source} answer several questions: {listed}. Choose one "
                    "with {--label-column}.",
                    source=self.table.source,
                    listed=listed,
                ),
                label_column=questions[0],
            )
        return questions[0]

    def _keep_imported(self, question: str, label: int, imported: int) -> None:
        for place, row in enumerate(self.table.rows):
            if place not in self.answered[question]:
                self.table.rows[place] = (*row[:label], row[imported], *row[label + 1 :])
        if imported in self.table.nested:
            self.table.nested.add(label)


def _classes_in(table: Table, column: int) -> set[str]:
    cells = set(clues.filled(table.rows, column))
    return {plain(str(label)) for cell in cells for label in list_in(cell) or [cell]}


def _labels_in(answer: object) -> list[Any] | None:
    """The labels in the value of one of Label Studio's Choices, Rating or Taxonomy controls."""
    match answer:
        case {"choices": list(choices)}:
            return choices
        case {"rating": int(rating) | float(rating)}:
            return [f"{rating}".removesuffix(".0")]
        case {"taxonomy": list(paths)} if all(isinstance(path, list) for path in paths):
            return [" / ".join(map(str, path)) for path in paths]
    return None


def chosen(key: str, value: list[Any] | dict[str, Any]) -> object:
    """The labels in a value, if it is a single answer or gives each class a 0 or a 1."""
    answer = value[0] if isinstance(value, list) and len(value) == 1 else value
    if isinstance(answer, dict) and len(answer) == 1 and (labels := _labels_in(answer)) is not None:
        return labels
    if isinstance(value, list):
        return value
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
            remark = f"The answer is “{row[answer]}”, so the text is not labelled."
            table.notes.add(remark, table.lines[place])


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []

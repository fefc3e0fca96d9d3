"""Whether an answer is right. Practice in the window and marking both come here."""

from explorer.corpus.corpus import Part
from explorer.errors import Refusal
from explorer.experiment.assessment import assess
from explorer.experiment.training import Trained, fit
from explorer.explain import answers
from explorer.explain.answers import Expected, Slip, Verdict
from explorer.explain.comparison.pins import Candidate
from explorer.explain.step.details import StepDetails, step_details
from explorer.explain.step.quantities import TITLES, expected_of
from explorer.explain.step.working import quoted
from explorer.lessons.asking import Ask, Goal, Key
from explorer.lessons.loading import SetupLoader
from explorer.lessons.schema import Page
from explorer.project.project import Answer
from explorer.wording import counted, percent, proportion
from explorer.work import Work

_PROMPTS = {
    "score": "The score z for {name}, to three decimal places",
    "probability": "The probability of {name}, to three decimal places",
    "loss": "The loss, to three decimal places",
    "gradient": "The gradient of the weight of {word} for {name}, to three decimal places",
    "new_weight": "The new weight of {word} for {name}, to four decimal places",
}


def judge(page: Page, answer: Answer, loader: SetupLoader) -> Work[Verdict]:
    """`loader` has the lesson with its keys, and the student's seed."""
    ask = page.ask
    assert ask is not None
    if ask.kind == "text":
        return Verdict(None, "")
    if ask.kind == "choice":
        key = ask.key or Key()
        if answer.text == key.right:
            return answers.RIGHT
        return Verdict(False, key.hints.get(answer.text, answers.WRONG.feedback))
    if ask.kind == "number":
        return answers.judge_number(answer.text, (yield from expected_number(page, loader)))
    if answer.model is None:
        return Verdict(False, "No model was handed in.")
    original = (yield from loader.load(loader.setup_of(page))).experiment
    # Whatever the student did to the texts or the split, the model faces those of the page.
    run, point = Candidate.of(answer.model, original)
    try:
        return judge_goal(ask.goal or Goal(), (yield from fit(run, point)))
    except Refusal as refusal:
        return Verdict(False, str(refusal))


def prompt_of(page: Page, loader: SetupLoader) -> Work[str]:
    """The words above the box for the answer. They are plain text."""
    ask = page.ask
    assert ask is not None
    if ask.goal:
        return goal_sentences(ask.goal)
    if ask.quantity is None:
        return "Your answer"
    details = yield from asked_step(page, loader)
    name = details.problem.columns[details.column]
    return _PROMPTS[ask.quantity].format(name=quoted(name), word=quoted(details.words.name))


def goal_sentences(goal: Goal) -> str:
    sentences = []
    if goal.accuracy is not None:
        sentences.append(f"Reach a validation accuracy of at least {percent(goal.accuracy)}.")
    if goal.macro_f1 is not None:
        sentences.append(f"Reach a validation macro F1 of at least {proportion(goal.macro_f1)}.")
    if goal.most_weights is not None:
        sentences.append(f"Use at most {counted(goal.most_weights, 'non-zero weight')}.")
    return " ".join(sentences)


def expected_number(page: Page, loader: SetupLoader) -> Work[Expected]:
    ask = page.ask
    assert ask is not None
    if ask.quantity is None:
        return _from_key(ask)
    if expected := expected_of((yield from asked_step(page, loader)), ask.quantity):
        return expected
    raise Refusal(f"The step on this page does not have {TITLES[ask.quantity]}.")


def asked_step(page: Page, loader: SetupLoader) -> Work[StepDetails]:
    """As the page shows it, whatever the student has changed since."""
    setup = loader.setup_of(page)
    snapshot, scene = (yield from loader.snapshot(setup)), setup.scene
    if snapshot is None or snapshot.record is None:
        raise Refusal("This page asks about a step, but its run has not taken a step yet.")
    chosen = scene.step_text, scene.step_column, scene.step_word
    return step_details(snapshot, *chosen, unit=scene.step_unit)


def judge_goal(goal: Goal, trained: Trained) -> Verdict:
    found = assess(trained, Part.VALIDATION)
    if found is None:
        return Verdict(False, "The model has no validation texts to be scored on.")
    weights = trained.model.size - trained.model.zeros
    checks: list[tuple[bool, str]] = []
    if goal.accuracy is not None:
        figures = f"{percent(found.accuracy)}, and the goal is at least {percent(goal.accuracy)}"
        checks.append(
            (found.accuracy >= goal.accuracy - 1e-12, f"The validation accuracy is {figures}.")
        )
    if goal.macro_f1 is not None:
        least = proportion(goal.macro_f1)
        figures = f"{proportion(found.macro_f1)}, and the goal is at least {least}"
        checks.append(
            (found.macro_f1 >= goal.macro_f1 - 1e-12, f"The validation macro F1 is {figures}.")
        )
    if goal.most_weights is not None:
        figures = f"{weights:,}, and the goal is at most {goal.most_weights:,}"
        checks.append(
            (weights <= goal.most_weights, f"The number of non-zero weights is {figures}.")
        )
    reached = all(holds for holds, _ in checks)
    opening = "You have reached the goal." if reached else "You have not reached the goal yet."
    return Verdict(reached, " ".join([opening, *(sentence for _, sentence in checks)]))


def _from_key(ask: Ask) -> Expected:
    if fault := ask.fault():
        raise Refusal(f"This question cannot be checked. {fault}")
    key = ask.key or Key()
    tolerance = answers.last_place(key.right) if key.tolerance is None else key.tolerance
    slips = [Slip(answers.read_number(typed), hint) for typed, hint in key.hints.items()]
    return Expected(answers.read_number(key.right), tolerance, slips, "%" in key.right)


def with_choices(page: Page, *, told: bool) -> str:
    """The question as it is put on a slide or on paper. Once `told`, the wrong choices go."""
    if (ask := page.ask) is None:
        return page.question
    lines = [
        f"**{letter}.** {choice}"
        for letter, choice in zip("ABCDEFGHIJ", ask.choices, strict=False)
        if not (told and ask.key) or choice == ask.key.right
    ]
    return "\n".join([page.question, *lines, goal_sentences(ask.goal) if ask.goal else ""]).strip()

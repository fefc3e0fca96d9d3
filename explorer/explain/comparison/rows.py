"""The rows that are compared, and what is said of them."""

from collections.abc import Sequence
from typing import NamedTuple

from explorer.engine.settings import METRIC_NAMES, Metric
from explorer.experiment.assessment import Assessment
from explorer.experiment.cross_validation import CrossValidation
from explorer.experiment.uncertainty import NOISE
from explorer.explain.comparison.pins import Candidate, Outcome, differing_settings
from explorer.explain.notation import notation_of
from explorer.explain.scores import score_text
from explorer.wording import brief, counted, one_line, setting_value

NOW, BASELINE = "Now", "Baseline"


class ComparedRow(NamedTuple):
    key: str
    """A pin's letter, `NOW` or `BASELINE`."""
    words: str
    colour: str
    """Its name in the theme, as in a chart."""
    candidate: Candidate | None = None
    outcome: Outcome | None = None
    validation: Assessment | None = None
    folded: CrossValidation | None = None
    refusal: str = ""
    """Why the model could not be trained."""

    @property
    def title(self) -> str:
        return f"{self.key}: {self.words}"


class RowScore(NamedTuple):
    """A row's figures on the texts that all the rows are scored on."""

    row: ComparedRow
    assessment: Assessment
    interval: tuple[float, float] | None
    """None until it has been worked out."""


def distinct(rows: Sequence[ComparedRow]) -> list[ComparedRow]:
    """Without the model in use, if it is one of the other rows."""
    kept = {row.candidate.key for row in rows if row.key != NOW and row.candidate}
    return [
        row for row in rows if not (row.key == NOW and row.candidate and row.candidate.key in kept)
    ]


def comparable(rows: Sequence[ComparedRow]) -> list[tuple[ComparedRow, Assessment]]:
    """The rows that can be compared, all on the same texts: the folds', once there are any."""
    if any(row.folded for row in rows):
        return [(row, row.folded.overall) for row in rows if row.folded]
    return [(row, row.validation) for row in rows if row.validation]


_PHRASES = {
    "loss": "{} loss",
    "output": "{}",
    "penalty": "{} penalty",
    "strength": "λ = {}",
    "learning_rate": "η = {}",
    "batch_size": "batch size {}",
    "epochs": "{} epochs",
    "add_k": "k = {}",
    "momentum": "β = {}",
    "hidden": "{} hidden units",
    "activation": "{}",
    "schedule": "{} schedule",
    "class_weight": "{} class weights",
    "stem": "{} stems",
}


def description(
    candidate: Candidate, among: Sequence[Candidate], notation: object, texts: int
) -> str:
    """The model's name, and whatever else sets it apart from the others."""
    settings = candidate.experiment.settings
    written = notation_of(notation, texts, plain=candidate.experiment.plain)
    words = [candidate.learner.model_title(settings, settings.output)]
    in_the_name = {"optimiser"} if settings.hidden else {"optimiser", "loss"}
    if candidate.learner.has_steps and settings.loss == "cross-entropy" and not settings.hidden:
        in_the_name.add("output")
    for name in differing_settings(settings, [other.experiment.settings for other in among]):
        value, plain = written.setting(name, getattr(settings, name)), name.replace("_", " ")
        if name in in_the_name or (name, value) in (("hidden", 0), ("class_weight", "none")):
            continue
        if name == "average":
            words.append("weights averaged" if value else "weights not averaged")
        elif value in (None, "", "none", ()) or value is False:
            words.append(f"no {plain}")
        elif name == "word_lists":
            words.append(counted(len(value), "word list"))
        elif name == "pattern":
            words.append(counted(len(value), "pattern"))
        elif value is True:
            words.append(plain)
        else:
            phrase = written.plain(_PHRASES.get(name, f"{plain} {{}}"))
            words.append(phrase.format(one_line(setting_value(value), 30)))
    if candidate.learner.has_steps:
        if changes := candidate.experiment.interventions:
            words.append(f"changed at step {', '.join(f'{change.step:,}' for change in changes)}")
        if candidate.untrained:
            words.append("not trained yet")
        elif candidate.point < settings.epochs:
            epochs = brief(float(candidate.point), 3)
            words.append("after 1 epoch" if epochs == "1" else f"after {epochs} epochs")
    return ", ".join(words)


def _in_sentence(key: str) -> str:
    """What a row is called within a sentence."""
    return {NOW: "the current model", BASELINE: "the baseline"}.get(key, f"model {key}")


def _as_subject(key: str) -> str:
    """What a row is called at the start of a sentence."""
    name = _in_sentence(key)
    return name[0].upper() + name[1:]


def summary_of_best(best: RowScore, p_values: dict[str, float], metric: Metric) -> str:
    """A row is called best only if it beats every other by more than chance would."""
    kind = "cross-validated text" if best.row.folded else "validation text"
    texts, name = counted(len(best.assessment), kind), METRIC_NAMES[metric]
    leader = _as_subject(best.row.key)
    if close := [_in_sentence(key) for key, p in p_values.items() if p > NOISE]:
        *others, last = close
        rivals = f"{', '.join(others)} and {last}" if others else last
        return (
            f"There is no clear winner on {texts}. No row has a higher {name} than "
            f"{_in_sentence(best.row.key)}, but any difference from {rivals} could be due to "
            "chance."
        )
    return (
        f"{leader} is the best on {texts}. Its {name} is higher than that of every other row, "
        "and the difference is unlikely to be due to chance."
    )


def verdict(one: RowScore, other: RowScore, p: float, metric: Metric) -> str:
    if other.assessment.by(metric) > one.assessment.by(metric):
        one, other = other, one
    first, second = one.assessment, other.assessment
    leader, ahead = _as_subject(one.row.key), _in_sentence(one.row.key)
    behind, texts = _in_sentence(other.row.key), counted(len(first), "text")
    wins, losses = (first.right & ~second.right).sum(), (second.right & ~first.right).sum()
    if metric == "accuracy":
        if not wins + losses:
            return f"There is no difference. {leader} and {behind} get the same texts right."
        test = "McNemar's test"
        evidence = (
            f"Out of {texts}, {ahead} gets {wins:,} right that {behind} gets wrong. "
            f"The opposite happens on {counted(int(losses), 'text')}."
        )
    else:
        test = "paired bootstrap test"
        evidence = (
            f"On {texts}, {ahead} has a macro F1 of {score_text(first.macro_f1, metric)}, and "
            f"{behind} has {score_text(second.macro_f1, metric)}."
        )
    if p > NOISE:
        return (
            f"Neither model is clearly better. {evidence} This difference could be due to "
            f"chance ({test}, p = {brief(p, 2)})."
        )
    return (
        f"{leader} is better. {evidence} This difference is unlikely to be due to chance "
        f"({test}, p = {brief(p, 2)})."
    )

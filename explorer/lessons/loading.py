"""From a lesson's setup to the experiment that it describes, and back."""

from fractions import Fraction
from typing import NamedTuple

from explorer import limits
from explorer.corpus.corpus import Corpus
from explorer.experiment import samples
from explorer.experiment.experiment import Experiment
from explorer.experiment.run_cache import RunCache
from explorer.experiment.settings import Settings
from explorer.experiment.snapshot import Snapshot
from explorer.explain.comparison.pins import PIN_NAMES, Candidate, Pin
from explorer.explain.step.quantities import PHASE_OF
from explorer.lessons.scene import SceneChoices
from explorer.lessons.schema import Lesson, Moment, Page, Setup
from explorer.project.project import Project
from explorer.project.storing import corpus_from
from explorer.work import Work


class LoadedSetup(NamedTuple):
    setup: Setup
    experiment: Experiment
    point: Fraction
    pins: list[Pin]

    @property
    def project(self) -> Project:
        return Project(self.experiment, dict(zip(PIN_NAMES, self.pins, strict=False)))


class SetupLoader:
    """Gives the same corpus each time that its name comes, so that a reveal leaves a ghost."""

    def __init__(self, lesson: Lesson, seed: int = 0) -> None:
        """`seed` is the student's own, for the personal questions."""
        self.lesson, self.seed = lesson, seed
        self._texts: dict[str, tuple[Corpus, Settings]] = {}
        self._cache = RunCache()

    def setup_of(self, page: Page, *, revealed: bool = False) -> Setup:
        """A number that is asked of the step is hidden until the reveal."""
        setup, ask = page.revealed if revealed else page.setup, page.ask
        if ask is None or ask.quantity is None:
            return setup
        scene = SceneChoices(
            tab="train", look="step", step_phase=PHASE_OF[ask.quantity], quiz=not revealed
        )
        # The other notations scale the gradient.
        scene = scene.then(SceneChoices(notation=None))
        settings = {"seed": self.seed, "shuffle": True} if ask.personal else {}
        setup = setup.then(Setup(settings=settings, scene=scene))
        return setup if setup.step or setup.epochs_done else setup.changed(step=1)

    def snapshot(self, setup: Setup) -> Work[Snapshot | None]:
        loaded = yield from self.load(setup)
        return (yield from self._cache.frame(loaded.experiment, loaded.point)).snapshot

    def load(self, setup: Setup) -> Work[LoadedSetup]:
        """Each pinned run has the setup's settings, with its own changes."""
        if setup.texts not in self._texts:
            stored = self.lesson.texts.get(setup.texts)
            found = (
                (corpus_from(stored), Settings())
                if stored
                else samples.Sample.named(setup.texts).load()
            )
            self._texts[setup.texts] = found
        corpus, settings = self._texts[setup.texts]
        settings, pins = settings.changed(**setup.settings), []
        for moment in setup.pins:
            run = Experiment(corpus, settings.changed(**moment.settings), moment.interventions)
            pins.append(Candidate(run, (yield from self._point(run, moment))).pinned())
        experiment = Experiment(corpus, settings, setup.interventions)
        return LoadedSetup(setup, experiment, (yield from self._point(experiment, setup)), pins)

    def _point(self, experiment: Experiment, moment: Moment) -> Work[Fraction]:
        point = Fraction(str(moment.epochs_done))
        # A whole number of texts, such as a third of an epoch, has no exact decimal.
        if float(exact := point.limit_denominator(limits.TEXTS)) == moment.epochs_done:
            point = exact
        if moment.step is not None and (
            problem := (yield from self._cache.dataset(experiment)).problem
        ):
            point = experiment.plan(problem).epochs_at(moment.step)
        return min(point, Fraction(experiment.settings.epochs))


def in_full(setup: Setup, lesson: Lesson) -> Setup:
    """With every setting spelt out, so that it no longer depends on its sample's."""
    sample_settings = (
        {} if setup.texts in lesson.texts else samples.Sample.named(setup.texts).settings
    )
    settings = Settings().changed(**sample_settings | setup.settings).model_dump()
    pins = [pin.changed(settings=settings | pin.settings) for pin in setup.pins]
    return setup.changed(settings=settings, pins=pins)


def settings_at_issue(page: Page, lesson: Lesson) -> tuple[str, ...]:
    """The one that the page points at, and those that its reveal changes."""
    before, after = (
        Settings(**in_full(setup, lesson).settings) for setup in (page.setup, page.revealed)
    )
    changed = before.differences(after) if page.setup.texts == page.revealed.texts else set()
    names = (name for name in Settings.model_fields if name in changed)
    named = dict.fromkeys([page.point_at, *names])
    return tuple(name for name in named if name in Settings.model_fields and name not in page.hide)


def sample_name(corpus: Corpus) -> str | None:
    """The sample that `corpus` is, if it is one still."""
    for sample in map(samples.Sample.named, samples.NAMES):
        if sample.title == corpus.name:
            sample_corpus = sample.load()[0]
            if (sample_corpus.texts, sample_corpus.labels, sample_corpus.classes) == (
                corpus.texts,
                corpus.labels,
                corpus.classes,
            ):
                return sample.name
    return None

"""Commands on the rows of the Compare tab."""

from collections.abc import Hashable, Mapping
from typing import Any

from explorer.document.document import Document
from explorer.experiment.experiment import Experiment, for_whole_run
from explorer.explain.comparison.pins import MOST_PINS, PIN_NAMES, Pin
from explorer.gui.state.state import State
from explorer.maps.settings import MapSettings

_WHAT = "the rows of Compare"


def _with_more(pins: Mapping[str, Pin], *added: Pin) -> dict[str, Pin]:
    free = [letter for letter in PIN_NAMES if letter not in pins]
    return dict(sorted({**pins, **dict(zip(free, added, strict=False))}.items()))


def add(state: State, *pins: Pin) -> None:
    if left_out := max(0, len(state.pins) + len(pins) - MOST_PINS):
        state.tell(f"Compare holds at most {MOST_PINS} rows, so {left_out} could not be added.")
    state.do(_WHAT, lambda d: d.with_shown(pins=_with_more(d.shown.pins, *pins)))


def revise(state: State, letter: str, gesture: Hashable = None, **changes: Any) -> None:
    def revised(document: Document) -> Document:
        pins = document.shown.pins
        return document.with_shown(pins={**pins, letter: pins[letter].changed(**changes)})

    if letter in state.pins:
        state.do(f"row {letter}", revised, gesture)


def remove(state: State, letter: str) -> None:
    kept = {other: pin for other, pin in state.pins.items() if other != letter}
    state.do(_WHAT, lambda document: document.with_shown(pins=kept))


def use(state: State, experiment: Experiment, *kept: Pin) -> None:
    """Another model in use. The one that was in use can be `kept` as a row."""
    pins = _with_more(state.pins, *kept)
    state.do("the model", lambda document: document.with_shown(experiment=experiment, pins=pins))


def set_cross_validated(state: State, wanted: bool) -> None:
    state.do("cross-validation", lambda document: document.with_shown(cross_validated=wanted))


def change_every_row(state: State, **changes: Any) -> None:
    """Change the model in use and all the rows, and give them the same map."""

    def changed(document: Document) -> Document:
        experiment = for_whole_run(document.shown.experiment, changes)
        shared = dict(experiment.settings.only(MapSettings)) | changes
        pins = {
            letter: pin.changed(settings=pin.settings.changed(**shared), accuracy=None)
            for letter, pin in document.shown.pins.items()
        }
        return document.with_shown(experiment=experiment, pins=pins)

    state.do(_WHAT, changed)

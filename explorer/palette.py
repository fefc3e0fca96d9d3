"""The colours, and the shapes of the classes' marks. The window and the web pages share them."""

import math
from dataclasses import dataclass

from explorer.corpus.corpus import LabelClass

WASH = 0.13
"""How much of its class's colour a region has."""
BANDS = [math.log(p / (1 - p)) for p in (0.5, 0.6, 0.7, 0.8, 0.9)]
"""The scores at which a region gets a shade deeper."""


@dataclass(frozen=True)
class Palette:
    window: str = "#eef0f5"
    card: str = "#ffffff"
    sunken: str = "#eef0f5"
    """Grooves, and the bed of a row of choices."""
    line: str = "#d9dde7"
    ink: str = "#1a2030"
    muted: str = "#596379"
    faint: str = "#a5adbf"
    accent: str = "#5443d6"
    on_accent: str = "#ffffff"
    accent_wash: str = "#ebe8fc"
    danger: str = "#b42318"
    danger_wash: str = "#fdecea"
    success: str = "#17692f"
    glow: str = "#ffd400"
    """Behind the texts that a step moved."""
    # Okabe and Ito's colour-blind-safe set, without its yellow, then four of Paul Tol's.
    classes: tuple[str, ...] = (
        *("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
        *("#882255", "#999933", "#332288", "#117733"),
    )
    series: tuple[str, ...] = (
        "#5443d6",
        "#00898f",
        "#c2317a",
        "#8a6d00",
        "#5b7083",
        "#4a8a1c",
        "#c4491b",
        "#1668b8",
        "#8b3fa8",
        "#7a5230",
    )
    """For lines that stand for something other than a class."""

    def colour(self, name: str | LabelClass) -> str:
        """The code of a class's colour, or of one of those above. A code stays as it is."""
        if isinstance(name, LabelClass):
            return self.class_colour(name)
        if name.startswith("series "):
            return self.series[int(name.removeprefix("series "))]
        return name if name.startswith("#") else str(getattr(self, name))

    def class_colour(self, label_class: LabelClass | None) -> str:
        """Grey stands for no class."""
        if label_class is None:
            return self.faint
        return label_class.colour or self.classes[label_class.slot % len(self.classes)]


def band_share(shade: int) -> float:
    return 0.05 + 0.036 * shade


def mixed(ground: str, colour: str, share: float) -> str:
    """`colour` washed over `ground`, as an opaque colour."""
    pairs = zip(bytes.fromhex(ground[1:]), bytes.fromhex(colour[1:]), strict=True)
    return "#" + bytes(round(under + share * (over - under)) for under, over in pairs).hex()


# After the circle: corners, turn in degrees, radius, and the radius of every other corner as a
# share of that. Nine shapes and ten colours give ninety classes a mark of their own.
_POLYGONS = (
    (4, 45, 1.25, 1),
    (3, 0, 1.35, 1),
    (4, 0, 1.3, 1),
    (3, 180, 1.35, 1),
    (10, 0, 1.45, 0.5),
    (5, 0, 1.15, 1),
    (8, 0, 1.5, 0.42),
    (3, 90, 1.35, 1),
)


def _corners(corners: int, turn: float, radius: float, dent: float) -> list[float]:
    places = []
    for corner in range(corners):
        angle = math.radians(turn + 360 * corner / corners)
        reach = radius * (dent if corner % 2 else 1)
        places += [round(reach * math.sin(angle), 4), round(-reach * math.cos(angle), 4)]
    return places


SHAPES = [[], *(_corners(*polygon) for polygon in _POLYGONS)]
"""Each has its corners as x, y, x, y and so on, with y downwards. The circle has none."""

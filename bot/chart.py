"""Draw what a place's reviewers say, as a picture for a phone."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from io import BytesIO

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike

from bot.wording.phrases import sentence_case
from index.needs import need_label
from index.results import Pick
from nlp.aspects import ASPECTS
from nlp.words import Floats

# Told apart with any kind of colour blindness.
FOR, AGAINST, INK = "#2a7fb8", "#e07b39", "#333333"
# In inches: across, and then down.
WIDTH, LABELS_END, MIDDLE, LONGEST_BAR, GAP = 5.4, 1.3, 3.35, 1.5, 0.06
HEADING, ROW, BAR, BASELINE = 0.95, 0.36, 0.24, 0.175
DPI, POINTS = 140, 11
_QUICKLY = {"compress_level": 1}

# A height in rows, a label, and the reviewers for and against.
Row = tuple[float, str, int, int]


def chart_of(pick: Pick) -> bytes | None:
    """Bars of reviewers for and against each sub-topic and diet. None if there are none."""
    rows: list[Row] = [
        (n, ASPECTS[score.aspect].label, score.praise, score.blame)
        for n, score in enumerate(pick.aspects)
    ]
    below = len(rows) + 0.5 * bool(rows)
    for n, found in enumerate(e for e in pick.evidence if e.good + e.bad):
        rows.append((below + n, sentence_case(need_label(found.need)), found.good, found.bad))
    return _drawn(rows) if rows else None


def _drawn(rows: Sequence[Row]) -> bytes:
    inches = HEADING + ROW * (rows[-1][0] + 1)
    figure = Figure(figsize=(WIDTH, inches), dpi=DPI)
    from_the_top = Affine2D().scale(1, -1).translate(0, inches) + figure.dpi_scale_trans
    # As one collection of outlines, it is drawn in a fifth of the time that axes and texts take.
    paths, colours = zip(*_shapes(rows, inches), strict=True)
    figure.add_artist(PathCollection(paths, facecolors=colours, transform=from_the_top))
    picture = BytesIO()
    FigureCanvasAgg(figure).print_png(picture, pil_kwargs=_QUICKLY)  # type: ignore[no-untyped-call]
    return picture.getvalue()


def _shapes(rows: Sequence[Row], inches: float) -> Iterator[tuple[Path, ColorType]]:
    # The place's name is in the message: fonts here cannot draw every script.
    yield _text("What reviewers say", WIDTH / 2, 0.3, side=0, weight="bold"), INK
    for label, side, colour in (("against", -1, AGAINST), ("for", 1, FOR)):
        yield _text(f"reviewers {label}", MIDDLE + side * GAP, 0.66, side, weight="bold"), colour
    for height, label, praise, blame in rows:
        top, total = HEADING - 0.1 + ROW * height, praise + blame
        yield _text(label, LABELS_END, top + BASELINE, side=-1), INK
        for count, side, colour in ((blame, -1, AGAINST), (praise, 1, FOR)):
            if count:
                end = MIDDLE + side * LONGEST_BAR * count / total
                # A share of two reviewers should not look as solid as a share of fifty.
                yield _box(MIDDLE, end, top, top + BAR), (colour, min(1, 0.35 + total / 12))
                yield _text(str(count), end + side * GAP, top + BASELINE, side), INK
    yield _box(MIDDLE - 0.007, MIDDLE + 0.007, 0.5, inches - 0.1), INK


def _box(left: float, right: float, top: float, bottom: float) -> Path:
    return Path([(left, top), (right, top), (right, bottom), (left, bottom)])


def _text(text: str, x: float, baseline: float, side: int, weight: str = "normal") -> Path:
    """To the left of `x` if `side` is -1, to its right if 1, and centred on it if 0."""
    points, codes = _outline(text, weight)
    return Path(points + np.array([x + (side - 1) / 2 * points[:, 0].max(), baseline]), codes)


@lru_cache(maxsize=4096)
def _outline(text: str, weight: str) -> tuple[Floats, ArrayLike | None]:
    outline = TextPath((0, 0), text, POINTS, FontProperties(weight=weight))
    return outline.vertices * np.array([1, -1]) / 72, outline.codes

"""Draw what a place's reviewers say, as a picture for a phone."""

from functools import lru_cache
from io import BytesIO

from matplotlib.figure import Figure

from bot.wording.phrases import sentence_case
from index.needs import need_label
from index.results import Pick
from nlp.aspects import ASPECTS

# Told apart with any kind of colour blindness.
FOR, AGAINST, INK = "#2a7fb8", "#e07b39", "#333333"


def chart_of(pick: Pick) -> bytes | None:
    """Bars of reviewers for and against each sub-topic and diet. None if there are none."""
    groups = [
        [(ASPECTS[score.aspect].label, score.praise, score.blame) for score in pick.aspects],
        [
            (sentence_case(need_label(e.need)), e.good, e.bad)
            for e in pick.evidence
            if e.good + e.bad
        ],
    ]
    rows = [
        (height + 0.5 * (number > 0 and bool(groups[0])), *row)
        for height, (number, row) in enumerate((n, row) for n, g in enumerate(groups) for row in g)
    ]
    return _drawn(tuple(rows)) if rows else None


@lru_cache(maxsize=512)
def _drawn(rows: tuple[tuple[float, str, int, int], ...]) -> bytes:
    """Each row is a height, a label, and the reviewers for and against."""
    heights, labels, praise, blame = zip(*rows, strict=True)
    totals = [good + bad for good, bad in zip(praise, blame, strict=True)]
    inches = 1.0 + 0.36 * (heights[-1] + 1)
    figure = Figure(figsize=(5.4, inches), dpi=160)
    axes = figure.add_axes((0.24, 0.1 / inches, 0.73, 1 - 0.95 / inches))
    for counts, sign, colour, name in ((blame, -1, AGAINST, "against"), (praise, 1, FOR, "for")):
        shares = [sign * count / total for count, total in zip(counts, totals, strict=True)]
        bars = axes.barh(heights, shares, 0.66, color=colour, label=f"reviewers {name}")
        for bar, total in zip(bars, totals, strict=True):
            # A share of two reviewers should not look as solid as a share of fifty.
            bar.set_alpha(min(1, 0.35 + total / 12))
        axes.bar_label(bars, [str(count or "") for count in counts], padding=3, color=INK)
    axes.axvline(0, color=INK, linewidth=0.6)
    axes.set(xlim=(-1.2, 1.2), ylim=(heights[-1] + 0.6, -0.6), xticks=[])
    axes.set_yticks(heights, labels, fontsize=11, color=INK)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    legend = axes.legend(loc="lower center", bbox_to_anchor=(0.47, 1), ncols=2, frameon=False)
    for handle in filter(None, legend.legend_handles):
        handle.set_alpha(1)
    # The place's name is in the message: fonts here cannot draw every script.
    figure.suptitle("What reviewers say", y=1 - 0.15 / inches, weight="bold", color=INK)
    picture = BytesIO()
    figure.savefig(picture, format="png", pil_kwargs={"compress_level": 1})
    return picture.getvalue()

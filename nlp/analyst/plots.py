"""Draw a comparison's plots."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import log_softmax
from sklearn.metrics import ConfusionMatrixDisplay, roc_auc_score, roc_curve

from nlp.analyst.compare import Result, measures_for, trial
from nlp.analyst.examples import Examples
from nlp.analyst.pipelines import Recipe

FEATURES, FOLDS = (100, 1000, 10_000, 100_000), (2, 3, 5, 10)
TEXTS_FOR_CURVES = 5000
PLOTS = ("confusion", "roc", "features", "folds")


def draw(best: Result, examples: Examples, seed: int, folder: Path) -> None:
    labels = np.concatenate(best.labels)
    scores = log_softmax(np.vstack(best.scores), axis=1)
    # Two dollar signs would be read as mathematics.
    classes = [name.replace("$", r"\$") for name in examples.classes]
    with _plot(folder, "confusion", f"{best.name}: share of each true class") as axes:
        ConfusionMatrixDisplay.from_predictions(
            labels,
            scores.argmax(axis=1),
            labels=range(len(classes)),
            display_labels=classes,
            normalize="true",
            values_format=".2f",
            cmap="Blues",
            ax=axes,
        )
    with _plot(folder, "roc", f"{best.name}: each class against the rest") as axes:
        for number in np.unique(labels)[1 if len(classes) == 2 else 0 :]:
            area = roc_auc_score(labels == number, scores[:, number])
            curve = roc_curve(labels == number, scores[:, number])[:2]
            axes.plot(*curve, label=f"{classes[number]} (AUC {area:.3f})")
        axes.plot([0, 1], [0, 1], ":", color="grey")
        axes.set(xlabel="False positive rate", ylabel="True positive rate")
        axes.legend()

    sample = examples.only(
        np.random.default_rng(seed).permutation(len(examples))[:TEXTS_FOR_CURVES]
    )
    measure = measures_for(examples)[0]
    title = f"{Recipe().name}, on {len(sample):,} texts"
    possible = [folds for folds in FOLDS if folds <= np.unique_counts(sample.labels).counts.min()]
    with _plot(folder, "features", title) as axes:
        results = [trial("", Recipe(best=most), sample, 2, seed, np.inf) for most in FEATURES]
        _curve(axes, FEATURES, results, measure)
        axes.set(xscale="log", xlabel="Features kept by chi-square")
    with _plot(folder, "folds", title) as axes:
        results = [trial("", Recipe(), sample, folds, seed, np.inf) for folds in possible]
        _curve(axes, possible, results, measure)
        axes.set(xlabel="Folds", xticks=possible)


def _curve(axes: Axes, values: Sequence[int], results: Sequence[Result], measure: str) -> None:
    axes.plot(values, [result.mean(measure) for result in results], marker="o")
    for value, result in zip(values, results, strict=True):
        folds = result.by_fold(measure)
        axes.scatter([value] * len(folds), folds, s=8, color="grey")
    axes.set(ylabel=f"{measure}: the mean, and each fold")


@contextmanager
def _plot(folder: Path, name: str, title: str) -> Iterator[Axes]:
    figure = Figure(figsize=(6, 4.5), dpi=120, layout="constrained")
    yield figure.add_subplot(title=title)
    figure.savefig(folder / f"{name}.png")

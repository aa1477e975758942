"""What `goodfork compare` and `goodfork topics` read and print."""

import sys
from argparse import Namespace
from itertools import product
from pathlib import Path, PurePosixPath

import numpy as np
from joblib import Parallel, delayed

from bot.startup import corpus_to_serve
from bot.terminal import harmless
from db.errors import DataError
from db.importing.files import UNREADABLE, files_in, members_of
from index.guide import Guides
from index.home import Corpus
from index.predictor_build import graded_texts, voted_texts
from nlp.analyst import compare as comparing
from nlp.analyst.examples import Examples
from nlp.analyst.pipelines import tagger
from nlp.analyst.plots import PLOTS, draw
from nlp.analyst.topics import FINDINGS, TopicFinder
from nlp.predictors.model import STARS, VOTES
from scripts.settings import open_home

MOST_EXAMPLES, FEWEST_EXAMPLES, FEWEST_OF_A_CLASS = 400_000, 50, 10
PLACES_SHOWN, PRIOR_REVIEWS = 3, 5


def compare(args: Namespace) -> None:
    corpus = corpus_to_serve(open_home())
    manifest = Guides(corpus).current().manifest
    examples = _examples(corpus, args.target, args.votes or manifest.models.enough_votes)
    counts = np.unique_counts(examples.labels).counts
    if len(examples) < FEWEST_EXAMPLES or (counts >= max(FEWEST_OF_A_CLASS, args.folds)).sum() < 2:
        raise DataError(f"{args.target} has too few labelled texts, or only one class of them.")
    if args.glove and not args.glove.is_file():
        raise DataError(f"No such file: {args.glove}")
    every = comparing.candidates(corpus.folder / manifest.models.embedding, args.glove)
    names = _chosen(list(every), args.only)
    args.out.mkdir(parents=True, exist_ok=True)
    settings = examples, args.folds, args.seed, args.seconds
    tasks = (delayed(comparing.trial)(name, every[name], *settings) for name in names)
    results = []
    try:
        for result in Parallel(2, return_as="generator")(tasks):
            print(f"Tried {result.name}", file=sys.stderr)
            results.append(result)
    except ValueError as error:
        raise DataError(f"A candidate could not be fitted: {error}") from error
    measures = comparing.measures_for(examples)
    results.sort(key=lambda result: -result.mean(measures[0]))
    rows = [["Candidate", *measures, "Trained on", "Tested on", "Seconds a fit"], ["---"] * 6]
    rows += (
        [
            r.name,
            *(f"{r.mean(measure):.3f}" for measure in measures),
            *(f"{count:,}" for count in (r.trained_on, sum(map(len, r.labels)))),
            f"{r.seconds:.1f}",
        ]
        for r in results
    )
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    (args.out / "table.md").write_text(table, "utf-8")
    print(table, flush=True)
    draw(results[0], examples, args.seed, args.out)
    print(f"Wrote table.md, {', '.join(f'{name}.png' for name in PLOTS)} in {args.out}")


def _chosen(names: list[str], wanted: list[str]) -> list[str]:
    for word in wanted:
        if not any(word in name for name in names):
            raise DataError(f"No candidate's name holds {word!r}. They are: {', '.join(names)}.")
    names = [n for n in names if n == comparing.MAJORITY or any(w in n for w in wanted or [""])]
    try:
        if any("tagged" in name for name in names):
            tagger()
        return names
    except LookupError:
        print(
            "Leaving out the part-of-speech filter, for want of NLTK's tagger data.",
            file=sys.stderr,
        )
        return [name for name in names if "tagged" not in name]


def _examples(corpus: Corpus, target: str, enough: int) -> Examples:
    if target == "stars":
        return Examples(*graded_texts(corpus.catalogue, MOST_EXAMPLES), [*map(str, STARS)])
    if target in VOTES:
        texts, votes = voted_texts(corpus.catalogue, MOST_EXAMPLES)
        kind = VOTES.index(target)
        classes = ["fewer", f"{enough} or more"]
        return Examples(texts, (votes[:, kind] >= enough).astype(int), classes, votes, kind, enough)
    labelled = []
    for file in files_in([Path(target)]):
        try:
            with file.open("rb") as stream:
                labelled += [
                    (
                        PurePosixPath(member.name).parent.name,
                        member.stream.read().decode("utf-8-sig"),
                    )
                    for member in members_of(file.as_posix(), stream)
                    if member.suffix == ".txt"
                ]
        except (UnicodeDecodeError, *UNREADABLE) as error:
            raise DataError(f"{file}: {error}") from None
    labelled.sort()
    folders, numbers = np.unique([label for label, _ in labelled], return_inverse=True)
    return Examples([text for _, text in labelled], numbers, folders.tolist())


def topics(args: Namespace) -> None:
    catalogue = corpus_to_serve(open_home()).catalogue
    texts, labels = catalogue.labelled(["place_id"], args.reviews)
    if len(texts) < FEWEST_EXAMPLES:
        raise DataError(f"Finding topics takes at least {FEWEST_EXAMPLES} reviews with text.")
    finder, tried = TopicFinder(texts), []
    for count, alpha, eta in product(args.topics, args.alpha, args.eta):
        tried.append(finder.find(count, alpha, eta, args.seed))
        print(
            f"topics {count}, alpha {alpha:g}, eta {eta:g}: correlation {tried[-1].agreement:.3f}"
        )
    best = max(tried, key=lambda found: found.agreement)
    place_ids, owners = np.unique([place_id for (place_id,) in labels], return_inverse=True)
    names = {place.id: place.name for place in catalogue.places()}
    for number, (words, correlations) in enumerate(zip(best.words, best.correlations, strict=True)):
        shares = best.shares[:, number] - best.shares[:, number].mean()
        standing = np.bincount(owners, shares) / (np.bincount(owners) + PRIOR_REVIEWS)
        places = dict.fromkeys(
            names.get(n, "") for n in place_ids[np.argsort(-standing)[:PLACES_SHOWN]].tolist()
        )
        closest = int(correlations.argmax())
        print(f"\n{number + 1}. {' '.join(words)}")
        print(f"   Correlation {correlations[closest]:.2f} with {FINDINGS[closest]}")
        print(harmless(f"   Stands out at: {'; '.join(places)}"))

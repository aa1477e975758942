"""Fit the models that outlive a generation, or keep the last build's where they still serve."""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from tqdm import tqdm

from db.catalogue import Review
from index.embedding import make_embedding
from index.folders import new_folder
from index.home import Corpus
from index.manifest import Manifest, ModelFiles
from index.predictor_build import fit_star_predictor, fit_vote_predictors
from nlp.resources import DEFAULT_ENCODER

ENOUGH_VOTES = 3
CHANGE_WORTH_A_REFIT = 0.1


def models_for(
    corpus: Corpus,
    last: Manifest | None,
    encoder: str | None,
    enough_votes: int | None,
    full: bool,
    quiet: bool,
) -> ModelFiles:
    """A setting that is not given stays as it was."""
    catalogue = corpus.catalogue
    old = last.models if last else None
    encoder = encoder or (old.encoder if old else DEFAULT_ENCODER)
    enough_votes = enough_votes or (old.enough_votes if old else ENOUGH_VOTES)
    reviews = catalogue.count(Review)
    embedding = _kept_embedding(corpus, last, encoder) if last and not full else None
    if last and embedding and _predictors_still_serve(corpus, last, reviews, enough_votes):
        return last.models
    predictors = new_folder(corpus, "predictors")
    # The export and the star predictor can each use only one core.
    with ThreadPoolExecutor(1) as beside:
        stars = beside.submit(fit_star_predictor, catalogue, predictors)
        if embedding is None:
            embedding = new_folder(corpus, "embedding")
            track = partial(tqdm, desc="Distilling the encoder", unit="step", disable=quiet)
            make_embedding(catalogue, encoder, embedding, track)
        stars.result()
    fit_vote_predictors(catalogue, enough_votes, embedding, predictors)
    return ModelFiles(
        encoder=encoder,
        embedding=embedding.name,
        predictors=predictors.name,
        reviews=reviews,
        enough_votes=enough_votes,
    )


def _kept_embedding(corpus: Corpus, last: Manifest, encoder: str) -> Path | None:
    folder = corpus.folder / last.models.embedding
    return folder if last.models.encoder == encoder and last.is_intact(folder) else None


def _predictors_still_serve(
    corpus: Corpus, last: Manifest, reviews: int, enough_votes: int
) -> bool:
    return (
        last.models.enough_votes == enough_votes
        and math.isclose(reviews, last.models.reviews, rel_tol=CHANGE_WORTH_A_REFIT)
        and last.is_intact(corpus.folder / last.models.predictors)
    )

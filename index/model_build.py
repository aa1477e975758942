"""Fit the models that outlive a generation, or keep the last build's where they still serve."""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial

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
    reviews, embedding = catalogue.count(Review), None
    if last and old and not full and old.encoder == encoder:
        embedding = corpus.folder / old.embedding
        if not last.is_intact(embedding):
            embedding = None
        elif (
            old.enough_votes == enough_votes
            and math.isclose(reviews, old.reviews, rel_tol=CHANGE_WORTH_A_REFIT)
            and last.is_intact(corpus.folder / old.predictors)
        ):
            return old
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

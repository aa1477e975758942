"""Score each place's sub-topics against its region's norm, and award badges."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import expit, logit

from db.catalogue import Row
from nlp.aspects import ASPECTS
from nlp.words import Flags, Floats, Integers

PRIOR_REVIEWERS = 5
LEAST_SHARE_OF_REVIEWERS = 0.2
FEWEST_REVIEWERS = 5
# In log-odds, so that the gap asks as much of food, which most people praise, as of the wait.
CLEAR_GAP = 0.3
# Standard errors. A false bad badge wrongs a business, so it needs more.
SURE_OF_GOOD, SURE_OF_BAD = 1.3, 2.0
LEAST_BLAME_SHARE = 0.45


def place_aspects(
    place_ids: Sequence[int], reviewers: Integers, praise: Integers, blame: Integers
) -> Iterator[Row]:
    """Rows of PlaceAspect. `praise` and `blame` count reviewers, by place and aspect."""
    opinions = praise + blame
    norm = (praise.sum(axis=0) + 1) / (opinions.sum(axis=0) + 2)
    scores = (praise + PRIOR_REVIEWERS * norm) / (opinions + PRIOR_REVIEWERS)

    def stands_out(count: Integers, usual: Floats, certainty: float) -> Flags:
        outstanding: Flags = (
            (count > LEAST_SHARE_OF_REVIEWERS * reviewers[:, None])
            & (count >= FEWEST_REVIEWERS)
            & (_least_share(count, opinions, certainty) > expit(logit(usual) + CLEAR_GAP))
        )
        return outstanding

    good = stands_out(praise, norm, SURE_OF_GOOD) & (praise > 2 * blame)
    bad = stands_out(blame, 1 - norm, SURE_OF_BAD) & (blame >= LEAST_BLAME_SHARE * opinions)
    names = list(ASPECTS)
    for place, aspect in np.argwhere(opinions).tolist():
        yield {
            "place_id": place_ids[place],
            "aspect": names[aspect],
            "praise": int(praise[place, aspect]),
            "blame": int(blame[place, aspect]),
            "score": float(scores[place, aspect]),
            "badge": int(good[place, aspect]) - int(bad[place, aspect]),
        }


def _least_share(count: Integers, total: Integers, errors: float) -> Floats:
    """The lower end of Wilson's interval."""
    spread = errors * np.sqrt(count * (total - count) / total.clip(min=1) + errors**2 / 4)
    share: Floats = (count + errors**2 / 2 - spread) / (total + errors**2)
    return share

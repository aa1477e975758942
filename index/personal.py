"""Fit a search of one region to the people that it is for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from index.history import History, Opinion
from index.leaning import Leaning
from index.matching import Matching
from index.region import standardised
from index.results import Pick
from nlp.words import Flags, Floats

# Against a place's own merit: in a recommendation, and in an ordinary search.
RECOMMENDING, SEARCHING = 2.0, 0.25
# A few saves say little, and most people like the places that many go to.
FAME = 2.0
MOST_IN_A_SEARCH = 1.0
# For "more like this", on top of the one place's taste: alike in wording, and in categories.
SAME_WORDING, SAME_CATEGORIES = 1.5, 3.0
DISLIKED = -10.0


class Personal:
    """A page keeps the order of the one before it, so only opinions up to `as_of` move a place."""

    def __init__(self, matching: Matching, histories: Sequence[History], as_of: int | None) -> None:
        guide, region = matching.guide, matching.region
        self._matching, self._request = matching, matching.request
        self._now = [Leaning(guide, region, history) for history in histories]
        self._then = (
            self._now
            if as_of is None
            else [Leaning(guide, region, history.as_of(as_of)) for history in histories]
        )

    def boost(self) -> Floats:
        request, region = self._request, self._matching.region
        boost: Floats = np.zeros(len(region))
        if request.like:
            return self._likeness(request.like)
        if not self._then:
            return boost
        taste = np.mean([leaning.scores for leaning in self._then], axis=0)
        if request.for_me or len(self._then) > 1:
            boost += RECOMMENDING * taste + FAME * np.log1p(region.reviews) * request.for_me
        else:
            nudges = (SEARCHING * taste).clip(-MOST_IN_A_SEARCH, MOST_IN_A_SEARCH)
            # No place is lowered, so none drops below one that merely might meet the needs.
            boost += (nudges + MOST_IN_A_SEARCH) * self._matching.meets_every_need
        boost += DISLIKED * np.sum([leaning.disliked for leaning in self._then], axis=0)
        return boost

    def left_out(self) -> tuple[Flags, Flags]:
        """What is no news to them: as of the first page, and now."""
        region, request = self._matching.region, self._request
        model = region.flags([])
        if request.like:
            model = Leaning(self._matching.guide, region, _only(request.like)).known
        if not request.is_for_new_places:
            return model, model
        then, now = (
            np.logical_or.reduce([model, *(leaning.known for leaning in leanings)])
            for leanings in (self._then, self._now)
        )
        return then, now

    def explained(self, pick: Pick, position: int) -> Pick:
        """Nobody's history is shown to a group."""
        if not self._request.is_for_new_places or len(self._now) != 1:
            return pick
        because = self._now[0].because(position) if self._request.for_me else None
        return replace(pick, because=because, expected_stars=self._now[0].expected_stars(position))

    def _likeness(self, place_id: int) -> Floats:
        guide, region = self._matching.guide, self._matching.region
        home, position = guide.find(place_id)
        likeness = Leaning(guide, region, _only(place_id)).scores
        likeness += SAME_WORDING * standardised(region.place_vectors @ home.place_vectors[position])
        shared = [region.in_categories([name]) for name in home.places[position].categories]
        rarities = np.array([np.log(len(region) / max(1, flags.sum())) for flags in shared])
        if rarities.any():
            likeness += SAME_CATEGORIES * rarities @ np.array(shared) / rarities.sum()
        return likeness


def _only(place_id: int) -> History:
    return History((Opinion(place_id, "", saved=True),))

"""How one person's opinions bear on each place of a region."""

from functools import cached_property

import numpy as np

from index.geography import kilometres
from index.guide import Guide
from index.history import History, Opinion
from index.region import Region, standardised
from nlp.words import Flags, Floats, Integers

# Who else liked a place, how its reviews are worded, and how near it is to places that they like.
RATINGS, WORDING, NEARNESS = 1.0, 0.3, 0.5
# With this share of the usual number of ratings, wording stands in for them by half.
FEW_RATINGS = 0.25
NEAR_KM = 6
DISLIKE = -0.5
# So that a long history cannot slow an answer down.
MOST_OPINIONS, MOST_NEIGHBOURHOODS = 100, 15


class Leaning:
    def __init__(self, guide: Guide, region: Region, history: History) -> None:
        self._region = region
        listed = (opinion for opinion in history.opinions if guide.city_of(opinion.place_id))
        self._opinions = sorted(listed, key=lambda opinion: -opinion.since)
        self._homes = [guide.find(opinion.place_id) for opinion in self._opinions]

    @cached_property
    def known(self) -> Flags:
        """The places that they have an opinion of, and those places' other branches."""
        own = self._region.flags(position for _, position in self._here)
        return own | self._region.of_brands({home.brands[n] for home, n in self._homes})

    @cached_property
    def disliked(self) -> Flags:
        return self._region.flags(n for opinion, n in self._here if opinion.is_dislike)

    @cached_property
    def scores(self) -> Floats:
        """In rough standard deviations."""
        region = self._region
        if not self._opinions:
            return np.zeros(len(region))
        scores: Floats = (
            RATINGS * _in_spreads(region.taste.factors @ self._pulls.sum(axis=0))
            + self._wording_weights
            * standardised(region.place_vectors @ self._wordings.sum(axis=0))
            + NEARNESS * standardised(self._nearness)
        )
        return scores

    def because(self, position: int) -> Opinion | None:
        """The liked place that speaks most for this one."""
        region = self._region
        shares = np.zeros(len(self._pulls))
        for weight, rows, places in (
            (RATINGS, self._pulls, region.taste.factors),
            (self._wording_weights[position], self._wordings, region.place_vectors),
        ):
            shares += weight * rows @ places[position] / ((places @ rows.sum(axis=0)).std() or 1)
        likes = [n for n in np.argsort(-shares) if self._opinions[n].is_like]
        return self._opinions[likes[0]] if likes else None

    def expected_stars(self, position: int) -> float | None:
        """None until they have rated a place of this region."""
        rated = {n: opinion.stars for opinion, n in self._here if opinion.stars}
        taste = self._region.taste
        if not rated or not taste.factors[position].any():
            return None
        fold = taste.fold_in_stars(np.array(list(rated)), np.array(list(rated.values())))
        return taste.stars(position, *fold)

    @cached_property
    def _here(self) -> list[tuple[Opinion, int]]:
        pairs = zip(self._opinions, self._homes, strict=True)
        return [(opinion, n) for opinion, (home, n) in pairs if home is self._region]

    @cached_property
    def _signs(self) -> Floats:
        latest = self._opinions[:MOST_OPINIONS]
        return np.array([o.is_like + DISLIKE * o.is_dislike for o in latest], np.float32)

    @cached_property
    def _counted_here(self) -> tuple[Integers, Integers]:
        """Of the likes and dislikes in this region: their rows, and their places."""
        rows = [n for n in np.flatnonzero(self._signs) if self._homes[n][0] is self._region]
        return np.array(rows, int), np.array([self._homes[n][1] for n in rows], int)

    @cached_property
    def _pulls(self) -> Floats:
        taste, (rows, places) = self._region.taste, self._counted_here
        pulls = np.zeros((len(self._signs), taste.factors.shape[1]), np.float32)
        pulls[rows] = taste.pulls(places, self._signs[rows].clip(min=0))
        return pulls

    @cached_property
    def _wordings(self) -> Floats:
        """All regions share one token table, so these carry a taste to a new city."""
        vectors = [home.place_vectors[n] for home, n in self._homes[:MOST_OPINIONS]]
        wordings: Floats = np.array(vectors) * self._signs[:, None]
        return wordings

    @cached_property
    def _wording_weights(self) -> Floats:
        """Wording takes over from ratings at places that have few, and in a city new to them."""
        popularity = self._region.taste.popularity
        trust = self._pulls.any() * popularity / (popularity + FEW_RATINGS)
        weights: Floats = WORDING + RATINGS * (1 - trust)
        return weights

    @cached_property
    def _nearness(self) -> Floats:
        coordinates, (rows, places) = self._region.coordinates, self._counted_here
        nearness: Floats = np.zeros(len(coordinates))
        for place in places[self._signs[rows] > 0][:MOST_NEIGHBOURHOODS]:
            nearness += np.nan_to_num(
                np.exp(-kilometres(coordinates[place], coordinates) / NEAR_KM)
            )
        return nearness


def _in_spreads(scores: Floats) -> Floats:
    """A few places stand so far out that they would otherwise outweigh any need."""
    return np.arcsinh(standardised(scores))

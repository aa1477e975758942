"""What one person has said of places."""

from dataclasses import dataclass

LEAST_LIKED_STARS, MOST_DISLIKED_STARS = 4, 2


@dataclass(frozen=True, slots=True)
class Opinion:
    place_id: int
    name: str
    saved: bool = False
    stars: float | None = None
    dismissed: bool = False
    # When it was first given, in milliseconds.
    since: int = 0

    @property
    def is_dislike(self) -> bool:
        return self.dismissed or (self.stars is not None and self.stars <= MOST_DISLIKED_STARS)

    @property
    def is_like(self) -> bool:
        return not self.is_dislike and (self.saved or (self.stars or 0) >= LEAST_LIKED_STARS)


@dataclass(frozen=True, slots=True)
class History:
    opinions: tuple[Opinion, ...] = ()

    @property
    def latest(self) -> int:
        return max((opinion.since for opinion in self.opinions), default=0)

    @property
    def likes(self) -> list[Opinion]:
        return [opinion for opinion in self.opinions if opinion.is_like]

    def as_of(self, time: int) -> "History":
        return History(tuple(opinion for opinion in self.opinions if opinion.since <= time))

"""Who does the heavy steps of a build."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from joblib import cpu_count
from scipy.sparse import csr_matrix

from index.region_build import RegionJob, Tables, build_region
from index.taste import Tuning
from index.taste_training import factorise_here
from nlp.words import Floats


class Workers(Protocol):
    name: str

    def build_regions(
        self, jobs: Sequence[RegionJob], advance: Callable[[int], object]
    ) -> Iterator[Tables]:
        """In the jobs' order. `advance` is told of each batch of reviews that has been read."""

    def factorise(self, likes: csr_matrix, tuning: Tuning) -> tuple[Floats, Floats]:
        """Implicit-feedback ALS: the reviewers' factors and the places'."""


class ThisMachine:
    """One region at a time, with all the cores."""

    name = "implicit"

    def build_regions(
        self, jobs: Sequence[RegionJob], advance: Callable[[int], object]
    ) -> Iterator[Tables]:
        return (build_region(job, cpu_count(), advance) for job in jobs)

    def factorise(self, likes: csr_matrix, tuning: Tuning) -> tuple[Floats, Floats]:
        return factorise_here(likes, tuning)

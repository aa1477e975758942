"""Distances on the globe."""

import numpy as np
from numpy.typing import ArrayLike

from nlp.words import Floats

EARTH_RADIUS_KM = 6371.0
Position = tuple[float, float]


def kilometres(origin: Position, positions: ArrayLike) -> Floats:
    """From one (latitude, longitude) to each of several. NaN where a position is unknown."""
    latitude, longitude = np.radians(origin)
    latitudes, longitudes = np.radians(np.asarray(positions, float)).reshape(-1, 2).T
    haversine = (
        np.sin((latitudes - latitude) / 2) ** 2
        + np.cos(latitude) * np.cos(latitudes) * np.sin((longitudes - longitude) / 2) ** 2
    )
    distances: Floats = 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(haversine.clip(max=1)))
    return distances

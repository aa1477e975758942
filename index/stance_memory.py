"""Keep what the stance model made of each passage, so that a rebuild reads only the new ones."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from db.catalogue import fingerprint
from index.manifest import checksum
from nlp.stance import OUTCOMES, STANCE_MODEL, judge
from nlp.words import Floats

JUDGEMENTS = "judgements.npy"
_JUDGEMENT = np.dtype([("key", np.int64), ("chances", np.float32, len(OUTCOMES))])


class StanceMemory:
    def __init__(self, earlier_regions: tuple[Path, ...]) -> None:
        self._model, self._earlier = _loaded(earlier_regions)
        self._used: dict[int, Floats] = {}

    def judge(self, text: str, claim: str) -> Floats:
        key = fingerprint(self._model, text, claim)
        if key not in self._used:
            self._used[key] = self._earlier[key] if key in self._earlier else judge(text, claim)
        return self._used[key]

    @property
    def judgements(self) -> NDArray[np.void]:
        return np.array(list(self._used.items()), _JUDGEMENT)


@lru_cache(maxsize=1)
def _loaded(regions: tuple[Path, ...]) -> tuple[int, dict[int, Floats]]:
    """The model's checksum is part of each key, so another model's judgements are never found."""
    earlier: dict[int, Floats] = {}
    for judgements in (np.load(folder / JUDGEMENTS) for folder in regions):
        earlier.update(zip(judgements["key"].tolist(), judgements["chances"], strict=True))
    return checksum(STANCE_MODEL), earlier

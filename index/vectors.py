"""Sentence vectors in FAISS: 48 bytes each, in one inverted list for each place."""

from collections.abc import Iterable
from pathlib import Path

import faiss
import numpy as np
from numpy.typing import NDArray

from nlp.words import Floats, Integers

Codes = NDArray[np.uint8]

DIMENSIONS_PER_CODE = 4
BITS_PER_CODE = 4
_CODEBOOK = "codebook.npz"
_INDEX = "sentences.faiss"


class Codebook:
    """Compresses vectors. Their mean is taken off first, since it tells no two apart."""

    def __init__(self, mean: Floats, centroids: Floats | None = None) -> None:
        self.mean = mean
        self.quantiser = faiss.ProductQuantizer(
            len(mean), len(mean) // DIMENSIONS_PER_CODE, BITS_PER_CODE
        )
        if centroids is not None:
            faiss.copy_array_to_vector(centroids, self.quantiser.centroids)

    @classmethod
    def fitted(cls, vectors: Floats) -> "Codebook":
        codebook = cls(vectors.mean(axis=0))
        codebook.quantiser.train(vectors - codebook.mean)
        return codebook

    def encode(self, vectors: Floats) -> Codes:
        codes: Codes = self.quantiser.compute_codes(vectors - self.mean)
        return codes

    def save(self, folder: Path) -> None:
        centroids = faiss.vector_to_array(self.quantiser.centroids)
        np.savez(folder / _CODEBOOK, mean=self.mean, centroids=centroids)

    @classmethod
    def load(cls, folder: Path) -> "Codebook":
        with np.load(folder / _CODEBOOK) as saved:
            return cls(saved["mean"], saved["centroids"])


class VectorWriter:
    def __init__(self, codebook: Codebook, places: int) -> None:
        quantiser = codebook.quantiser
        # Places are chosen before the search, so the coarse quantiser stays empty.
        self._coarse = faiss.IndexFlatIP(quantiser.d)
        self._index = faiss.IndexIVFPQ(
            self._coarse,
            quantiser.d,
            places,
            quantiser.M,
            BITS_PER_CODE,
            faiss.METRIC_INNER_PRODUCT,
        )
        self._index.pq, self._index.by_residual, self._index.is_trained = quantiser, False, True
        self._places = 0

    def add(self, codes_by_place: Iterable[Codes]) -> None:
        """The next places' sentences, which are numbered straight through."""
        for codes in codes_by_place:
            first = self._index.ntotal
            numbers = np.arange(first, first + len(codes), dtype=np.int64)
            if len(codes):
                self._index.invlists.add_entries(
                    self._places, len(codes), faiss.swig_ptr(numbers), faiss.swig_ptr(codes)
                )
            self._index.ntotal += len(codes)
            self._places += 1

    def save(self, folder: Path) -> None:
        with (folder / _INDEX).open("wb") as file:
            writer = faiss.PyCallbackIOWriter(file.write)
            faiss.write_index(faiss.IndexIVFPQFastScan(self._index), writer)


class VectorIndex:
    def __init__(self, folder: Path) -> None:
        self._index = faiss.read_index(str(folder / _INDEX))
        self._index.nprobe = 1

    def closest(self, question: Floats, places: Integers, count: int) -> tuple[Floats, Integers]:
        """Each place's closest sentences, best first: their similarity, and their numbers.

        A place with too few is padded with the number -1 and the similarity of an average sentence.
        """
        # One question is too little work to share out. The setting is each thread's own.
        faiss.omp_set_num_threads(1)
        similarities, numbers = self._index.search_preassigned(
            np.tile(question, (len(places), 1)),
            count,
            places.astype(np.int64)[:, None],
            np.zeros((len(places), 1), np.float32),
        )
        return np.where(numbers < 0, 0, similarities), numbers

"""Make the encoder export, token table and codebook that all of a corpus's builds share."""

import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from joblib import cpu_count

from db.catalogue import Catalogue
from db.errors import DataError
from index.vectors import Codebook
from nlp.dishes import listed_dishes
from nlp.onnx_model import INT8, OnnxModel
from nlp.sentences import sentence_spans
from nlp.token_table import distil
from nlp.words import Words

SAMPLE_SENTENCES = 25_000
SAMPLE_REVIEWS = 10_000
# FAISS wants 39 vectors for each centroid.
FEWEST_FOR_CODEBOOK = 1000


def make_embedding(
    catalogue: Catalogue, encoder: str, folder: Path, track: Callable[[range], Iterable[int]]
) -> None:
    # torch and FAISS each bring an OpenMP runtime, which must not meet in one process.
    command = [sys.executable, "-P", "-m", "nlp.export", encoder, str(folder)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as export:
        texts = catalogue.spread_of_texts(SAMPLE_REVIEWS)
        sentences = [text[start:end] for text in texts for start, end in sentence_spans(text)]
        _, complaints = export.communicate()
    if export.returncode:
        reason = complaints.strip().rpartition("\n")[2]
        raise DataError(f"The encoder {encoder} could not be loaded: {reason}")
    sample = sentences[:: max(1, len(sentences) // SAMPLE_SENTENCES)][:SAMPLE_SENTENCES]
    sample += listed_dishes().values()
    table = distil(OnnxModel(folder, INT8), sample, cpu_count(), track)
    table.save(folder)
    (folder / INT8).unlink()
    repeats = -(-FEWEST_FOR_CODEBOOK // len(sample))
    Codebook.fitted(table.embed(Words.of(sample * repeats))).save(folder)

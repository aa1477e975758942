"""Do a build's heavy steps on Spark. Executors need goodfork, the database and the index folder."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from py4j.protocol import Py4JError
from pyspark import StorageLevel
from pyspark.errors import PySparkException
from pyspark.ml.recommendation import ALS
from pyspark.sql import DataFrame, SparkSession
from scipy.sparse import csr_matrix

from db.errors import DataError
from index.region_build import RegionJob, Tables, build_region
from index.taste import POPULAR_PLACE, Tuning
from nlp.words import Floats

REGULARISATION_SHARE = 0.6
# Each iteration lengthens Spark's plan, which overflows the stack unless a checkpoint cuts it.
ITERATIONS_PER_CHECKPOINT = 3


class Spark:
    name = "MLlib"

    def __init__(self, session: SparkSession) -> None:
        self._session = session

    def build_regions(
        self, jobs: Sequence[RegionJob], advance: Callable[[int], object]
    ) -> Iterator[Tables]:
        if not jobs:
            return
        regions = self._session.sparkContext.parallelize(jobs, len(jobs)).map(build_region)
        # All are built at once, but the driver holds only one region's rows at a time.
        regions.persist(StorageLevel.DISK_ONLY).count()
        for job, tables in zip(jobs, regions.toLocalIterator(), strict=True):
            advance(sum(job.review_counts))
            yield tables

    def factorise(self, likes: csr_matrix, tuning: Tuning) -> tuple[Floats, Floats]:
        # MLlib multiplies the regularisation by each one's number of likes. That holds popular
        # places back already, so their likes get their full weight again.
        entries, context = likes.tocoo(), self._session.sparkContext
        counts = np.bincount(entries.col, minlength=likes.shape[1]) + 1
        weights = (entries.data - 1) / (counts[entries.col] / counts.mean()) ** POPULAR_PLACE
        usual_count = likes.nnz / np.sqrt(np.prod(likes.shape))
        als = ALS(
            rank=tuning.rank,
            maxIter=tuning.iterations,
            checkpointInterval=ITERATIONS_PER_CHECKPOINT,
            regParam=REGULARISATION_SHARE * tuning.regularisation / usual_count,
            numUserBlocks=context.defaultParallelism,
            numItemBlocks=context.defaultParallelism,
            implicitPrefs=True,
            seed=0,
        )
        rows = zip(entries.row.tolist(), entries.col.tolist(), weights.tolist(), strict=True)
        frame = self._session.createDataFrame(rows, "user int, item int, rating float").cache()
        model = als.fit(frame)
        frame.unpersist()
        reviewers = _dense(model.userFactors, likes.shape[0], tuning.rank)
        return reviewers, _dense(model.itemFactors, likes.shape[1], tuning.rank)


def _dense(factors: DataFrame, count: int, rank: int) -> Floats:
    dense = np.zeros((count, rank), np.float32)
    for number, values in factors.collect():
        dense[number] = values
    return dense


@contextmanager
def spark_workers(master: str, shared_folder: Path) -> Iterator[Spark]:
    """Every executor must reach `shared_folder` by the same path."""
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    # Spark's own pages would be open to anyone on the network.
    builder = (
        SparkSession.builder.master(master).appName("goodfork").config("spark.ui.enabled", False)
    )
    try:
        with (
            TemporaryDirectory(prefix="checkpoints-", dir=shared_folder) as checkpoints,
            builder.config("spark.ui.showConsoleProgress", False).getOrCreate() as session,
        ):
            session.sparkContext.setCheckpointDir(f"file:{Path(checkpoints).resolve()}")
            session.sparkContext.setLogLevel("ERROR")
            yield Spark(session)
    except (Py4JError, PySparkException) as error:
        causes = [
            line.strip()
            for line in str(error).splitlines()
            if "Error" in line or "Exception" in line
        ]
        raise DataError(f"Spark failed: {causes[-1] if causes else error}") from error

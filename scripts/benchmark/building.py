"""Time the import, the build, and a rebuild after a small import."""

import random
import secrets
from collections.abc import Sequence
from pathlib import Path

import orjson

from bot.startup import DEMO_DATA
from index.guide import Guide
from scripts.benchmark.product import Product
from scripts.benchmark.results import Results

NEW_REVIEWS = 100


def time_first_build(product: Product, files: Sequence[Path], results: Results) -> None:
    results.figures["Import"] = product.run("import", *(file.resolve() for file in files))
    results.figures["Build"] = product.run("build")
    size = sum(file.stat().st_size for file in product.home.folder.rglob("*"))
    results.figures["Home on disk"] = f"{size // 2**20:,} MB"


def time_rebuild(product: Product, guide: Guide, results: Results) -> None:
    """Places in the largest city's region get some of the demo's reviews."""
    places = guide.places(guide.covered_cities()[0][0].region)
    lines = random.sample((DEMO_DATA / "review.json").read_bytes().splitlines(), NEW_REVIEWS)
    reviews = (
        orjson.loads(line)
        | {"review_id": secrets.token_hex(), "business_id": random.choice(places).source_id}
        for line in lines
    )
    file = product.home.folder / "new-reviews.json"
    file.write_bytes(b"\n".join(map(orjson.dumps, reviews)))
    results.figures[f"Import of {NEW_REVIEWS} more"] = product.run("import", file)
    results.figures["Rebuild after that"] = product.run("build")

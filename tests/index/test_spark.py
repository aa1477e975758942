import numpy as np
import pytest

from db.scores import PLACE_TABLES
from index.guide import Guides
from index.recommend import Reviewer
from tests.corpora import place

pytest.importorskip("pyspark", reason="needs the spark extra, and Java")

TEXTS = [
    "The vegan tacos were wonderful, but the waiter was rude.",
    "I ordered gluten free and was sick for days. Overpriced, too.",
    "Lovely quiet room, and quick service.",
]


def town(city):
    """Reviewers like the places of their own third, but have missed one in five."""
    return [
        place(
            f"{city} {n}",
            *(
                {"user_id": f"{city}{user}", "stars": 5, "text": TEXTS[n % 3] * (user < 6)}
                for user in range(60)
                if user % 3 == n % 3 and (user + n) % 5
            ),
            city=city,
        )
        for n in range(30)
    ]


def scores(home):
    guide, found = Guides(home.imported).current(), {}
    for table in PLACE_TABLES:
        for region in guide.manifest.regions:
            rows = home.imported.scores.of_region(table, guide.generation, region)
            found[table, region] = sorted(row[1:] for row in rows)
    return found


def precision(home):
    guide = Guides(home.imported).current()
    return np.mean(
        [
            int(found.name.split()[1]) % 3 == user % 3
            for city in ("Phoenix", "Boston", "Sedona")
            for user in range(60)
            for found in Reviewer(guide, f"{city}{user}").recommended(2)
        ]
    )


def test_spark_gives_the_same_scores_and_recommends_as_well(home_of, quick_build, monkeypatch):
    from index.spark import spark_workers

    home = home_of([*town("Phoenix"), *town("Boston"), *town("Sedona")])
    local = scores(home), precision(home)
    # With half the usual stack, a plan that grows with each iteration overflows every time.
    monkeypatch.setenv("SPARK_SUBMIT_OPTS", "-Xss512k")
    with spark_workers("local[2]", home.folder) as spark:
        assert quick_build(home.imported, full=True, workers=spark)[1] == 3
    assert all(local[0].values()) and scores(home) == local[0]
    assert precision(home) >= 0.95 * local[1] > 0.9

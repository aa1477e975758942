import sys

import pytest

from db.catalogue import Place, Review
from db.importing.importer import import_paths
from index.gazetteer import Gazetteer
from index.home import Home
from index.regions import group_places
from scripts.benchmark.__main__ import MARK, main
from scripts.benchmark.copies import write_copies
from tests.corpora import place, write_corpus


def benchmark(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["benchmark", *map(str, arguments)])
    main()


def test_it_reaches_every_interface(home_of, tmp_path, monkeypatch, capsys):
    monkeypatch.delenv("GOODFORK_DATABASE_URL")
    reviews = [{"text": "Wonderful vegan tacos.", "user_id": user} for user in "ab"]
    home = home_of([place(f"Spot {n}", *reviews) for n in range(3)], tmp_path / "scratch")
    (home.folder / MARK).touch()
    parts = ("command-line", "telegram", "web")
    benchmark(monkeypatch, "--home", home.folder, "--rounds", 2, "--only", *parts)
    (row,) = (line for line in capsys.readouterr().out.splitlines() if "Wide search" in line)
    assert row.count(", ") == 4


def test_it_refuses_a_real_home(demo_home, monkeypatch):
    with pytest.raises(SystemExit, match="Name a new folder"):
        benchmark(monkeypatch, "--home", demo_home)


@pytest.mark.parametrize(("is_apart", "regions"), [(True, 3), (False, 1)])
def test_copies_are_other_places_with_other_reviews(tmp_path, is_apart, regions):
    write_copies(write_corpus(tmp_path, [place("Spot", "Fine.")]), tmp_path / "more", 3, is_apart)
    catalogue = Home(tmp_path / "home").imported.catalogue
    import_paths(catalogue, [tmp_path / "more"], quiet=True)
    assert catalogue.count(Place) == catalogue.count(Review) == 3
    assert len({city.region for city in group_places(catalogue.places(), Gazetteer())}) == regions

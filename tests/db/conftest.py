import pytest

from db.catalogue import Catalogue


@pytest.fixture
def catalogue(database):
    return Catalogue(database)

"""The real encoder is exported and distilled once, for the demo; other corpora borrow its table."""

import datetime as dt
import shutil

import pytest

from bot.conversation import Conversation
from bot.startup import demo_corpus
from db.database import Database
from db.diners import Diners
from db.importer import import_paths
from index.build import build
from index.guide import Guides
from index.home import Home
from tests.corpora import Chat, write_corpus

# A Friday, at 1pm in Phoenix.
NOW = dt.datetime(2026, 6, 5, 20, 0, tzinfo=dt.UTC)


@pytest.fixture(autouse=True)
def _no_settings(monkeypatch, tmp_path):
    for name in ("TELEGRAM_BOT_TOKEN", "GOODFORK_DATABASE_URL", "GOODFORK_ALLOW"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("GOODFORK_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return demo_corpus(Home(tmp_path_factory.mktemp("demo")))


@pytest.fixture(scope="session")
def demo_guides(demo):
    return Guides(demo, lambda: NOW)


@pytest.fixture
def conversation(demo_guides, tmp_path):
    return Conversation(demo_guides, Diners(Database.in_file(tmp_path / "diners.db")))


@pytest.fixture
def chat(conversation):
    return Chat(conversation)


@pytest.fixture
def demo_home(demo, tmp_path):
    """The home that GOODFORK_HOME names, with the demo already built."""
    home = tmp_path / "home"
    shutil.copytree(demo.folder, home / demo.folder.name)
    return home


@pytest.fixture(scope="session")
def quick_build(demo):
    def borrow(_catalogue, _encoder, folder, _track):
        shutil.copytree(next(demo.folder.glob("embedding-*")), folder, dirs_exist_ok=True)

    def build_with_the_demos_table(corpus, **options):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("index.build.make_embedding", borrow)
            return build(corpus, quiet=True, **options)

    return build_with_the_demos_table


@pytest.fixture(scope="session")
def home_of(quick_build, tmp_path_factory):
    def imported_and_built(places, folder=None):
        home = Home(folder or tmp_path_factory.mktemp("home"))
        files = write_corpus(tmp_path_factory.mktemp("files"), places)
        import_paths(home.imported.catalogue, [files], quiet=True)
        quick_build(home.imported)
        return home

    return imported_and_built

"""The real encoder is exported and distilled once, for the demo; other corpora borrow its table."""

import datetime as dt
import io
import os
import secrets
import shutil
import sys

import psycopg
import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import make_url

from bot.conversation import Conversation
from bot.startup import demo_corpus
from db.diners import Diners
from db.importing.importer import import_paths
from index.build import build
from index.gazetteer import Gazetteer
from index.guide import Guides
from index.home import Home
from scripts.cli import main
from tests.corpora import Chat, write_corpus

# With this set to the URL of a server, the suite runs on PostgreSQL.
POSTGRESQL = os.environ.get("GOODFORK_TEST_POSTGRESQL")
# A Friday, at 1pm in Phoenix.
NOW = dt.datetime(2026, 6, 5, 20, 0, tzinfo=dt.UTC)

# Property tests draw the same examples on every run. `--hypothesis-profile wide` draws new ones.
UNHURRIED = settings(deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.register_profile("wide", UNHURRIED, max_examples=1000)
settings.register_profile("seeded", UNHURRIED, derandomize=True, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_settings(monkeypatch, tmp_path, new_database_url):
    for name in [name for name in os.environ if name.startswith(("TELEGRAM_", "GOODFORK_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GOODFORK_DATABASE_URL", new_database_url() or "")
    monkeypatch.setenv("GOODFORK_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def new_database_url():
    """Each call gives an empty database: None for SQLite, or a schema on the test server."""
    if not POSTGRESQL:
        yield lambda: None
        return
    schemas = []

    def create():
        schemas.append(f"test_{secrets.token_hex(6)}")
        server.execute(f"CREATE SCHEMA {schemas[-1]}")
        url = make_url(POSTGRESQL).update_query_dict({"options": f"-csearch_path={schemas[-1]}"})
        return url.render_as_string(hide_password=False)

    with psycopg.connect(POSTGRESQL, autocommit=True) as server:
        yield create
        for schema in schemas:
            server.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture
def database(new_database_url, tmp_path_factory):
    return Home(tmp_path_factory.mktemp("diners"), new_database_url()).diners.database


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return demo_corpus(Home(tmp_path_factory.mktemp("demo")))


@pytest.fixture(scope="session")
def demo_guides(demo):
    return Guides(demo, lambda: NOW)


@pytest.fixture
def conversation(demo_guides, database):
    return Conversation(demo_guides, Diners(database))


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

    gazetteer = Gazetteer()

    def build_with_the_demos_table(corpus, **options):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("index.model_build.make_embedding", borrow)
            patch.setattr("index.build.Gazetteer", lambda: gazetteer)
            return build(corpus, quiet=True, **options)

    return build_with_the_demos_table


@pytest.fixture(scope="session")
def home_of(quick_build, new_database_url, tmp_path_factory):
    def imported_and_built(places, folder=None):
        # A given folder is the one that commands use, so it takes their database.
        url = os.environ.get("GOODFORK_DATABASE_URL") if folder else new_database_url()
        home = Home(folder or tmp_path_factory.mktemp("home"), url)
        files = write_corpus(tmp_path_factory.mktemp("files"), places)
        import_paths(home.imported.catalogue, [files], quiet=True)
        quick_build(home.imported)
        return home

    return imported_and_built


@pytest.fixture
def run(monkeypatch, capsys):
    def goodfork(*arguments, lines=()):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        capsys.readouterr()
        main([str(argument) for argument in arguments])
        return capsys.readouterr().out

    return goodfork

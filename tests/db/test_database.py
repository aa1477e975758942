import sqlite3

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from sqlmodel import SQLModel, create_engine

from db.database import Database
from db.diner_tables import Favourite
from db.diners import SEARCHES_KEPT, Diners
from db.errors import DataError


def test_the_migrations_give_the_tables_that_the_code_declares(tmp_path):
    with Database.in_file(tmp_path / "new.db").connection() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def test_a_folder_with_odd_characters_holds_its_own_database(tmp_path):
    path = tmp_path / "what? 100%" / "new.db"
    path.parent.mkdir()
    Database.in_file(path)
    assert path.exists()


def test_a_database_from_a_newer_version_is_refused(tmp_path):
    Database.in_file(tmp_path / "new.db")
    with sqlite3.connect(tmp_path / "new.db") as connection:
        connection.execute("UPDATE alembic_version SET version_num = 'future'")
    with pytest.raises(DataError, match="newer goodfork"):
        Database.in_file(tmp_path / "new.db")


def test_a_file_that_is_no_database_is_named_as_such_and_left_alone(tmp_path):
    path = tmp_path / "notes.db"
    path.write_text("Remember the milk. " * 100)
    with pytest.raises(DataError, match="not a database"):
        Database.in_file(path)
    assert path.read_text().startswith("Remember")


def test_only_a_diners_latest_searches_are_kept_and_only_for_their_chat(tmp_path):
    diners = Diners(Database.in_file(tmp_path / "new.db"))
    others = diners.account("bob").keep_search("bob", "theirs")
    tokens = [diners.account("ann").keep_search("ann", str(n)) for n in range(SEARCHES_KEPT + 1)]
    assert [diners.past_search(token, "ann") for token in (*tokens[:2], others)] == [
        None,
        "1",
        None,
    ]
    assert diners.past_search(others, "bob") == "theirs"


def test_what_the_first_tables_held_opens_whole(tmp_path):
    config = Config()
    config.set_main_option("script_location", "db:migrations")
    with create_engine(f"sqlite:///{tmp_path}/old.db").begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "1")
        connection.exec_driver_sql("INSERT INTO favourite VALUES ('ann', 'yelp', 'a', 'A', 'B', 1)")
    (kept,) = Diners(Database.in_file(tmp_path / "old.db")).account("ann").rows(Favourite)
    assert (kept.name, kept.note, kept.list_ids, kept.removed_at) == ("A", "", [], None)

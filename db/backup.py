"""Copy what diners have told the bot to a file, and back, whichever database holds it."""

import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError
from sqlalchemy import select

from db.catalogue import Row
from db.database import Database
from db.diner_tables import KEPT_TABLES, DinerProfile, DinerReview, FavouriteList, Ruling
from db.errors import DataError

_TABLES = {str(table.__tablename__): table for table in (*KEPT_TABLES, Ruling)}


class _Backup(BaseModel):
    goodfork_backup: Literal[1]
    tables: dict[str, list[Row]]


def back_up(database: Database, path: Path) -> dict[str, int]:
    """The number of rows written, by table."""
    with database.snapshot() as connection:
        tables = {
            name: [row._asdict() for row in connection.execute(select(table))]
            for name, table in _TABLES.items()
        }
    for row in tables[str(FavouriteList.__tablename__)]:
        # Its owner may revoke the link tomorrow, and no restore may bring it back.
        row["share_token"] = None
    for row in tables[str(DinerReview.__tablename__)]:
        # Nor consent to show a review.
        row["public"] = False
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except FileExistsError:
        raise DataError(f"{path} exists already. Choose a new name.") from None
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(_Backup(goodfork_backup=1, tables=tables).model_dump_json().encode())
            file.flush()
            os.fsync(descriptor)
    except OSError:
        path.unlink()
        raise
    return {name: len(rows) for name, rows in tables.items()}


def restore(database: Database, path: Path) -> dict[str, int]:
    """All or nothing. Rows go back to how they were, and those added since are kept."""
    try:
        tables = {
            name: [_TABLES[name].model_validate(row).model_dump() for row in rows]
            for name, rows in _Backup.model_validate_json(path.read_bytes()).tables.items()
        }
    except (ValidationError, KeyError):
        raise DataError(f"{path} is not a whole backup that this goodfork can read.") from None
    with database.connection():
        for name, rows in tables.items():
            table = _TABLES[name]
            # A present profile may hold an allergy that the backup lacks, and a present review
            # is the text that its consent was given for.
            is_kept_whole = table in (DinerProfile, DinerReview)
            database.put(
                table, rows, keeping=table.model_fields if is_kept_whole else ["share_token"]
            )
    return {name: len(rows) for name, rows in tables.items()}

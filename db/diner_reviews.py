"""The reviews that diners have agreed to show, read where they lie so that none is ever copied."""

from collections.abc import Sequence

from sqlalchemy import bindparam, func, update
from sqlalchemy import select as select_columns
from sqlmodel import col, select

from db.database import Database
from db.diner_tables import DinerReview

_IS_OFFERED = col(DinerReview.public) & ~col(DinerReview.draft)
_IS_SHOWN = (
    _IS_OFFERED
    & (col(DinerReview.text) != "")
    & ~col(DinerReview.hidden)
    & (col(DinerReview.written_at) < bindparam("before"))
)
_STAMP = select_columns(func.count(), func.sum(DinerReview.written_at)).where(_IS_SHOWN)


class DinerReviews:
    def __init__(self, database: Database) -> None:
        self._database = database

    def stamp(self, before: float) -> tuple[object, ...]:
        """It changes whenever `shown` would, and is much quicker."""
        with self._database.connection() as connection:
            return tuple(connection.execute(_STAMP, {"before": before}).one())

    def shown(self, before: float) -> Sequence[DinerReview]:
        """Newest first."""
        query = select(DinerReview).where(_IS_SHOWN).order_by(col(DinerReview.written_at).desc())
        with self._database.session() as session:
            return session.scalars(query, {"before": before}).all()

    def offered(self) -> Sequence[DinerReview]:
        """For the operator, with the hidden ones, but no private review and no draft."""
        query = select(DinerReview).where(_IS_OFFERED).order_by(col(DinerReview.written_at))
        with self._database.session() as session:
            return session.exec(query).all()

    def hide(self, review_id: str, is_hidden: bool) -> bool:
        """False if there is no such review."""
        hiding = update(DinerReview).where(col(DinerReview.id) == review_id)
        with self._database.connection() as connection:
            return connection.execute(hiding.values(hidden=is_hidden)).rowcount > 0

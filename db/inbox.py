"""Updates that Telegram has handed over, held until they are answered, for any process to take."""

import time
from collections import Counter
from collections.abc import Sequence

from sqlalchemy import Delete, Update, bindparam, delete, exists, func, tuple_, update
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from db.database import Database
from db.diner_tables import SeenUpdate, StoredUpdate

MOST_WAITING = 100

_OTHER = aliased(StoredUpdate)
_IS_BEHIND = exists().where(
    col(_OTHER.diner) == StoredUpdate.diner,
    # One that has been begun goes first, even if a webhook has since brought an earlier one.
    tuple_(col(_OTHER.attempts) == 0, col(_OTHER.update_id), col(_OTHER.key))
    < tuple_(col(StoredUpdate.attempts) == 0, col(StoredUpdate.update_id), col(StoredUpdate.key)),
)

# Every update passes through these, and building a statement takes longer than running it.
_THESE = col(StoredUpdate.key).in_(bindparam("keys"))
_IS_FREE = col(StoredUpdate.busy_until) < bindparam("now")
_WAITING = select(StoredUpdate.diner).where(col(StoredUpdate.diner).in_(bindparam("diners")))
_NEXT = (
    select(StoredUpdate.key)
    .where(_IS_FREE, ~_IS_BEHIND)
    .order_by(col(StoredUpdate.received_at))
    .limit(bindparam("most"))
    .with_for_update(skip_locked=True)
)
_HOLD_ALL = update(StoredUpdate).values(busy_until=bindparam("until"))
_HOLD = _HOLD_ALL.where(_THESE)
_TAKE = _HOLD.where(_IS_FREE).values(attempts=StoredUpdate.attempts + 1).returning(StoredUpdate)
_SUSPECT = update(StoredUpdate).where(_THESE).values(retries=StoredUpdate.retries + 1)
_ANSWER_AGAIN = update(StoredUpdate).where(_THESE).values(reply=bindparam("calls"))
_ANSWER = _ANSWER_AGAIN.where(col(StoredUpdate.reply).is_(None))
_DROP = delete(StoredUpdate).where(_THESE)


class Inbox:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._marking = database.upsert(SeenUpdate, ("key",)).returning(col(SeenUpdate.key))

    def add(self, updates: Sequence[StoredUpdate]) -> list[StoredUpdate]:
        """Store those not seen before. Returns any refused because their diner has too many."""
        by_key = {item.key: item for item in updates}
        kept: list[StoredUpdate] = []
        refused: list[StoredUpdate] = []
        seen = [{"key": key, "seen_at": time.time()} for key in by_key]
        with self.database.connection() as connection:
            new = set(connection.scalars(self._marking, seen))
            waiting = Counter(connection.scalars(_WAITING, {"diners": [u.diner for u in updates]}))
            for item in (item for key, item in by_key.items() if key in new):
                waiting[item.diner] += 1
                (kept if waiting[item.diner] <= MOST_WAITING else refused).append(item)
            self.database.put(StoredUpdate, [item.model_dump() for item in kept])
        return refused

    def claim(self, most: int, until: float) -> list[StoredUpdate]:
        """Each diner's next update, unless somebody has it in hand."""
        with self.database.connection() as connection:
            keys = connection.scalars(_NEXT, {"now": time.time(), "most": most}).all()
            taking = {"keys": keys, "now": time.time(), "until": until}
            rows = connection.execute(_TAKE, taking) if keys else ()
            return sorted(
                (StoredUpdate(**row._asdict()) for row in rows), key=lambda u: u.received_at
            )

    def hold(self, keys: Sequence[str], until: float) -> None:
        """Keep others off these updates until then."""
        self._change(_HOLD, keys=keys, until=until)

    def release_all(self) -> None:
        self._change(_HOLD_ALL, until=0)

    def suspect(self, key: str) -> None:
        """Count a try before it is made, since it may take the process down with it."""
        self._change(_SUSPECT, keys=[key])

    def answer(self, key: str, calls: str, is_first: bool = True) -> bool:
        """False if the update has gone, or if this should be its first reply and is not."""
        return self._change(_ANSWER if is_first else _ANSWER_AGAIN, keys=[key], calls=calls) > 0

    def drop(self, keys: Sequence[str]) -> None:
        self._change(_DROP, keys=keys)

    def count(self) -> int:
        with self.database.connection() as connection:
            return connection.scalar(select(func.count()).select_from(StoredUpdate)) or 0

    def _change(self, statement: Update | Delete, **parameters: object) -> int:
        with self.database.connection() as connection:
            return connection.execute(statement, parameters).rowcount

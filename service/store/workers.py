"""Which workers are alive. Like a job, a worker holds a lease that it must renew."""

from sqlalchemy import Connection, func, select

from service.store import rows
from service.store.database import Database, Now
from service.store.tables import workers

_ALIVE = workers.c.lease_until > Now()
_NO_WORKER = "No worker is alive, so this waits. Start one with `soilcast worker`."


class Workers:
    def __init__(self, database: Database, lease: float) -> None:
        self._database = database
        self._lease = lease

    def renew(self, worker_id: str, host: str, slots: int) -> None:
        until = Now() + self._lease
        with self._database.write() as connection:
            renewal = workers.update().filter_by(id=worker_id).values(lease_until=until)
            if not connection.execute(renewal).rowcount:
                connection.execute(workers.delete().where(~_ALIVE))
                values = {"id": worker_id, "host": host, "slots": slots, "lease_until": until}
                connection.execute(workers.insert().values(values))

    def alive(self, host: str | None = None) -> int:
        query = select(workers).where(_ALIVE)
        with self._database.read() as connection:
            return rows.count(connection, query.filter_by(host=host) if host else query)


def live_slots(connection: Connection) -> int:
    return connection.scalar(select(func.sum(workers.c.slots)).where(_ALIVE)) or 0


def no_worker_notice(connection: Connection) -> str | None:
    return None if live_slots(connection) else _NO_WORKER

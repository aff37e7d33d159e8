import asyncio

import pytest
from sqlalchemy import event

from service.progress import Progress
from service.workflows.job_changes import follow_job
from tests.support.stored import submit_job, trained

pytestmark = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


def test_two_hundred_idle_followers_cost_what_one_does_and_each_sees_every_state(store):
    job, statements = submit_job(store), []
    seen = [[] for _ in range(200)]
    event.listen(store.database.engine, "before_cursor_execute", lambda *a: statements.append(a[2]))

    async def follow(states):
        async for changed in follow_job(store, job, quiet_seconds=0.3):
            states.append(changed and (changed.state, changed.progress))

    async def until(state, times=1):
        while not all(states.count(state) >= times for states in seen):
            await asyncio.sleep(0.02)

    async def main():
        followers = [asyncio.create_task(follow(states)) for states in seen]
        await until(None, times=3)
        assert len(statements) < len(seen) / 2
        claim = store.leases.claim("w")
        store.leases.renew(claim, Progress(0.5, "fitting", []))
        await until(("running", 0.5))
        store.leases.finish(claim, trained())
        await asyncio.gather(*followers)
        await asyncio.sleep(0.01)
        assert len(asyncio.all_tasks()) == 1

    asyncio.run(main())
    expected = [("queued", 0), ("running", 0.5), ("succeeded", 1)]
    for states in seen:
        assert [state for state in states if state not in (None, ("running", 0))] == expected

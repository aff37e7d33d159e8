from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from service.errors import Unavailable
from tests.support.servers import wait_until

pytestmark = pytest.mark.parametrize("settings", ["postgresql"], indirect=True)


def answers(store):
    try:
        return store.models.defaults()
    except Unavailable:
        return None


def test_a_frozen_server_is_an_outage_until_it_thaws(store, postgres):
    defaults = store.models.defaults()
    server = psutil.Process(postgres.process.pid)
    server.suspend()
    family = [server, *server.children()]
    with ThreadPoolExecutor(3) as pool:
        try:
            for process in family:
                process.suspend()
            waiting = [pool.submit(answers, store) for _ in range(3)]
            assert [each.result(timeout=25) for each in waiting] == [None] * 3
        finally:
            for process in family:
                process.resume()
    assert wait_until(lambda: answers(store), "the database") == defaults


def test_a_slow_query_is_left_to_finish(store):
    with store.database.read() as connection:
        assert connection.exec_driver_sql("SELECT 1 FROM pg_sleep(2)").scalar() == 1

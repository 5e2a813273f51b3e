import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections

from tests.doors.callers import PATIENCE, Socket
from tests.doors.company import Company
from tilts import notify, workers
from tilts.live import hub


@pytest.fixture
def company(make_host):
    return Company(make_host)


async def _close_hubs():
    for each in list(hub._hubs.values()):
        await each.close()
    for task in (others := asyncio.all_tasks() - {asyncio.current_task()}):
        task.cancel()
    await asyncio.gather(*others, return_exceptions=True)


@pytest.fixture
def connect(transactional_db, monkeypatch):
    """Opens a socket. Whatever any of them raises fails the test."""
    loop, pool, sockets = asyncio.new_event_loop(), ThreadPoolExecutor(1), []
    monkeypatch.setattr(notify, "_loop", loop)
    for name in ("_quick", "_public", "_keys"):
        monkeypatch.setattr(workers, name, pool)
    (thread := threading.Thread(target=loop.run_forever)).start()

    def open_socket(path, **details):
        sockets.append(Socket(loop, path, **details))
        return sockets[-1]

    yield open_socket
    try:
        for socket in sockets:
            socket.leave()
    finally:
        asyncio.run_coroutine_threadsafe(_close_hubs(), loop).result(PATIENCE)
        pool.submit(connections.close_all).result(PATIENCE)
        pool.shutdown()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()

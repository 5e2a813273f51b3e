import asyncio
import threading

import pytest
from django.contrib.auth.models import User

from tilts import lulls
from tilts.lulls import busy, give_way
from tilts.workers import run_quick, run_slow

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(lulls, "LONGEST_WAIT", 30)


def test_work_runs_elsewhere_and_hands_back_results_and_errors():
    assert asyncio.run(run_quick(threading.get_ident)) != threading.get_ident()
    with pytest.raises(ZeroDivisionError):
        asyncio.run(run_quick(divmod, 1, 0))


def test_work_sees_the_database():
    User.objects.create(username="marshal")
    assert asyncio.run(run_quick(User.objects.count)) == 1


def test_toil_never_takes_the_threads_of_work():
    async def scene():
        release = threading.Event()
        slow = asyncio.gather(*(run_slow(release.wait, 30) for _ in range(10)))
        await asyncio.sleep(0)
        await run_quick(release.set)
        return await slow

    assert all(asyncio.run(scene()))


@pytest.mark.usefixtures("patient")
def test_breathing_waits_for_a_lull():
    background = threading.Thread(target=give_way)
    with busy():
        background.start()
        background.join(0.05)
        assert background.is_alive()
    background.join(20)
    assert not background.is_alive()


def test_breathing_is_never_starved():
    background = threading.Thread(target=give_way)
    with busy():
        background.start()
        background.join(20)
        assert not background.is_alive()


@pytest.mark.usefixtures("patient")
def test_work_does_not_wait_for_itself():
    assert asyncio.run(asyncio.wait_for(run_quick(give_way), 10)) is None


@pytest.mark.usefixtures("patient")
def test_a_long_job_stands_still_while_a_ploy_is_under_way():
    done = []
    background = threading.Thread(target=lambda: done.extend(lulls.unhurried("abc")))
    with busy():
        background.start()
        background.join(0.05)
        assert done == []
    background.join(20)
    assert done == ["a", "b", "c"]

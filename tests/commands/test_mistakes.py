"""What a developer gets for the mistakes that shared memory invites."""

import pytest

from tilts.models import Jouster, Tourney
from tilts.models.night import load, memo
from tilts.models.shared_rows import SharedRowError


@pytest.fixture
def night(host):
    return load(host.tourney(2, start=True).code)


def test_changing_a_row_without_edit_is_refused_with_the_remedy(night):
    for row in (night.tourney, *night.jousters.values()):
        with pytest.raises(SharedRowError, match=r"act\.edit\(row\)"):
            row.name = "Kay"


def test_changing_a_list_or_mapping_in_place_is_refused_with_the_remedy(night):
    tourney = night.fork().tourney
    with pytest.raises(SharedRowError, match="Give the row a new one"):
        tourney.seats.append(None)
    with pytest.raises(SharedRowError, match="Give the row a new one"):
        tourney.chosen["price"] = 3


@pytest.mark.parametrize("verb", ["save", "delete"])
def test_a_plain_save_or_delete_is_refused_with_the_remedy(night, verb):
    with pytest.raises(SharedRowError, match="No screen would ever see"):
        getattr(Jouster.objects.filter(tourney_id=night.code).first(), verb)()


def test_following_a_foreign_key_is_refused_with_the_remedy(night):
    (bout,) = night.bouts.values()
    with pytest.raises(SharedRowError, match=r"night\.jousters\[bout\.a_id\]"):
        _ = bout.a


def test_a_retired_setting_is_passed_over(host, night):
    chosen = night.tourney.chosen | {"jesters": 3, "rules": {"passes": 5, "mud": True}}
    Tourney.objects.filter(code=night.code).update(chosen=chosen, version=night.tourney.version + 1)
    host.post(f"/tourneys/{night.code}/settings", price=3)
    assert host.get(f"/tourneys/{night.code}")["rules"]["passes"] == 5


def test_the_memo_lets_go_of_what_nobody_asks_for():
    kept = memo.Memo()
    for name in ("asked", "forgotten"):
        kept.get(name, 1, lambda: "old")
    for _ in range(2 * memo.VERSIONS_KEPT):
        kept.age()
        kept.get("asked", 1, lambda: "new")
    assert [kept.get(name, 1, lambda: "new") for name in ("asked", "forgotten")] == ["old", "new"]

"""Keys, links and passwords that have been ended, written beside the database so that no restore revives them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db import transaction
from django.db.models import Model, QuerySet


def record_deletion(kind: type[Model], ids: Iterable[str]) -> None:
    if listed := list(ids):
        _record(kind, {"pk__in": listed}, None)


def delete_for_good(rows: QuerySet[Any]) -> bool:
    """Whether there were any."""
    record_deletion(rows.model, rows.values_list("id", flat=True))
    deleted, _ = rows.delete()
    return deleted > 0


def record_generations(kind: type[Model], field: str, generations: dict[str, int]) -> None:
    """`generations` has the new one for each row whose private link has been replaced."""
    ids_at = defaultdict(list)
    for row_id, generation in generations.items():
        ids_at[generation].append(row_id)
    for generation, ids in ids_at.items():
        _record(kind, {"pk__in": ids, f"{field}__lt": generation}, {field: generation})


def record_knights_links(kind: type[Model], knight_id: str, generation: int, ended_links: dict[str, int]) -> None:
    _record(
        kind, {"pk": knight_id, "generation__lt": generation}, {"generation": generation, "ended_links": ended_links}
    )


def record_password(kind: type[Model], old_hash: str, new_hash: str) -> None:
    _record(kind, {"password": old_hash}, {"password": new_hash})  # a hash is salted, so it names one host


def was_deleted(row_id: str) -> bool:
    return any(row_id in each["where"].get("pk__in", ()) for each in _recorded() if each["change"] is None)


def enforce() -> int:
    """Ends again whatever the database has forgotten was ended, and says how many there were."""
    count = 0
    for each in _recorded():
        rows = apps.get_model(each["model"])._default_manager.filter(**each["where"])
        if each["change"] is None:
            _, deleted = rows.delete()
            count += deleted.get(each["model"], 0)
        else:
            count += rows.update(**each["change"])
    return count


def _file() -> Path:
    return Path(settings.DATA_DIR, "revoked.jsonl")


def _record(kind: type[Model], where: dict[str, Any], change: dict[str, Any] | None) -> None:
    def append() -> None:
        _file().touch(mode=0o600)
        with _file().open("a", encoding="ascii") as file:
            # The line break comes first, so that a line cut short by a crash cannot spoil the next.
            file.write("\n" + json.dumps({"model": kind._meta.label, "where": where, "change": change}))

    transaction.on_commit(append, robust=True)


def _recorded() -> Iterator[dict[str, Any]]:
    lines = _file().read_bytes().splitlines() if _file().exists() else []
    for line in lines:
        with suppress(ValueError):
            yield json.loads(line)

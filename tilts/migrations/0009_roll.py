from collections import defaultdict
from typing import Any

import django.db.models.deletion
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models

import tilts.models.tourney
from tilts.rules.names import folded

PARTICULARS = ("title", "dedication", "body", "handling", "armour_save")


def one_list_a_knight(entries: list[Any]) -> list[list[Any]]:
    """Confirmed champions are joined first, then equal names and houses, but never two entries of one tourney."""
    by_id = {entry.id: entry for entry in entries}
    nights_of = {entry.id: {entry.tourney_id: entry} for entry in entries}

    def join(one: Any, other: Any) -> None:
        fewer, more = sorted((nights_of[one.id], nights_of[other.id]), key=len)
        if not any(code in more for code in fewer):
            more.update(fewer)
            nights_of.update((entry.id, more) for entry in fewer.values())

    for entry in entries:
        if entry.same_as in by_id:
            join(entry, by_id[entry.same_as])
    first_called: dict[tuple[str, str], Any] = {}
    for entry in entries:
        join(entry, first_called.setdefault((folded(entry.name), folded(entry.house)), entry))

    knights = defaultdict(list)
    for entry in entries:
        knights[id(nights_of[entry.id])].append(entry)
    return list(knights.values())


def mark_copies(tourneys: Any) -> None:
    """An archive that was imported beside its original has the same moment of making, and has changed less often."""
    seen = set()
    for code, *making in list(tourneys.order_by("-version", "code").values_list("code", "host_id", "created_at")):
        if tuple(making) in seen:
            tourneys.filter(code=code).update(is_copy=True)
        seen.add(tuple(making))


def build_the_rolls(apps: Apps, schema_editor: Any) -> None:
    tourneys = apps.get_model("tilts", "Tourney").objects.filter(kind="tourney")
    jousters = apps.get_model("tilts", "Jouster").objects
    knights = apps.get_model("tilts", "LastingKnight").objects
    mark_copies(tourneys)
    people = jousters.filter(tourney__kind="tourney", computer=False).exclude(status="pending")
    for host_id in set(tourneys.values_list("host_id", flat=True)):
        entries = people.filter(tourney__host_id=host_id).order_by("tourney__created_at", "-tourney__is_copy", "number")
        for theirs in one_list_a_knight(list(entries)):
            given = ((name, getattr(entry, name)) for entry in theirs for name in PARTICULARS)
            particulars = {name: value for name, value in given if value is not None}
            last = theirs[-1]
            knight = knights.create(
                host_id=host_id, name=last.name, house=last.house, arms=last.arms, particulars=particulars
            )
            jousters.filter(id__in=[entry.id for entry in theirs]).update(knight=knight)
    schema_editor.connection.check_constraints()  # PostgreSQL alters no table that has checks still to run


class Migration(migrations.Migration):
    dependencies = [
        ("tilts", "0008_picks"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="claim",
            name="name",
            field=models.CharField(blank=True, max_length=250),
        ),
        migrations.AddField(
            model_name="tourney",
            name="is_copy",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="LastingKnight",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=tilts.models.tourney.new_id, max_length=16, primary_key=True, serialize=False
                    ),
                ),
                ("mark", models.CharField(db_index=True, default=tilts.models.tourney.new_id, max_length=32)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("retired", "Retired"),
                            ("merged", "Merged"),
                            ("deleted", "Deleted"),
                        ],
                        default="active",
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                ("house", models.CharField(blank=True, max_length=120)),
                ("arms", models.CharField(max_length=60)),
                ("particulars", models.JSONField(default=dict)),
                ("generation", models.PositiveIntegerField(default=0)),
                ("ended_links", models.JSONField(default=dict)),
                ("outlives_entries", models.BooleanField(default=False)),
                ("brought", models.JSONField(default=list)),
                (
                    "host",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tilts.lastingknight",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="jouster",
            name="knight",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="tilts.lastingknight"
            ),
        ),
        migrations.RunPython(build_the_rolls),
        migrations.RemoveField(model_name="jouster", name="same_as"),
    ]

import django.db.models.deletion
from django.db import migrations, models

import tilts.models.tourney


class Migration(migrations.Migration):
    dependencies = [
        ("tilts", "0009_roll"),
    ]

    operations = [
        migrations.CreateModel(
            name="Grudge",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=tilts.models.tourney.new_id, max_length=16, primary_key=True, serialize=False
                    ),
                ),
                ("number", models.PositiveIntegerField(default=0)),
                ("version", models.PositiveBigIntegerField(default=0)),
                ("challenger_id", models.CharField(max_length=16)),
                ("rival_id", models.CharField(max_length=16)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("asked", "Asked"),
                            ("accepted", "Accepted"),
                            ("declined", "Declined"),
                            ("yielded", "Yielded"),
                            ("over", "Over"),
                        ],
                        default="asked",
                        max_length=10,
                    ),
                ),
                ("match", models.CharField(blank=True, max_length=8)),
                ("accepted_at", models.FloatField(default=0)),
                (
                    "tourney",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tilts.tourney"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]

import django.db.models.deletion
from django.db import migrations, models

import tilts.models.tourney


class Migration(migrations.Migration):
    dependencies = [
        ("tilts", "0007_discord"),
    ]

    operations = [
        migrations.AddField(
            model_name="bout",
            name="picks",
            field=models.JSONField(default=dict),
        ),
        migrations.CreateModel(
            name="Leaderboard",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=tilts.models.tourney.new_id, max_length=16, primary_key=True, serialize=False
                    ),
                ),
                ("number", models.PositiveIntegerField(default=0)),
                ("version", models.PositiveBigIntegerField(default=0)),
                ("leaders", models.JSONField(default=list)),
                ("level_at_top", models.PositiveIntegerField(default=0)),
                ("scorings", models.PositiveIntegerField(default=0)),
                ("favourite", models.CharField(blank=True, max_length=16)),
                ("fans", models.PositiveIntegerField(default=0)),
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
        migrations.CreateModel(
            name="Picker",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=tilts.models.tourney.new_id, max_length=16, primary_key=True, serialize=False
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("jouster_id", models.CharField(blank=True, max_length=16)),
                ("name", models.CharField(blank=True, max_length=120)),
                ("name_folded", models.TextField(blank=True)),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("shown", "Shown"), ("struck", "Struck")],
                        default="shown",
                        max_length=10,
                    ),
                ),
                ("origin", models.CharField(blank=True, max_length=16)),
                ("points", models.IntegerField(default=0)),
                (
                    "tourney",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tilts.tourney",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Pick",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("jouster_id", models.CharField(max_length=16)),
                (
                    "bout",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tilts.bout"
                    ),
                ),
                (
                    "picker",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tilts.picker"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Fan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("jouster_id", models.CharField(max_length=16)),
                ("who", models.CharField(max_length=32)),
                (
                    "tourney",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tilts.tourney",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("tourney", "jouster_id", "who"), name="one_fan_each")],
            },
        ),
        migrations.AddIndex(
            model_name="picker",
            index=models.Index(fields=["tourney", "name_folded"], name="pickers_by_name"),
        ),
        migrations.AddIndex(
            model_name="picker",
            index=models.Index(fields=["tourney", "jouster_id"], name="pickers_by_knight"),
        ),
        migrations.AddConstraint(
            model_name="picker",
            constraint=models.UniqueConstraint(fields=("tourney", "number"), name="one_picker_per_number"),
        ),
        migrations.AddConstraint(
            model_name="picker",
            constraint=models.UniqueConstraint(
                condition=models.Q(("jouster_id", ""), _negated=True),
                fields=("jouster_id",),
                name="one_picker_per_knight",
            ),
        ),
        migrations.AddConstraint(
            model_name="pick",
            constraint=models.UniqueConstraint(fields=("bout", "picker"), name="one_pick_each"),
        ),
    ]

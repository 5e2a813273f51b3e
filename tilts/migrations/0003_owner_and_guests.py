import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("tilts", "0002_stored_honours"),
    ]

    operations = [
        migrations.CreateModel(
            name="Guest",
            fields=[
                (
                    "host",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="cohost",
            name="may_know_all",
            field=models.BooleanField(default=True),  # for those who are co-hosts already
        ),
        migrations.AlterField(model_name="cohost", name="may_know_all", field=models.BooleanField(default=False)),
        migrations.CreateModel(
            name="Tiding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "tourney",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tilts.tourney"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("row_id", models.CharField(max_length=16)),
                ("generation", models.PositiveIntegerField()),
                (
                    "cohost",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tilts.cohost"),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("cohost", "row_id", "generation"), name="sighted_once")
                ],
            },
        ),
    ]

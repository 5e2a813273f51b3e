import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import tilts.models.bout
import tilts.models.tourney


class Migration(migrations.Migration):
    dependencies = [
        ("tilts", "0011_voice"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="bout",
            name="defender",
            field=models.CharField(blank=True, max_length=1),
        ),
        migrations.AddField(
            model_name="bout",
            name="past_wins",
            field=models.JSONField(default=tilts.models.bout.zeros),
        ),
        migrations.CreateModel(
            name="PublicHonours",
            fields=[
                (
                    "code",
                    models.CharField(
                        default=tilts.models.tourney.new_code, max_length=8, primary_key=True, serialize=False
                    ),
                ),
                (
                    "host",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Season",
            fields=[
                (
                    "code",
                    models.CharField(
                        default=tilts.models.tourney.new_code, max_length=8, primary_key=True, serialize=False
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_closed", models.BooleanField(default=False)),
                (
                    "champion",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="tilts.lastingknight",
                    ),
                ),
                (
                    "host",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
    ]

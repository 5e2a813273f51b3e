import django.db.models.functions.comparison
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tilts", "0015_round_names"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddIndex(
            model_name="tourney",
            index=models.Index(fields=["host", "created_at"], name="tourneys_as_made"),
        ),
        migrations.AddIndex(
            model_name="tourney",
            index=models.Index(
                models.F("host"),
                models.OrderBy(
                    django.db.models.functions.comparison.Coalesce("starts_at", "created_at"), descending=True
                ),
                models.F("code"),
                name="tourneys_as_held",
            ),
        ),
    ]

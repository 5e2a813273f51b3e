from django.apps.registry import Apps
from django.db import migrations, models

from tilts.models import first_release


def store_what_was_implied(apps: Apps, schema_editor: object) -> None:
    tourneys, jousters, bouts, favours = (
        apps.get_model("tilts", name).objects for name in ("Tourney", "Jouster", "Bout", "Favour")
    )
    for tourney in tourneys.all():
        places = []
        if tourney.phase == "done":
            gone = jousters.filter(tourney=tourney, status__in=("withdrawn", "disqualified"), left_late=False)
            drawn = bouts.filter(tourney=tourney).exclude(state="void")
            places = first_release.places(tourney, drawn, set(gone.values_list("id", flat=True)))
        tourneys.filter(code=tourney.code).update(chosen=first_release.upgraded_options(tourney.chosen), places=places)
        favours.filter(tourney=tourney).update(currency=tourney.chosen.get("currency", "gold"))


class Migration(migrations.Migration):
    dependencies = [
        ("tilts", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="bout",
            name="taken_back",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="favour",
            name="came_back",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="favour",
            name="currency",
            field=models.CharField(blank=True, max_length=80),
        ),
        migrations.AddField(
            model_name="favour",
            name="origin",
            field=models.CharField(blank=True, max_length=16),
        ),
        migrations.AddField(
            model_name="jouster",
            name="origin",
            field=models.CharField(blank=True, max_length=16),
        ),
        migrations.AddField(
            model_name="notice",
            name="happenings",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="tourney",
            name="check_in_open",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="tourney",
            name="ending",
            field=models.CharField(
                blank=True, choices=[("uncrowned", "Uncrowned"), ("leader_crowned", "Leader Crowned")], max_length=15
            ),
        ),
        migrations.AddField(
            model_name="tourney",
            name="field_before_draw",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="tourney",
            name="hand_seeding",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="tourney",
            name="melee_waived",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="tourney",
            name="places",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="bout",
            name="ended",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="bout",
            name="state",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("ready", "Ready"),
                    ("live", "Live"),
                    ("done", "Done"),
                    ("struck", "Struck"),
                    ("void", "Void"),
                ],
                default="waiting",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="bout",
            name="version",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="cohost",
            name="version",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="favour",
            name="version",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="jouster",
            name="version",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="notice",
            name="text",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="notice",
            name="version",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="tourney",
            name="version",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.RunPython(store_what_was_implied),
        migrations.RemoveField(
            model_name="jouster",
            name="left_late",
        ),
    ]

from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models


def count_test_messages(apps: Apps, schema_editor: object) -> None:
    channels: Any = apps.get_model("tilts", "DiscordChannel").objects
    for key, letters in list(channels.values_list("pk", "letters")):
        channels.filter(pk=key).update(test_messages=len(letters))


class Migration(migrations.Migration):
    dependencies = [("tilts", "0013_limbo")]

    operations = [
        migrations.AddField("tiding", "kind", models.CharField(blank=True, max_length=20)),
        migrations.AddField("tiding", "details", models.JSONField(default=dict)),
        migrations.AlterField("tiding", "text", models.TextField(blank=True)),
        migrations.AddField("discordchannel", "test_messages", models.PositiveIntegerField(default=0)),
        migrations.RunPython(count_test_messages),
        migrations.RemoveField("discordchannel", "letters"),
    ]

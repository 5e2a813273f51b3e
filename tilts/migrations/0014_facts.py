from django.apps.registry import Apps
from django.db import migrations, models


def count_test_messages(apps: Apps, schema_editor: object) -> None:
    channels = apps.get_model("tilts", "DiscordChannel").objects
    for channel in channels.all():
        channels.filter(pk=channel.pk).update(test_messages=len(channel.letters))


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

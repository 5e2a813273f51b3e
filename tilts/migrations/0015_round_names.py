from django.apps.registry import Apps
from django.db import migrations


def rename_in_kept_bouts(apps: Apps, schema_editor: object) -> None:
    cries = apps.get_model("tilts", "Cry").objects
    for cry_id, bout in list(cries.filter(bout_then__has_key="title").values_list("id", "bout_then")):
        bout["round_name"] = bout.pop("title")
        cries.filter(id=cry_id).update(bout_then=bout)


class Migration(migrations.Migration):
    dependencies = [("tilts", "0014_facts")]

    operations = [
        migrations.RenameField("bout", "title", "round_name"),
        migrations.RunPython(rename_in_kept_bouts),
    ]

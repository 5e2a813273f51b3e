from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tilts", "0003_owner_and_guests")]

    operations = [migrations.RenameModel("Entry", "LogEntry")]

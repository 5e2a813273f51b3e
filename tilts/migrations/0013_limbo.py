from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tilts", "0012_seasons")]

    operations = [migrations.AddField(model_name="tourney", name="limbo_until", field=models.DateTimeField(null=True))]

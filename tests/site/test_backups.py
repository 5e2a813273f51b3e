"""`backup` and `restore`, on a database of one row."""

import io
import shutil
import sqlite3
from contextlib import closing

import pytest
from django.core.management import call_command
from django.db.migrations.loader import MigrationLoader

from tests.site.processes import FROM_THE_FUTURE, sql
from tilts.refusals import Refusal
from tilts.storage import backups
from tilts.storage.backups import Occasion


def tiltyard(*arguments):
    call_command(*map(str, arguments), stdout=(said := io.StringIO()))
    return said.getvalue()


@pytest.fixture
def move_to(settings, tmp_path):
    def move(name):
        settings.DATA_DIR = folder = tmp_path / name
        settings.DATABASE_FILE, settings.SECRET_FILE = folder / "tiltyard.sqlite3", folder / "secret.key"
        return settings.DATABASE_FILE

    return move


@pytest.fixture
def database(move_to):
    (database := move_to("first")).parent.mkdir()
    with closing(sqlite3.connect(database)) as site, site:
        site.execute("CREATE TABLE relic AS SELECT 'lance' AS name")
        site.execute("CREATE TABLE django_migrations (app, name, applied)")
        site.executemany("INSERT INTO django_migrations VALUES (?, ?, '')", MigrationLoader(None).disk_migrations)
    return database


@pytest.fixture
def backup(database, tmp_path):
    tiltyard("backup", tmp_path / "site.backup")
    return tmp_path / "site.backup"


def test_a_restore_brings_data_and_secret_to_a_new_folder(backup, move_to, settings):
    database = move_to("second")
    tiltyard("restore", backup)
    assert sql(database, "SELECT name FROM relic") == [("lance",)]
    assert settings.SECRET_FILE.read_text() == settings.SECRET_KEY


def test_a_restore_keeps_what_it_replaces(backup, database):
    sql(database, "UPDATE relic SET name = 'shield'")
    said = tiltyard("restore", backup)
    [kept] = database.parent.glob("backups/*")
    assert str(kept) in said
    assert [sql(each, "SELECT name FROM relic") for each in (kept, database)] == [[("shield",)], [("lance",)]]


def test_a_damaged_database_can_be_restored_over(backup, database):
    database.write_bytes(b"rubble" * 999)
    tiltyard("restore", backup)
    assert [kept.read_bytes() for kept in database.parent.glob("backups/*")] == [b"rubble" * 999]


def test_a_backup_from_a_newer_version_is_refused(backup):
    sql(backup, FROM_THE_FUTURE)
    with pytest.raises(Refusal, match="newer version"):
        tiltyard("restore", backup)


@pytest.mark.parametrize("length", [0, 50, -5000])
def test_a_cut_backup_changes_nothing(backup, move_to, length):
    backup.write_bytes(backup.read_bytes()[:length])
    folder = move_to("second").parent
    with pytest.raises(Refusal, match="Tiltyard backup"):
        tiltyard("restore", backup)
    assert not folder.exists()


def test_a_backup_that_cannot_be_made_leaves_nothing(database, tmp_path):
    with pytest.raises(Refusal, match="Cannot write"):
        tiltyard("backup", database.parent)
    with pytest.raises(Refusal, match="own files"):
        tiltyard("backup", database)
    shutil.rmtree(database.parent)
    with pytest.raises(Refusal, match="no site"):
        tiltyard("backup", tmp_path / "file")
    assert list(tmp_path.iterdir()) == []


def test_rolling_backups_push_out_only_the_oldest_of_their_own_kind(database):
    others = [backups.keep(occasion) for occasion in (Occasion.TOURNEY_END, Occasion.UPGRADE)]
    starts = [backups.keep(Occasion.START) for _ in range(backups.KEPT_OF_EACH + 2)]
    assert set(backups.folder().iterdir()) == {*others, *starts[2:]}


def test_a_copy_that_fails_its_check_replaces_nothing(database, backup):
    good = backup.read_bytes()
    with database.open("rb+") as file:
        file.seek(4096)
        file.write(b"\xff" * 4096)
    with pytest.raises(backups.Damaged):
        backups.write(backup)
    assert backup.read_bytes() == good

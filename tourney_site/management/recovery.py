"""Asks a host who has no terminal, in the launcher's window, before mending damaged data or going back to a backup."""

from pathlib import Path

from tilts.management.data_folder import lock
from tilts.management.database import refuse_newer
from tilts.management.soundness import SecretLost, check_data_folder
from tilts.refusals import Refusal, Unavailable
from tilts.storage import backups
from tilts.storage.files import write_secret

DRAG = "To use a backup that you downloaded, drag its file onto this window and press Enter."
YES = ("y", "yes")
LEAVE = "To change nothing, close this window."


def offer_repairs() -> bool:
    """Whether the host chose a new secret. Call it with sole use of the data folder."""
    try:
        check_data_folder()
    except backups.Damaged:
        _mend_the_database()
    except SecretLost:
        return _mend_the_secret()
    return False


def offer_to_go_back(file: Path) -> None:
    """Call it with sole use of the data folder."""
    backups.require_sqlite()
    backup = backups.read(file)
    refuse_newer(backup.migrations, "That backup")
    print(f"\nType yes and press Enter to go back to the backup {file.name}.")
    print(f"Your tourneys will be as they were then. What is here now will be kept as a backup too.\n{LEAVE}")
    try:
        answer = input("> ")
    except EOFError:
        answer = ""
    if answer.strip().lower() not in YES:
        raise Unavailable("Nothing has been changed.")
    with lock("migrate"):
        backups.restore(backup)
    print("The backup is in place.")


def _mend_the_database() -> None:
    print("\nThe file that holds your tourneys is damaged or missing.")
    backup = _choose_a_backup(
        gain="go back to it. What happened after it will be lost",
        without="begin again with no tourneys. The damaged files will be kept",
    )
    if backup is None:
        print(f"The damaged files are now in {backups.begin_again()}.")
        return
    backups.restore(backup)
    print("The backup is in place.")


def _mend_the_secret() -> bool:
    print("\nYour tourneys are safe, but the secret that makes logins and private links work has been lost.")
    backup = _choose_a_backup(
        gain="take the secret from it. Nothing will be lost",
        without="make a new secret. Tourneys and passwords stay, but everyone will need a new private link",
    )
    if backup is None:
        return True
    write_secret(backup.secret)
    print("The secret is back.")
    return False


def _choose_a_backup(*, gain: str, without: str) -> backups.Backup | None:
    """None if there is no good one, and the host agrees to do without."""
    newest = backups.newest_sound()
    if newest:
        made_at = backups.find(newest.path.stem).made_at.astimezone()
        print(f"The newest good backup is from {made_at:%A %d %B %Y, at %H:%M}.\nType yes and press Enter to {gain}.")
    else:
        print(f"This computer has no good backup.\nType yes and press Enter to {without}.")
    print(f"{DRAG}\n{LEAVE}")
    while True:
        try:
            return _chosen(input("> "), newest)
        except EOFError:
            raise Unavailable("Nothing has been changed.") from None
        except Refusal as refusal:
            print(refusal)


def _chosen(answer: str, newest: backups.Backup | None) -> backups.Backup | None:
    answer = answer.strip().strip("\"'")  # a dragged file's name comes in quotes if it has a space
    if answer.lower() in YES:
        backup = newest
    elif Path(answer).is_absolute():
        backup = backups.read(Path(answer))
    else:
        raise Unavailable(f"Type yes, or drag a backup's file here. {LEAVE}")
    if backup:
        refuse_newer(backup.migrations, "That backup")
    return backup

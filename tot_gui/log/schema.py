"""The log's tables and views. A released migration is never edited: add another."""

from sqlite_utils import Database, Migrations

from tot_gui.paths import resource

APPLICATION_ID = 0x546F5447  # "ToTG"
VERSION = 1

migrations = Migrations("tot-gui")


@migrations()
def version_1(db: Database) -> None:
    # `executescript` would commit, and a migration must be all or nothing.
    for statement in resource("log", "version-1.sql").read_text("utf-8").split(";"):
        db.execute(statement)
    db.execute(f"pragma application_id = {APPLICATION_ID}")

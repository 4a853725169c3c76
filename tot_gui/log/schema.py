"""The log's tables. A released migration is never edited: add another."""

from sqlite_utils import Database, Migrations

APPLICATION_ID = 0x546F5447  # "ToTG"
VERSION = 1

migrations = Migrations("tot-gui")

_VERSION_1 = """
create table sessions (
    id integer primary key autoincrement,
    created_at real not null,
    updated_at real not null,
    head integer not null,
    last_event integer not null,
    annotations text not null,
    calls integer not null default 0,
    tokens integer not null default 0,
    failed integer not null default 0,
    cached integer not null default 0,
    cost real not null default 0,
    title text not null,
    problem text not null,
    task text not null,
    model text not null,
    status text not null,
    answer text,
    thoughts integer not null,
    pruned integer not null,
    diagnosis text
);
create table events (
    session_id integer not null references sessions(id) on delete cascade,
    seq integer not null,
    body text not null,
    primary key (session_id, seq)
);
create table calls (
    session_id integer not null references sessions(id) on delete cascade,
    cache_key text,
    at real not null,
    body text not null
);
create index calls_by_session on calls(session_id);
create index calls_by_key on calls(cache_key, at) where cache_key is not null;
create table inputs (digest text primary key, content blob not null);
create table session_inputs (
    session_id integer not null references sessions(id) on delete cascade,
    digest text not null references inputs(digest),
    primary key (session_id, digest)
) without rowid;
create index session_inputs_by_digest on session_inputs(digest)
"""


@migrations()
def version_1(db: Database) -> None:
    # `executescript` would commit, and a migration must be all or nothing.
    for statement in _VERSION_1.split(";"):
        db.execute(statement)
    db.execute(f"pragma application_id = {APPLICATION_ID}")
    db.execute("pragma user_version = 1")

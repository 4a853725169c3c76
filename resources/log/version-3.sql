-- Desks, their examples, remembered mappings, drafts, and tries of calls.
create table items (
    kind text not null,
    name text not null,
    updated_at real not null,
    body text not null,
    primary key (kind, name)
);

-- The rows that a batch coded, so that it reopens without its file. Row -1 has the headings.
create table batch_tables (
    batch_id integer not null references batches(id) on delete cascade,
    row integer not null,
    body text not null,
    primary key (batch_id, row)
);

-- The sessions that agents may read, besides their own.
create table shared_sessions (
    session_id integer primary key references sessions(id) on delete cascade
);

-- Work that is noted until it is done, such as the rest of a deletion.
create table chores (
    kind text not null,
    subject integer not null,
    primary key (kind, subject)
) without rowid;

insert into chores select 'verdict', id from sessions
where id in stale_verdicts
    or (task not in ('ticket', 'demo') and annotations like '%"expected":%');

drop table stale_verdicts

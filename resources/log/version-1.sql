-- A session's head and annotations, and a summary so that listing reads no events.
create table sessions (
    id integer primary key autoincrement,
    created_at real not null,
    updated_at real not null,
    head integer not null,
    last_event integer not null,
    calls integer not null,
    tokens integer not null,
    failed integer not null,
    cached integer not null,
    cost real not null,
    task text not null,
    model text not null,
    status text not null,
    diagnosis text,
    outcome text not null,
    thoughts integer not null,
    pruned integer not null,
    dead_ends integer not null,
    depth integer not null,
    steps integer not null,
    seconds real,
    tags text not null,
    title text not null,
    answer text,
    weights text not null,
    undone text not null,
    annotations text not null,
    problem text not null
);

create table events (
    session_id integer not null references sessions(id) on delete cascade,
    seq integer not null,
    checksum integer not null,
    body text not null,
    primary key (session_id, seq)
);

-- Requests and replies, outside undo. The cache is a look-up by `cache_key`.
create table calls (
    session_id integer not null references sessions(id) on delete cascade,
    cache_key text,
    at real not null,
    body text not null
);

create index calls_by_session on calls(session_id);

create index calls_by_key on calls(cache_key, at) where cache_key is not null;

-- Prompts, category trees and examples, once each, by SHA-256.
create table inputs (digest text primary key, content blob not null);

-- Which session uses which input.
create table session_inputs (
    session_id integer not null references sessions(id) on delete cascade,
    digest text not null references inputs(digest),
    primary key (session_id, digest)
) without rowid;

create index session_inputs_by_digest on session_inputs(digest);

-- A run, with what is needed to resume it.
create table batches (
    id integer primary key autoincrement,
    created_at real not null,
    kind text not null,
    name text not null,
    total integer not null,
    description text not null
);

-- A session's place in its run.
create table batch_sessions (
    session_id integer primary key references sessions(id) on delete cascade,
    batch_id integer not null references batches(id) on delete cascade,
    row integer not null,
    unique (batch_id, row)
);

-- Searchable text, in lower case and without accents. Its session's id is `id >> 24`.
create table passages (id integer primary key, text text not null);

-- Passages that wait to be indexed in bulk.
create table unindexed_passages (id integer primary key);

-- The trigram index of the passages.
create virtual table passage_index using fts5(
    text, content = passages, content_rowid = id,
    tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0
);

-- That index's terms, for searches of one or two letters.
create virtual table passage_trigrams using fts5vocab(passage_index, instance);

-- The index of the passages' words in order, for phrases.
create virtual table passage_words using fts5(
    text, content = passages, content_rowid = id, tokenize = ascii, columnsize = 0
);

create view session_view as
select
    sessions.id,
    datetime(created_at, 'unixepoch') as created,
    title, problem, answer, status, diagnosis, task, model, tags,
    nullif(outcome, '') as outcome,
    json_extract(annotations, '$.lesson') as lesson,
    json_extract(annotations, '$.expected') as expected,
    thoughts, pruned, dead_ends, depth, steps, seconds,
    calls, tokens, failed, cached, cost,
    batch_id, row as batch_row
from sessions left join batch_sessions on session_id = sessions.id;

create view event_view as
select
    session_id, seq,
    json_extract(body, '$.previous') as previous,
    datetime(json_extract(body, '$.at'), 'unixepoch') as at,
    json_extract(body, '$.kind') as kind,
    json_extract(body, '$.summary') as summary,
    coalesce(json_array_length(body, '$.added'), 0) as added,
    coalesce(json_array_length(body, '$.changed'), 0) as changed,
    seq in (select value from json_each(sessions.undone)) as undone
from events join sessions on sessions.id = session_id;

create view thought_view as
select
    session_id, id,
    json_extract(thought, '$.text') as text,
    coalesce(json_extract(thought, '$.parents'), '[]') as parents,
    coalesce(json_extract(thought, '$.level'), 0) as level,
    coalesce(json_extract(thought, '$.operation'), 'generate') as operation,
    round(coalesce(json_extract(thought, '$.overall'), (
        select sum(1.0 * weight.value * criterion.value) / sum(weight.value)
        from json_each(weights) as weight
        join json_each(thought, '$.criteria') as criterion on criterion.key = weight.key
    )), 6) as score,
    json_extract(thought, '$.criteria') as criteria,
    json_extract(thought, '$.cut') as cut,
    coalesce(json_extract(thought, '$.dead_end'), 0) as dead_end,
    coalesce(json_extract(thought, '$.verified'), 0) as verified,
    json_extract(thought, '$.answer') as answer,
    (select value from json_each(annotations, '$.notes') where key = latest.id) as note
from (
    select
        session_id, json_extract(version.value, '$.id') as id,
        max(seq), version.value as thought, weights, annotations
    from sessions
    join events on session_id = sessions.id
    join json_each('["$.added", "$.changed"]') as list
    join json_each(body, list.value) as version
    where seq not in (select value from json_each(undone))
    group by session_id, 2
) as latest;

-- A row for each attempt at a call, or cache hit.
create view call_view as
select
    session_id,
    json_extract(body, '$.id') as id,
    datetime(at, 'unixepoch') as at,
    json_extract(body, '$.model.provider') as provider,
    json_extract(body, '$.model.model') as model,
    json_extract(body, '$.request.purpose') as purpose,
    json_extract(body, '$.request.prompt') as prompt,
    json_extract(body, '$.reply.text') as reply,
    json_extract(body, '$.reply.fault') as fault,
    coalesce(json_extract(body, '$.reply.prompt_tokens'), 0) as prompt_tokens,
    coalesce(json_extract(body, '$.reply.completion_tokens'), 0) as completion_tokens,
    coalesce(json_extract(body, '$.seconds'), 0) as seconds,
    coalesce(json_extract(body, '$.cost'), 0) as cost,
    json_extract(body, '$.cached_from') is not null as cached
from calls;

drop view session_view;

drop view event_view;

drop view thought_view;

alter table events rename to events_1;

-- What each gesture changed, as JSON in `body`, with its CRC-32. A program's step has a part for
-- each call. From format 3 on, `body` is generated from the shorter `stored`.
create table events (
    session_id integer not null references sessions(id) on delete cascade,
    seq integer not null,
    part integer not null,
    checksum integer not null,
    body text not null,
    primary key (session_id, seq, part)
);

insert into events select session_id, seq, 0, checksum, body from events_1 order by rowid;

drop table events_1;

-- The state of a session's program, and what the user has asked of it.
create table programs (
    session_id integer primary key references sessions(id) on delete cascade,
    key text unique,
    state text not null,
    error text not null default '',
    wish text not null default 'run',
    turn integer not null default 0,
    hit text,
    indexed_seq integer not null,
    indexed_part integer not null default 0
);

create index live_programs on programs(session_id) where state in ('running', 'paused');

insert into programs (session_id, state, indexed_seq)
select
    id,
    case when status = 'finished' or exists (
        select 1 from events
        where session_id = sessions.id and body like '%"kind":"step","summary":"Finish",%'
    ) then 'ended' else 'lost' end,
    last_event
from sessions
where task = 'recorded' and annotations not like '%"origin":%';

update sessions set status = 'stopped', answer = null, diagnosis = null, seconds = null
where id in (select session_id from programs where state = 'lost');

update sessions set failed = max(0, failed - (
    select count(*) from calls
    where session_id = sessions.id and body like '%"fault":"Stopped before the reply came."%'
))
where failed > 0;

create table stale_verdicts (
    session_id integer primary key references sessions(id) on delete cascade
);

insert into stale_verdicts select id from sessions where task not in ('ticket', 'demo');

-- A row for each session.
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
    batch_id, row as batch_row,
    programs.state as program, nullif(programs.error, '') as error
from sessions
left join batch_sessions on batch_sessions.session_id = sessions.id
left join programs on programs.session_id = sessions.id;

-- A row for each event, undone ones too.
create view event_view as
select
    session_id, seq,
    json_extract(body, '$.previous') as previous,
    datetime(min(json_extract(body, '$.at')), 'unixepoch') as at,
    json_extract(body, '$.kind') as kind,
    json_extract(body, '$.summary') as summary,
    coalesce(sum(json_array_length(body, '$.added')), 0) as added,
    coalesce(sum(json_array_length(body, '$.changed')), 0) + coalesce(sum((
        select sum(json_array_length(value, '$.ids')) from json_each(body, '$.patches')
    )), 0) as changed,
    seq in (select value from json_each(sessions.undone)) as undone,
    coalesce(json_extract(body, '$.by_program'), 0) as by_program
from events join sessions on sessions.id = session_id
group by session_id, seq;

-- A row for each thought as it stands now, scored with the current weights.
create view thought_view as
select
    session_id, id,
    json_extract(thought, '$.text') as text,
    coalesce(json_extract(thought, '$.parents'), '[]') as parents,
    coalesce(json_extract(thought, '$.level'), 0) as level,
    coalesce(json_extract(thought, '$.operation'), 'generate') as operation,
    cast(nullif(printf('%!.12g', coalesce(json_extract(thought, '$.overall'), (
        select sum(1.0 * weight.value * criterion.value) / sum(weight.value)
        from json_each(weights) as weight
        join json_each(thought, '$.criteria') as criterion on criterion.key = weight.key
    ), 9e999)), 'Inf') as real) as score,
    json_extract(thought, '$.criteria') as criteria,
    json_extract(thought, '$.cut') as cut,
    coalesce(json_extract(thought, '$.dead_end'), 0) as dead_end,
    coalesce(json_extract(thought, '$.verified'), 0) as verified,
    json_extract(thought, '$.answer') as answer,
    (select value from json_each(annotations, '$.notes') where key = latest.id) as note,
    json_extract(thought, '$.title') as title,
    json_extract(thought, '$.data') as data,
    coalesce(json_extract(thought, '$.failed'), 0) as failed,
    json_extract(thought, '$.visits') as visits,
    json_extract(thought, '$.value') as value
from (
    -- Each field from the last event that wrote it, unless a whole version came later.
    select session_id, id, json_group_object(field, json(value)) as thought
    from (
        select *, max(case when field = 'id' then moment end) over (partition by session_id, id) as since
        from (
            select session_id, id, field, value, max(moment) as moment
            from (
                select
                    session_id, json_extract(version.value, '$.id') as id, field.key as field,
                    json_quote(field.value) as value, (seq << 32) + 2 * part as moment
                from sessions
                join events on session_id = sessions.id
                join json_each('["$.added", "$.changed"]') as list
                join json_each(body, list.value) as version
                join json_each(version.value) as field
                where seq not in (select value from json_each(undone))
                union all
                select
                    session_id, thought.value, field.value,
                    json_quote(json_extract(patch.value, '$.values.' || field.value)),
                    (seq << 32) + 2 * part + 1
                from sessions
                join events on session_id = sessions.id
                join json_each(body, '$.patches') as patch
                join json_each(patch.value, '$.ids') as thought
                join json_each(patch.value, '$.fields') as field
                where seq not in (select value from json_each(undone))
            )
            group by session_id, id, field
        )
    )
    where moment >= since
    group by session_id, id
) as latest
join (select id as owner, weights, annotations from sessions) on owner = session_id

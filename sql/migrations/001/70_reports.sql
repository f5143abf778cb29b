-- One row is a report that a run or a schedule wrote.
create table internal.reports (
    report_id integer not null,
    -- The last run whose documents it saw.
    run_id integer,
    is_scheduled boolean not null,
    period varchar not null,
    period_start date,
    start_at timestamptz,
    end_at timestamptz,
    written_at timestamptz not null
);

-- One row is a topic in a report's hot list, as it was then.
create table internal.hot_lists (
    report_id integer not null,
    rank integer not null,
    topic_id bigint not null,
    title varchar,
    attention bigint not null,
    heat double not null,
    burst double
);

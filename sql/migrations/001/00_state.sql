create schema internal;

-- One row: the store itself.
create table internal.state (
    format_version integer not null,
    views_digest varchar,
    timezone varchar,
    write_number bigint not null
);
insert into internal.state values (0, null, null, 0);

-- One row is a stage, and how far it got.
create table internal.progress (
    stage varchar primary key,
    reached bigint not null
);

-- One row is a pipeline run.
create table internal.runs (
    run_id integer not null,
    started_at timestamptz not null,
    finished_at timestamptz,
    state varchar not null,
    error varchar,
    flow_run_id varchar
);

-- One row is a count that a step of a run gave.
create table internal.run_counts (
    run_id integer not null,
    name varchar not null,
    value bigint not null
);

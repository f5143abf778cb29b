-- One row is something worth telling. It holds no document's words: they are read when it is sent.
create table internal.alerts (
    alert_id integer not null,
    kind varchar not null,
    run_id integer not null,
    raised_at timestamptz not null,
    -- What it is about, by kind. A topic is known by its documents, as its id may not outlast a merge or rebuild.
    watch varchar,
    source_key varchar,
    report_id integer,
    document_count integer,
    source_count integer,
    previous_count integer
);

-- One row is a document that an alert told of.
create table internal.alert_documents (
    alert_id integer not null,
    document_id bigint not null
);

-- One row is an alert's way to one channel.
create table internal.deliveries (
    alert_id integer not null,
    channel varchar not null,
    state varchar not null default 'waiting',
    attempts integer not null default 0,
    -- The attempts that the service answered with a no.
    refusals integer not null default 0,
    tried_at timestamptz,
    error varchar
);

-- One row is a source that has given articles and is in trouble now.
create table internal.outages (
    -- The MD5 of its location, so that a forgotten source leaves no address behind.
    source_key varchar not null,
    began_at timestamptz not null
);

-- One row is a watch. It follows samples, a topic or keywords.
create table internal.watches (
    watch_id integer not null,
    name varchar not null,
    kind varchar not null,
    topic_id bigint,
    keywords varchar[] not null,
    required varchar[] not null,
    excluded varchar[] not null,
    -- What its matches have taught it. Terms are text, because a rebuild gives them new ids.
    learned_terms varchar[],
    learned_weights float[]
);

-- One row is a story that a user gave as an example of what a watch should, or should not, match.
-- It has its own copy of the terms, so that it outlives its document's text and row.
create table internal.watch_samples (
    watch_id integer not null,
    document_id bigint,
    is_right boolean not null,
    -- False for the samples that the watch was added with.
    is_mark boolean not null,
    terms varchar[] not null,
    weights float[] not null
);

-- One row is a document that a watch matched.
create table internal.watch_matches (
    watch_id integer not null,
    document_id bigint not null,
    score float not null,
    run_id integer,
    is_backfill boolean not null
);

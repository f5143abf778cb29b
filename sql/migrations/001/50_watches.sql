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
-- It has its own copy of the terms, so that it outlives its document's text.
create table internal.watch_examples (
    watch_id integer not null,
    -- The document that was marked. Null for the watch's samples, so that forgetting a document leaves them.
    document_id bigint,
    is_right boolean not null,
    terms varchar[] not null,
    weights float[] not null
);

-- One row is a document that a watch has matched, or that a user has marked. A withdrawn match keeps its
-- row, with a score of 0, so that it is not news again if it returns.
create table internal.watch_matches (
    watch_id integer not null,
    document_id bigint not null,
    score float not null,
    run_id integer,
    -- A user decided the score, so runs leave it alone.
    is_marked boolean not null
);

-- One row is a topic's documents in one language. It is empty while the workspace has only one.
create table internal.sides (
    topic_id bigint not null,
    -- zh, bo, or en for every other.
    language varchar not null,
    document_count integer not null,
    is_pinned boolean not null,
    -- Quantiles of its documents' times, in days since 1970; NaN if they have none.
    days double[] not null,
    -- Its profile: hashes of English terms, numbers and sounds, heaviest first.
    keys uinteger[] not null,
    weights float[] not null
);

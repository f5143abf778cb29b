-- One row is a topic that ever existed.
create table internal.topics (
    topic_id bigint not null,
    merged_into bigint,
    run_id integer,
    -- The write that last changed which documents it holds, or their words.
    changed_write bigint not null
);

-- One row is a document's place in a topic.
create table internal.memberships (
    document_id bigint not null,
    topic_id bigint not null,
    duplicate_of bigint,
    is_seed boolean not null default false,
    -- A user put it there.
    is_pinned boolean not null default false,
    -- The revision of the document that was placed. While it differs, the document waits to be placed again.
    revision bigint not null default 0,
    -- Its heaviest terms, by which later documents recall it. Null for a reprint.
    key_terms integer[]
);

-- One row is a merge, a split or a move.
create table internal.topic_history (
    write_number bigint not null,
    run_id integer,
    change varchar not null,
    from_topic_id bigint not null,
    to_topic_id bigint not null,
    document_count integer not null
);

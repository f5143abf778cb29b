-- One row is a correction that a user made, with what it takes to undo it.
create table internal.corrections (
    correction_id integer not null,
    made_at timestamptz not null,
    action varchar not null,
    topic_id bigint not null,
    detail varchar,
    is_undone boolean not null default false,
    -- The topic that a split made, and the topics that lost all their documents.
    made_topic_id bigint,
    emptied_topic_ids bigint[],
    -- The topics that had been merged into an emptied one, and into which.
    merges struct(topic_id bigint, merged_into bigint)[]
);

-- One row is where a document was before a correction.
create table internal.corrected (
    correction_id integer not null,
    document_id bigint not null,
    topic_id bigint not null,
    is_pinned boolean not null
);

-- One row is what a topic's documents say about it.
create table internal.descriptions (
    topic_id bigint not null,
    title varchar,
    summary varchar,
    keywords varchar[],
    people varchar[],
    places varchar[],
    organisations varchar[],
    is_routine boolean not null
);

-- One row is a thread of a large topic.
create table internal.threads (
    topic_id bigint not null,
    rank integer not null,
    title varchar not null,
    document_count integer not null
);

-- One row is a notable day of a long topic.
create table internal.timelines (
    topic_id bigint not null,
    day date not null,
    document_id bigint not null,
    headline varchar not null,
    document_count integer not null
);

-- One row is a topic's heaviest terms, by which later topics find that they are related to it.
create table internal.centroids (
    topic_id bigint not null,
    size bigint not null,
    first_on date,
    last_on date,
    -- The day of each dated document in its sample, counted from 1970.
    days integer[] not null,
    term_ids integer[] not null,
    weights float[] not null
);

-- One row is a pair of related topics, the lower id first.
create table internal.links (
    topic_id bigint not null,
    related_topic_id bigint not null,
    similarity float not null
);

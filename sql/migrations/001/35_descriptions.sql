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

-- One row is what a user has said about a topic.
create table internal.topic_labels (
    topic_id bigint not null,
    title varchar,
    is_muted boolean not null
);

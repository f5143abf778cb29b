-- Threads were a sample of each topic's largest. Every topic is described again, to title the real ones.
drop table internal.threads;
delete from internal.progress where stage = 'describe';

-- One row is the title of a thread, in a topic that has several.
create table internal.thread_titles (
    thread_id bigint not null,
    title varchar,
    -- Of its documents' revisions when it was titled.
    checksum ubigint not null
);

-- One row is what a topic's documents in one language say about it, if it has several languages.
create table internal.language_descriptions (
    topic_id bigint not null,
    language varchar not null,
    title varchar,
    summary varchar,
    keywords varchar[]
);

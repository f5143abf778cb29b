-- One row is an article, post or message. Large tables have no keys: an index costs ten times the insert.
create table internal.documents (
    document_id bigint not null,
    -- Unique, and higher than all before it whenever the document's words change. Stages follow it.
    revision bigint not null,
    run_id integer not null,
    external_id varchar,
    url varchar,
    source varchar,
    title varchar,
    text varchar,
    keywords varchar[],
    description varchar,
    published_at timestamptz,
    has_time boolean not null,
    collected_at timestamptz not null,
    -- When the document counts toward attention, and that day in the workspace's zone.
    counted_at timestamptz,
    counted_on date,
    sender_hash ubigint,
    likes bigint,
    dislikes bigint,
    kept map(varchar, varchar),
    -- The file or site that first brought it, by which an import is forgotten. Never part of identity.
    origin varchar,
    -- Hashes (store/identity.py). A page or row that has either key is this document.
    key ubigint,
    title_key ubigint,
    text_hash ubigint
);

-- One row is a file that was read to its end, so that a watched folder need not read it again.
create table internal.imports (
    -- Of the file's bytes and the options that it was read with.
    digest varchar not null,
    origin varchar not null,
    run_id integer not null,
    document_count bigint not null
);

-- One row is a page or row that was not stored.
create table internal.rejects (
    run_id integer not null,
    source varchar,
    place varchar not null,
    reason varchar not null
);

-- One row is a term. Ids run from 0 with no gaps.
create table internal.terms (
    term_id integer not null,
    term varchar not null,
    word varchar not null,
    kind utinyint not null,
    document_count integer not null
);

-- One row is a document's tokens, as parallel lists.
create table internal.tokens (
    document_id bigint not null,
    revision bigint not null,
    language varchar,
    term_ids integer[] not null,
    weights float[] not null,
    counts utinyint[] not null,
    places utinyint[] not null
);

-- One row is a name that the segmenter did not know, learned from the documents.
create table internal.names (
    name varchar not null
);

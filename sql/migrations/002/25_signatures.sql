-- One row is a document with Chinese in it: a Bloom filter of its characters and their pairs, for search.
create table internal.signatures (
    document_id bigint not null,
    bits uinteger[64] not null
);

-- One row is a term of a document.
create or replace view tokens as
with entries as (
    select document_id, unnest(term_ids) as term_id, unnest(weights) as weight, unnest(counts) as count
    from internal.tokens
)
select
    entries.document_id,
    terms.term,
    entries.weight,
    entries.count::integer as count,
    terms.word,
    ['word', 'number', 'name', 'person', 'place', 'organisation'][terms.kind + 1] as kind
from entries
join internal.terms using (term_id);

comment on view tokens is 'A term of a document.';
comment on column tokens.document_id is 'The document.';
comment on column tokens.term is 'Lower case, simplified and, in English, stemmed.';
comment on column tokens.weight is 'By count, place and being a name; IDF is not in it.';
comment on column tokens.count is 'Occurrences in the document, up to 255.';
comment on column tokens.word is 'The term as people write it.';
comment on column tokens.kind is 'word, number, name, person, place or organisation.';

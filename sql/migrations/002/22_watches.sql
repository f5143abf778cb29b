-- A watch can follow a thread or a search. It keeps no learned terms, which could outlast their documents.
alter table internal.watches add column thread_id bigint;
alter table internal.watches add column search varchar;
alter table internal.watches drop column learned_terms;
alter table internal.watches drop column learned_weights;

-- A sample that is a stored document now has its id, so that forgetting the document removes it.
alter table internal.watch_examples add column is_sample boolean default false;
update internal.watch_examples set is_sample = document_id is null;

-- A stored sample is the marked match that has most of its terms.
with marked as (
    select watch_id, document_id, unnest(term_ids) as term_id
    from internal.watch_matches
    join internal.tokens using (document_id)
    where is_marked and score > 0
),
documents as (
    select watch_id, document_id, list(term) as terms
    from marked
    join internal.terms using (term_id)
    group by watch_id, document_id
),
links as (
    select
        watch_id,
        examples.terms,
        arg_max(documents.document_id, len(list_intersect(examples.terms, documents.terms))) as document_id
    from internal.watch_examples as examples
    join documents using (watch_id)
    where is_sample and 2 * len(list_intersect(examples.terms, documents.terms)) > len(examples.terms)
    group by watch_id, examples.terms
)
update internal.watch_examples as examples
set document_id = links.document_id
from links
where is_sample and examples.watch_id = links.watch_id and examples.terms = links.terms;

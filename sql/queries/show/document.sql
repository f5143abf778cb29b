-- One row: where a document lies, its reprints, and the terms that it shares most with the rest of its topic.
with place as (
    select document_id, topic_id, thread_id, coalesce(duplicate_of, document_id) as original_id
    from internal.memberships
    where document_id = $id
),
others as (
    select memberships.document_id
    from internal.memberships
    join place using (topic_id)
    where memberships.duplicate_of is null and memberships.document_id != place.original_id
    order by memberships.thread_id != place.thread_id, abs(memberships.document_id - $id)
    limit 200
),
own_terms as (
    select unnest(term_ids) as term_id, unnest(weights) as weight from internal.tokens where document_id = $id
),
other_terms as (
    select unnest(term_ids) as term_id from internal.tokens semi join others using (document_id)
),
shared as (
    select
        terms.word,
        sum(own_terms.weight) * ln((select count(*) + 1 from internal.tokens) / terms.document_count) ^ 2 as score
    from own_terms
    join other_terms using (term_id)
    join internal.terms using (term_id)
    -- A number says little, and may be part of someone's phone.
    where not regexp_matches(terms.word, '\d{3}')
    group by terms.term_id, terms.word, terms.document_count
    order by score desc, terms.word
    limit 8
)
select
    (select title from topics where topics.topic_id = place.topic_id) as topic_title,
    (select title from topic_threads where topic_threads.thread_id = place.thread_id) as thread_title,
    (select language from internal.tokens where document_id = $id) as language,
    (select list(document_id order by document_id) from internal.memberships where duplicate_of = $id) as reprint_ids,
    (select list(word order by score desc, word) from shared) as terms
from place

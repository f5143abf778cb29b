-- One row is a topic, with some of its texts in the period and their heaviest terms.
with texts as (
    select topic_id, min(document_id) as document_id, count(*) as copies, max(counted_at) as last_at
    from internal.counted($since, $until, $sources, $kept)
    where topic_id in (select unnest($topic_ids::bigint[]))
    group by topic_id, coalesce(duplicate_of, document_id)
),
-- The most reprinted, then any: the latest alone would be one afternoon of a week.
chosen as materialized (
    from texts
    qualify row_number() over (partition by topic_id order by copies desc, hash(document_id)) <= $count
),
entries as (
    select topic_id, unnest(term_ids) as term_id, unnest(weights) as weight
    from internal.tokens
    join chosen using (document_id)
),
weights as (
    select topic_id, term_id, sum(sqrt(weight)) as weight
    from entries
    group by topic_id, term_id
),
heaviest as (
    select
        topic_id,
        term,
        word,
        kind,
        round(weight * ln(2 + (select count(*) from internal.tokens) / greatest(document_count, 1)), 4) as worth
    from weights
    join internal.terms using (term_id)
    qualify row_number() over (partition by topic_id order by worth desc, term_id) <= $term_count
),
terms as (
    select topic_id, list((term, word, kind, worth) order by worth desc, term) as terms
    from heaviest
    group by topic_id
)
select
    topic_id,
    list(
        (document_id, left(coalesce(title, ''), $length), left(coalesce(text, ''), $length))
        order by last_at, document_id
    ) as texts,
    coalesce(any_value(terms), []) as terms
from internal.documents
join chosen using (document_id)
left join terms using (topic_id)
group by topic_id

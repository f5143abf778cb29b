-- One row is a document that ties a wanted watch to its story: an example, or one of $each earlier matches.
-- Half of those are the best, and the others are spread over all of them.
with ranked as (
    select
        document_id,
        row_number() over (partition by watch_id order by score desc, document_id) as by_score,
        row_number() over (partition by watch_id order by hash(document_id)) as by_chance
    from internal.watch_matches
    semi join wanted using (watch_id)
    where score > 0
)
select document_id from ranked where 2 * least(by_score, by_chance) <= $each + 1
union
select document_id from internal.watch_examples semi join wanted using (watch_id) where document_id is not null

-- One row is a wanted watch, with the present topics of its stored samples.
select coalesce(list(distinct topic_id) filter (topic_id is not null), []) as topic_ids
from wanted
left join (
    select watch_id, topic_id
    from internal.watch_matches
    join internal.memberships using (document_id)
    where is_marked and score > 0
) using (watch_id)
group by position
order by position

-- One row: a value that changes whenever one of these topics does, in its documents or by a correction.
with corrected as (
    select topic_id, count(*) + count(*) filter (is_undone) as change_count
    from internal.corrections
    group by topic_id
)
select left(md5(list((topic_id, changed_write, merged_into, change_count) order by topic_id)::varchar), 16)
from internal.topics
left join corrected using (topic_id)
where topic_id in (select unnest($ids::bigint[]))

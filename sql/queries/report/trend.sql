-- One row is a listed topic's attention in a unit of time; a null topic stands for all the others.
select
    date_trunc($unit, counted_on)::date as first_day,
    listed.topic_id,
    count(*) as attention
from internal.counted($since, $until, $sources, $kept) as counted
left join (select unnest($topic_ids::bigint[]) as topic_id) as listed on listed.topic_id = counted.topic_id
group by first_day, listed.topic_id

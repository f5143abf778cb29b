-- Put the documents of temp.placed in their topics, and keep topics and their history in step.
create or replace temp table flows as
select memberships.topic_id as from_topic_id, placed.topic_id as to_topic_id, count(*) as document_count
from temp.placed
join internal.memberships using (document_id)
where memberships.topic_id != placed.topic_id
group by all;

create or replace temp table empty_targets as
select distinct to_topic_id from temp.flows
where to_topic_id not in (select topic_id from internal.memberships);

update internal.memberships
set topic_id = placed.topic_id, is_pinned = placed.is_pinned
from temp.placed
where memberships.document_id = placed.document_id;

update internal.topics
set merged_into = null
where topic_id in (select to_topic_id from temp.flows);

create or replace temp table emptied as
select from_topic_id, arg_max(to_topic_id, (document_count, -to_topic_id)) as to_topic_id
from temp.flows
where from_topic_id not in (select topic_id from internal.memberships)
group by from_topic_id;

update internal.topics
set merged_into = emptied.to_topic_id
from temp.emptied
where coalesce(topics.merged_into, topics.topic_id) = emptied.from_topic_id;

insert into internal.topic_history by name
select
    state.write_number,
    case when emptied.from_topic_id is null then 'split' else 'merge' end as change,
    flows.from_topic_id,
    flows.to_topic_id,
    flows.document_count
from temp.flows
cross join internal.state
left join temp.emptied using (from_topic_id, to_topic_id)
where emptied.from_topic_id is not null or flows.to_topic_id in (select to_topic_id from temp.empty_targets);

update internal.topics
set changed_write = (select write_number from internal.state)
where topic_id in (select from_topic_id from temp.flows union select to_topic_id from temp.flows);

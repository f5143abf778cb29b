-- Put the documents of temp.user_placed in their topics, and keep topics and their history in step.
create or replace temp table user_flows as
select memberships.topic_id as from_topic_id, user_placed.topic_id as to_topic_id, count(*) as document_count
from temp.user_placed
join internal.memberships using (document_id)
where memberships.topic_id != user_placed.topic_id
group by all;

create or replace temp table user_empty_targets as
select distinct to_topic_id from temp.user_flows
where to_topic_id not in (select topic_id from internal.memberships);

update internal.memberships
set topic_id = user_placed.topic_id, is_pinned = user_placed.is_pinned
from temp.user_placed
where memberships.document_id = user_placed.document_id;

update internal.topics
set merged_into = null
where topic_id in (select to_topic_id from temp.user_flows);

create or replace temp table user_emptied as
select from_topic_id, arg_max(to_topic_id, (document_count, -to_topic_id)) as to_topic_id
from temp.user_flows
where from_topic_id not in (select topic_id from internal.memberships)
group by from_topic_id;

update internal.topics
set merged_into = user_emptied.to_topic_id
from temp.user_emptied
where coalesce(topics.merged_into, topics.topic_id) = user_emptied.from_topic_id;

insert into internal.topic_history by name
select
    state.write_number,
    case when user_emptied.from_topic_id is null then 'split' else 'merge' end as change,
    user_flows.from_topic_id,
    user_flows.to_topic_id,
    user_flows.document_count
from temp.user_flows
cross join internal.state
left join temp.user_emptied using (from_topic_id, to_topic_id)
where user_emptied.from_topic_id is not null or user_flows.to_topic_id in (select to_topic_id from temp.user_empty_targets);

update internal.topics
set changed_write = (select write_number from internal.state)
where topic_id in (select from_topic_id from temp.user_flows);

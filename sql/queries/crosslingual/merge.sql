-- Merge the topics of each story in `joined` into its largest.
create or replace temp table story_merges as
with sizes as (
    select story, topic_id, count(*) as document_count
    from joined
    join internal.memberships using (topic_id)
    group by story, topic_id
)
select
    topic_id as from_topic_id,
    first(topic_id) over (partition by story order by document_count desc, topic_id) as to_topic_id,
    document_count
from sizes
qualify from_topic_id != to_topic_id;

update internal.memberships
set topic_id = story_merges.to_topic_id
from temp.story_merges
where memberships.topic_id = story_merges.from_topic_id;

update internal.topics
set merged_into = story_merges.to_topic_id
from temp.story_merges
where coalesce(merged_into, topic_id) = story_merges.from_topic_id;

update internal.topics
set changed_write = (select write_number from internal.state)
where topic_id in (select topic_id from joined);

insert into internal.topic_history by name
select write_number, run.run_id, 'merge' as change, from_topic_id, to_topic_id, document_count
from temp.story_merges, internal.state, run;
